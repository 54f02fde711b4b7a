"""Keep words that are plainly not English from an English parser, which would find verbs in anything."""

import re
from collections.abc import Iterable
from itertools import islice

from verbmotif.loaders.reading import ReadOptions
from verbmotif.loaders.syntax import english
from verbmotif.support.errors import InputError

_SAMPLE = 5000
_ENGLISH_MODEL = re.compile(r"(^|[/\\])en(_[^/\\]*)?[/\\]?$")
# Both lists are model-written. This one lacks the words that other languages use as often: in, a, is, was.
_ENGLISH = english.words(
    "the and of to that it he she they we you his her him them their its our your my this these those with "
    "for from by at not but or be are were been has have had will would can could did does who which what "
    "when there said"
)
_FOREIGN = english.words(
    "der die das den dem des ein eine einen einem einer und ist sind nicht sie er es ich wir ihn ihm ihr "
    "mit von zu zum zur im am auf aus bei nach sich auch dass hatte wurde "  # German
    "de het een en van hij zij ze ik niet op te dat zijn haar hem naar voor aan ook werd heeft "  # Dutch
    "le la les un une du et est il elle ils je nous vous ne pas que qui dans sur avec pour au ce "  # French
    "el los las una y del se su por con para lo al ella um uma os da na em ele ela "  # Spanish, Portuguese
    "di che gli della nel non si lui lei ha "  # Italian
    "och og att det som han hon hun jag jeg inte ikke ett av til med "  # Scandinavian
    "nie jest ale jak od po za ve bir bu ja ei oli az egy yang dan itu"
)


def is_foreign(words: Iterable[str]) -> bool:
    """Whether a text is plainly not English. A few words, a list of names or a mixed text are not."""
    sample = list(islice((word for word in words if word[:1].isalpha()), _SAMPLE))
    lower = [word.lower() for word in sample]
    if sum("\u024f" < word[0] < "\u1e00" or word[0] > "\u1eff" for word in lower) > len(lower) / 2:
        return True
    own = sum(word in _ENGLISH for word in lower)
    # Capitals mark names, whose accents say nothing.
    foreign = [word for word in sample if word.lower() in _FOREIGN or (word.islower() and not word.isascii())]
    if len(set(foreign)) >= 3 and len(foreign) > max(2 * own, len(sample) / 7):
        return True
    return own < len(sample) / 50 and len({word for word in sample if word.islower()}) >= 50


def require_english(words: Iterable[str], options: ReadOptions, file: str, line: int | None) -> None:
    """Call this before parsing. spaCy's pipelines are named after their language."""
    if _ENGLISH_MODEL.search(options.spacy_model) and is_foreign(words):
        cause = f"the words are not English, but {options.spacy_model} is an English parser"
        raise InputError(file, line, f"{cause}: name a pipeline for their language with --spacy-model")
