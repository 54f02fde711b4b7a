"""Keep words that are not English from an English parser, which would find verbs in anything."""

import re
from collections.abc import Iterable
from itertools import islice

from verbmotif.loaders.reading import ReadOptions
from verbmotif.loaders.syntax import english
from verbmotif.support.errors import InputError

_SAMPLE = 1000
_ENGLISH_MODEL = re.compile(r"(^|[/\\])en(_[^/\\]*)?[/\\]?$")
# They make up a third of English text, and no seventh of any other. That spares most runs the identifier's 100 MB.
_COMMONEST = english.words(
    "the and of to that it he she they you his her him them their its our your this these those with "
    "for from by not but or are were been has have had would could did which what when there said"
)
# English, Nigerian Pidgin, Scots, and no language at all.
_ENGLISH = ("en", "pcm", "sco", "zxx")
# In log odds. A few words that are mostly names stay below it.
_SURE = 20


def foreign_language(words: Iterable[str]) -> str:
    """Its ISO 639 code. It is empty for English, and for a few words, a list of names or a mixed text."""
    sample = list(islice((word for word in words if any(map(str.isalpha, word))), _SAMPLE))
    if 7 * sum(word.lower() in _COMMONEST for word in sample) >= len(sample):
        return ""
    from py3langid import rank

    # Names say nothing of the language around them, nor do a few words in another script.
    latin = [word for word in sample if max(filter(str.isalpha, word)) < "\u0250"]
    sample = latin if 2 * len(latin) > len(sample) else sample
    # Each word counts once, or a chant would be in whatever language its one word suggests.
    odds = dict(
        rank(" ".join(dict.fromkeys(word.lower() for word in sample if len(word) < 3 or not word.istitle())))
    )
    best: str = max(odds, key=odds.__getitem__)
    return best if best not in _ENGLISH and odds[best] > odds["en"] + _SURE else ""


def require_english(words: Iterable[str], options: ReadOptions, file: str, line: int | None) -> None:
    """Call this before parsing. spaCy's pipelines are named after their language."""
    if _ENGLISH_MODEL.search(options.spacy_model) and (code := foreign_language(words)):
        cause = f"the words are not English (they look like {code!r}), and the parser and the resolver are"
        fix = "read a translation, or CoNLL-U with trees and coreference, as CorefUD has it and Stanza writes it"
        raise InputError(file, line, f"{cause}: {fix}")
