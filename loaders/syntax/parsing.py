"""Parse text that has no syntax with spaCy. The parser never sees a mention."""

import re
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from functools import cache
from itertools import pairwise
from typing import Any
from unicodedata import combining, is_normalized, normalize

from threadpoolctl import ThreadpoolController

from verbmotif.loaders.reading import ReadOptions
from verbmotif.loaders.syntax import lemmas, spacy_model
from verbmotif.loaders.syntax.english import PHRASE_OPENERS, PREFIX, straighten
from verbmotif.loaders.syntax.trees import ROOT, Parse, ParsedDocument, Sentence, Token
from verbmotif.support.batching import batches
from verbmotif.support.errors import InputError

# In characters. spaCy needs about 1 GB for 100,000 at once, and is no faster with them.
_MAX_CHUNK = 10_000
_BATCH = 20_000
PASSAGE = 100_000
_PASSAGE_ENDS = [re.compile(end) for end in (r"\n[ \t]*\n", r"[.!?]\s", r"\s")]
_CACHED_LEMMAS = 50_000
_KEPT_WORDS = 30_000
# A line that is shorter than this was not ended by wrapping.
_SHORT_LINE = 50
# A dash is a word of its own: spaCy would leave it on the verb of "I know--".
_WORD = re.compile(r"-{2,200}|\u2014|(?:[^\s\x00-\x1f\ufeff\ufffe\uffff\u2014-]|-(?!-)){1,200}")
# As the parser's training data has them. Newswire writes a dash as a lone underscore.
_SPELLINGS = {"``": '"', "''": '"', "`": "'", "\N{EM DASH}": "--", "_": "--"}
# spaCy would make three verbs of "co-founded", so it is shown "founded". Likewise "today" for "to-day".
_RESPELLED = re.compile(
    rf"``?|''|^[_\u2014]$|{PREFIX.pattern}(?P<first>.)|(?<=\b[Tt]o)-(?P<rest>[dmn])(?=ay\b|orrow\b|ight\b)"
)
_MAY_BE_RESPELLED = re.compile(r"[-`_]|''")
_COLUMNS = ["ORTH", "LEMMA", "TAG", "POS", "DEP", "MORPH", "ENT_TYPE"]

_Chunk = tuple[str, list[int]]  # text with single spaces, and the place that each character came from


def require_parser(options: ReadOptions, file: str) -> None:
    """Fail before the work starts if there is no parser."""
    if cause := spacy_model.provide(options.spacy_model):
        raise _no_parser(file, cause)


def parser_version(options: ReadOptions) -> str:
    """It changes when the same text may get other trees. Empty if there is no parser."""
    return spacy_model.model_version(options.spacy_model)


def reparse(parsed: ParsedDocument, options: ReadOptions, file: str) -> None:
    """Keep the words, sentences, speakers and chains, and take all else from the parser."""
    for sentence in parsed.sentences:
        sentence.tokens = [Token(token.form, speaker=token.speaker) for token in sentence.tokens]
    for span in parsed.spans:
        span.head = None
    parse_sentences(parsed.sentences, options, file)


def parse_sentences(sentences: list[Sentence], options: ReadOptions, file: str) -> None:
    """Give tags, lemmas and trees to sentences whose tokens and boundaries are fixed."""
    nlp = _pipeline(options, file)
    from spacy.tokens import Doc

    def unparsed(sentence: Sentence) -> Any:
        words = [_for_parser(token.form or "_", 0)[0] for token in sentence.tokens]
        return Doc(nlp.vocab, words=words, sent_starts=[place == 0 for place in range(len(words))])

    def characters(sentence: Sentence) -> int:
        return sum(len(token.form) + 1 for token in sentence.tokens)

    for batch in batches((one for one in sentences if one.tokens), characters, _BATCH):
        with _forgetting(nlp):
            for sentence, doc in zip(
                batch, nlp.pipe(map(unparsed, batch), batch_size=len(batch)), strict=True
            ):
                tokens = _tokens(doc, [0] * len(doc))
                for token, given in zip(tokens, sentence.tokens, strict=True):
                    _restore(token, given.form)
                    token.speaker = given.speaker
                    token.lemma = given.lemma or token.lemma
                    token.ner = token.ner if given.ner == "O" else given.ner
                sentence.tokens, sentence.automatic = tokens, True
                sentence.enhanced, sentence.zeros = None, []


def parse_text(text: str, options: ReadOptions, file: str) -> Parse:
    return joined((start, parse_passage(passage, options, file)) for start, passage in passages(text))


def passages(text: str) -> Iterator[tuple[int, str]]:
    """The parts of a text that are parsed apart, so that several workers can share a novel. Each with its start."""
    start = 0
    while len(text) - start > 1.5 * PASSAGE:
        ends = (end.search(text, start + PASSAGE, start + int(1.5 * PASSAGE)) for end in _PASSAGE_ENDS)
        stop = next((found.end() for found in ends if found), start + PASSAGE)
        yield start, text[start:stop]
        start = stop
    yield start, text[start:]


def joined(parses: Iterable[tuple[int, Parse]]) -> Parse:
    """Those of a text's passages, each with its start."""
    sentences, offsets = list[Sentence](), list[tuple[int, int]]()
    for start, (own, places) in parses:
        sentences += own
        offsets += [(start + first, start + last) for first, last in places] if start else places
    return sentences, offsets


def parse_passage(text: str, options: ReadOptions, file: str) -> Parse:
    """A blank line always ends a sentence."""
    nlp = _pipeline(options, file)
    sentences, offsets = [], []
    for batch in batches(_chunks(text), lambda chunk: len(chunk[0]), _BATCH):
        with _forgetting(nlp):
            docs = nlp.pipe([words for words, _ in batch], batch_size=len(batch))
            for (_, places), doc in zip(batch, docs, strict=True):
                bounds = [(sentence.start, sentence.end) for sentence in doc.sents]
                tokens = _tokens(doc, [start for start, end in bounds for _ in range(start, end)])
                for token, index in zip(tokens, doc.to_array("IDX").tolist(), strict=True):
                    first = places[index]
                    stop = max(places[index + len(token.form)], first + 1)
                    _restore(token, text[first:stop])
                    offsets.append((first, stop - 1))
                sentences += [Sentence(tokens[start:end], automatic=True) for start, end in bounds]
    return sentences, offsets


@contextmanager
def _forgetting(nlp: Any) -> Iterator[None]:
    """spaCy keeps every word that it has seen outside a memory zone, and its lemmatiser does so even inside."""
    # The first words stay, which are the common ones: inside a zone, the tokeniser caches nothing.
    zone = nlp.memory_zone() if len(nlp.vocab) > _KEPT_WORDS else nullcontext()
    # One thread: the matrices are small, and the other cores parse other texts.
    with zone, _threads().limit(limits=1, user_api="blas"):
        yield
    for _, step in nlp.pipeline:
        if len(getattr(step, "cache", ())) > _CACHED_LEMMAS:
            step.cache.clear()


def _chunks(text: str) -> Iterator[_Chunk]:
    """Paragraphs and headings with single spaces, since spaCy makes tokens of other space."""
    words: list[str] = []
    places: list[int] = []
    end, line_start = 0, len(text) - len(text.lstrip())
    for match in _WORD.finditer(text):
        word, start = match[0], match.start()
        ends = len(places) > _MAX_CHUNK and (words[-1][-1] in ".!?" or len(places) > 2 * _MAX_CHUNK)
        if breaks := text.count("\n", end, start):
            ends |= breaks > 1 or (bool(words) and _is_heading(text, line_start, end, match))
            line_start = start
        if words and ends:
            yield " ".join(words), places
            words, places = [], []
        word, own = _for_parser(word, start)
        words.append(word)
        places += [*own, end := match.end()]
    if words:
        yield " ".join(words), places


def _for_parser(word: str, start: int) -> tuple[str, Sequence[int]]:
    """The word as the parser reads it best, and the place that each of its characters came from."""
    places: Sequence[int] = range(start, start + len(word))
    if word.isascii() and not _MAY_BE_RESPELLED.search(word):
        return word, places
    if not is_normalized("NFC", word):
        letters = [(place, normalize("NFC", letter)) for place, letter in _letters(word, start)]
        word, places = "".join(own for _, own in letters), [place for place, own in letters for _ in own]
    word = straighten(word)
    for found in reversed(list(_RESPELLED.finditer(word))):
        first = found["first"] and (found["first"].upper() if found[0][0].isupper() else found["first"])
        shown, (begin, end) = first or found["rest"] or _SPELLINGS[found[0]], found.span()
        word = word[:begin] + shown + word[end:]
        places = [*places[:begin], *[places[begin]] * len(shown), *places[end:]]
    return word, places


def _letters(word: str, start: int) -> Iterator[tuple[int, str]]:
    """Each with its place and its accents, which the parser must get as one character."""
    starts = [place for place, character in enumerate(word) if not (place and combining(character))]
    return ((start + first, word[first:stop]) for first, stop in pairwise([*starts, len(word)]))


def _restore(token: Token, form: str) -> None:
    """Give a parsed token its form as written, and its lemma the prefix that the parser did not see."""
    if form != token.form:
        if token.lemma and (prefix := PREFIX.match(straighten(form))):
            token.lemma = form if token.upos == "PROPN" else prefix[0].lower() + token.lemma
        token.form = form


def _is_heading(text: str, start: int, end: int, next_word: re.Match[str]) -> bool:
    """A short line between sentences, which had room for the next word and does not end in "the" or "of"."""
    if end - start >= _SHORT_LINE or next_word[0][0].islower():
        return False
    line, before = text[start:end], text[max(start - 8, 0) : start]
    next_line = text[next_word.start() : next_word.start() + 4 * _SHORT_LINE].partition("\n")[0]
    return (
        (before.count("\n") > 1 or not before.rstrip().rstrip(",;")[-1:].isalnum())
        and line[-1:].isalnum()
        and not line[0].islower()
        and line.split()[-1] not in PHRASE_OPENERS
        and len(line) + len(next_word[0]) < len(next_line)
    )


def _tokens(doc: Any, starts: list[int]) -> list[Token]:
    """Each token comes with the start of its sentence. Reading arrays is much faster than reading tokens."""
    strings = _Strings(doc.vocab.strings)
    steps = doc.to_array("HEAD").astype("int64").tolist()
    tokens = []
    for place, (form, lemma, pos, upos, label, feats, ner) in enumerate(doc.to_array(_COLUMNS).tolist()):
        step, morphology = steps[place], strings[feats]
        tokens.append(
            Token(
                strings[form],
                lemmas.mended(strings[lemma], strings[form], strings[pos]),
                strings[pos],
                strings[upos],
                head=place + step - starts[place] if step else ROOT,
                label=strings[label] if step else "root",
                feats="" if morphology == "_" else morphology,
                ner=strings[ner] or "O",
            )
        )
    return tokens


class _Strings(dict[int, str]):
    """spaCy makes a new string at each look-up. Here equal words and tags share their memory."""

    def __init__(self, store: Any) -> None:
        self.store = store

    def __missing__(self, key: int) -> str:
        self[key] = sys.intern(self.store[key])
        return self[key]


def _pipeline(options: ReadOptions, file: str) -> Any:
    loaded = spacy_model.load(options.spacy_model)
    if isinstance(loaded, str):
        raise _no_parser(file, loaded)
    return loaded


def _no_parser(file: str, cause: str) -> InputError:
    return InputError(file, None, f"it has no syntax and must be parsed, but {cause}")


@cache
def _threads() -> ThreadpoolController:
    return ThreadpoolController()
