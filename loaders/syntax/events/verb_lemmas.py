"""The true lemma of a verb, by LemmInflect's lexicon. Parsers guess from endings, and make "singe" of "singing"."""

import csv
import gzip
import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cache, lru_cache
from importlib.util import find_spec
from pathlib import Path

from verbmotif.loaders.syntax import lemmas
from verbmotif.loaders.syntax.english import pairs
from verbmotif.loaders.syntax.events.spelling import HYPHENATED, american

# Old and spoken forms, verbs that the lexicon lacks or has twice, and words that only look like verbs.
_FORMS = pairs(
    "hath:have hast:have hadst:have hev:have doth:do dost:do didst:do saith:say sez:say quoth:say spake:speak "
    "be:be warn't:be première:premiere premièred:premiere pending: fain: wot: self-serving: "
    "wast:be wert:be wuz:be durst:dare shew:show shewed:show shewn:show shews:show shewing:show chuse:choose "
    "dunno:know knowed:know git:get writ:write befel:befall betook:betake betaken:betake betake:betake "
    "bethought:bethink bethink:bethink daresay:daresay belie:belie belies:belie belied:belie "
    "gonna:go wanna:want gotta:get consisted:consist premiered:premiere developed:develop developing:develop "
    "putting:put putted:putt feed:feed weed:weed seed:seed resent:resent bathed:bathe bathing:bathe "
    "axed:axe martialled:martial fell:fall saw:see"
)
_PREFIX = re.compile(r"counter|co|de|dis|fore|inter|mis|out|over|pre|re|under|un")
_INFLECTED = re.compile(r"(?:\w{3}ed|\w{3}ing|(?:i[sz]e|ate|ifie)s|i[sz]e|ify)$")


@lru_cache(maxsize=1 << 16)
def true_lemma(word: str, pos: str, given: str) -> str:
    """Of a word in lower case, which a parser has given this Penn tag and lemma. "" if it is no verb's form."""
    if word in _FORMS:
        return _FORMS[word]
    first, hyphen, last = word.removeprefix("a-").rpartition("-")
    if first and last:
        lemma = true_lemma(last, pos, given.rpartition("-")[2])
        return lemma and with_first_part(first, lemma)
    if lemma := lemma_in_lexicon(word.removeprefix("a-"), pos, given):
        return american(lemma)
    if (
        (found := _PREFIX.match(word))
        and len(rest := word[found.end() :]) > 3
        and lemma_in_lexicon(rest, pos, "")
    ):
        if found[0] == "un" and pos in ("VBN", "VBG"):
            return ""  # "unseen" is an adjective
        return with_first_part(found[0], true_lemma(rest, pos, ""), hyphen=False)
    if hyphen or not (word.isalpha() and _INFLECTED.search(word)):
        return ""
    if is_verb(stem := re.sub(r"(?:ed|ing)$", "", word)):
        return american(stem)  # "ringed"
    return american(lemmas.lemma(word, {"d": "VBD", "g": "VBG", "s": "VBZ"}.get(word[-1], "VB")))


def with_first_part(first: str, lemma: str, *, hyphen: bool = True) -> str:
    """One spelling with or without the hyphen: "reelect" and "cooperate", but "co-found" and "fine-tune"."""
    closed, hyphenated = first + lemma, f"{first}-{lemma}"
    if hyphen and hyphenated in HYPHENATED:
        return hyphenated
    return closed if is_verb(closed) or (first != "co" and _PREFIX.fullmatch(first)) else hyphenated


def is_verb(lemma: str) -> bool:
    return lemma in _lexicon().get(lemma, ())


def tags_of(word: str, lemma: str) -> set[str]:
    """The Penn tags under which the word is a form of this verb."""
    return _lexicon().get(word, {}).get(lemma, set())


def lemma_in_lexicon(word: str, pos: str, given: str) -> str:
    """In the word's own spelling, or else "". `given` settles a doubt."""
    if word in _FORMS or word in lemmas.IRREGULAR:
        return _FORMS.get(word, lemmas.IRREGULAR.get(word, ""))
    if known := _lexicon().get(word):
        # A tagger confuses tenses more often than it takes an inflected form for a base.
        kind = {"VBD", "VBN"} if pos in ("VBD", "VBN") else {"VB" if pos == "VBP" else pos}
        return min(known, key=lambda lemma: (kind.isdisjoint(known[lemma]), "-" in lemma, lemma != given))
    # "goin'", "knoweth", "stopt"
    stems = [re.sub(r"in'?$", "ing", word), re.sub(r"(?<=[^aeiou])(?:'d|t)$", "ed", word)]
    stems += [re.sub(r"(.)t$", r"\1\1ed", word)]
    stems += [re.sub(r"(?:eth|est)$", ending, word) for ending in ("ing", "ed")] * (pos != "VBG")
    return next((lemma_in_lexicon(stem, "", "") for stem in stems if stem in _lexicon()), "")


def is_english_word(word: str) -> bool:
    """Whether it is a form of a verb, a noun, an adjective or an adverb."""
    return word in _words()


@cache
def _words() -> frozenset[str]:
    return frozenset(form for lemma, _, *forms in _rows() for form in (lemma, *"/".join(forms).split("/")))


@cache
def _lexicon() -> dict[str, dict[str, set[str]]]:
    """Each form's lemmas, with its tags."""
    lexicon = defaultdict[str, dict[str, set[str]]](dict)
    for lemma, _, past, participle, *others in (row for row in _rows() if row[1] == "verb"):
        forms = [lemma, past, participle or past, *others]
        for tag, variants in zip(("VB", "VBD", "VBN", "VBG", "VBZ"), forms, strict=True):
            for form in variants.split("/"):
                lexicon[form].setdefault(lemma, set()).add(tag)
    return dict(lexicon)


def _rows() -> Iterator[list[str]]:
    """The file is read here, since importing the package imports spaCy."""
    package = Path(str(getattr(find_spec("lemminflect"), "origin", ""))).parent
    with gzip.open(package / "resources" / "infl_lu.csv.gz", "rt", encoding="utf-8") as file:
        yield from csv.reader(file)
