"""A document's text as a row for each sentence, and the offsets that tie its tokens to the source text."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import accumulate, zip_longest

from verbmotif.graph.document import Document

# In characters. Each verb has a copy, so text without full stops would otherwise grow with its square.
LONGEST = 600
NO_ANALYSIS = ("", "", "", -1, "O")

Span = tuple[int, int]  # the first character in the source text, and the one after the last


@dataclass(slots=True)
class Sentence:
    """`tokens`, `tree` and `offsets` are its lines of the document's `text`, `trees` and `offsets`."""

    tokens: str | None = None
    tree: str | None = None
    offsets: str | None = None
    text: str | None = None  # as written, or else the tokens
    start: int | None = None
    stop: int | None = None
    # The source text since the sentence before, such as a paragraph's break, and after the last sentence.
    before: str = ""
    after: str = ""


def written_offsets(lines: Iterable[Sequence[str]], spans: Iterable[Span]) -> str:
    """`Document.offsets` for these tokens, which stand at these places."""
    rest, previous, written = iter(spans), 0, []
    for words in lines:
        gaps = []
        for word, (start, stop) in zip(words, rest, strict=False):
            gap, previous = start - previous, stop
            gaps.append(str(gap) if stop - start == len(word) else f"{gap}:{stop - start}")
        written.append(" ".join(gaps))
    return "\n".join(written)


def token_spans(document: Document) -> list[list[Span]]:
    """For each sentence. There are none if the offsets are missing, or do not fit the text."""
    return _token_spans(document.text, document.offsets, len(document.source)) if document.offsets else []


def sentences_of(document: Document) -> list[Sentence]:
    layers = (text.split("\n") if text else [] for text in (document.text, document.trees, document.offsets))
    sentences = [Sentence(tokens, tree, offsets, tokens) for tokens, tree, offsets in zip_longest(*layers)]
    source, previous = document.source, 0
    for sentence, spans in zip(sentences, token_spans(document), strict=False):
        start, stop = (spans[0][0], spans[-1][1]) if spans else (previous, previous)
        sentence.before, sentence.text = source[previous:start], source[start:stop]
        sentence.start, sentence.stop, previous = start, stop, stop
    if source[previous:]:
        sentences = sentences or [Sentence()]
        sentences[-1].after = source[previous:]
    return sentences


def put_sentences(document: Document, sentences: Sequence[Sentence]) -> None:
    """The reverse of `sentences_of`."""
    layers = ([getattr(one, name) for one in sentences] for name in ("tokens", "tree", "offsets"))
    document.text, document.trees, document.offsets = (
        "\n".join([line for line in lines if line is not None]) for lines in layers
    )
    document.source = "".join(
        [f"{one.before}{'' if one.start is None else one.text or ''}{one.after}" for one in sentences]
    )


def written_tokens(sentence: Sentence) -> list[tuple[str, str]]:
    """Each token as it is written, after the source text since the one before. There are none without offsets."""
    source = sentence.before + (sentence.text or "")
    (spans,) = _token_spans(sentence.tokens or "", sentence.offsets or "", len(source)) or [[]]
    stops = [0, *(stop for _, stop in spans)]
    return [
        (source[last:start], source[start:stop]) for last, (start, stop) in zip(stops, spans, strict=False)
    ]


def verb_sentence(line: str | None, tok_idx: int | None, tok: str | None) -> str | None:
    """`Verb.sentence`, from the tokens of the verb's line. None where the text is not laid out a sentence a line."""
    if line and len(line) > LONGEST:
        line = _around(line, _token_starts(line).get(tok_idx or 0, 0))
    return line if line and (tok or "") in line else None


# Each column of offsets asks for them anew.
@lru_cache(maxsize=1)
def _token_spans(text: str, offsets: str, length: int) -> list[list[Span]]:
    found, stop = [], 0
    try:
        for line, gaps in zip(text.split("\n"), offsets.split("\n"), strict=True):
            spans = []
            for word, written in zip(line.split(), gaps.split(), strict=True):
                gap, _, size = written.partition(":")
                start, previous = stop + int(gap), stop
                stop = start + (int(size) if size else len(word))
                if not previous <= start <= stop <= length:
                    return []
                spans.append((start, stop))
            found.append(spans)
    except ValueError:
        return []
    return found


@lru_cache(maxsize=1)
def _token_starts(line: str) -> dict[int, int]:
    return dict(enumerate(accumulate((len(token) + 1 for token in line.split(" ")), initial=0)))


def _around(line: str, place: int) -> str:
    """Whole tokens on both sides of a character, with an ellipsis for the rest."""
    start = max(0, min(place - LONGEST // 2, len(line) - LONGEST))
    part = line[start : start + LONGEST]
    if start:
        part = "… " + part.partition(" ")[2]
    if start + LONGEST < len(line):
        part = part.rpartition(" ")[0] + " …"
    return part


@lru_cache(maxsize=50_000)
def analysis_of(token: str) -> tuple[str, str, str, int, str]:
    """A token of `Document.trees` in its parts. Trees can come from a file, and be laid out otherwise."""
    parts = token.split("|")
    if len(parts) != len(NO_ANALYSIS) or not parts[3].removeprefix("-").isdecimal():
        return NO_ANALYSIS
    return parts[0], parts[1], parts[2], int(parts[3]), parts[4]
