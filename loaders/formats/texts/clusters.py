"""Chains as lists of spans beside a text or its tokens, as coreference systems read and write them.

    A row has                                      Written by           Spans count  By default
    text, and clusters or clusters_char_offsets    fastcoref, Maverick  characters   predicted
    tokens, and clusters_token_offsets             Maverick             tokens       predicted
    tokens or document, and clusters, but no text  AllenNLP             tokens       predicted
    sentences and predicted_clusters               e2e-coref's output   tokens       predicted
    sentences and clusters                         its training data    tokens       annotation

The tests have model-written rows in the layouts that these systems' code writes, and none of their real output.
"""

import json
from collections.abc import Mapping
from itertools import accumulate, chain
from typing import Any, NamedTuple

from verbmotif.loaders import limits
from verbmotif.loaders.formats.texts.columns import column
from verbmotif.loaders.reading import ReadOptions, ReadReport
from verbmotif.loaders.syntax.pieces import Clusters
from verbmotif.loaders.syntax.trees import Sentence, Span, Token
from verbmotif.support.errors import InputError

_TOKEN_SPANS = "clusters_token_offsets"
_SPANS = ("clusters", "predicted_clusters", _TOKEN_SPANS, "clusters_char_offsets")
# They say again what the spans say, or how the system got there.
_BY_PRODUCTS = ("clusters_strings", "clusters_token_text", "clusters_char_text", "top_spans", "head_scores")
_LEFT_OUT = "mention(s) left out that lie outside their document's tokens"


class Layout(NamedTuple):
    """What a row has besides plain text."""

    clusters: Clusters | None
    annotated: bool
    sentences: list[list[str]] | None  # e2e-coref's
    tokens: list[str] | None  # without sentence breaks


def has_tokens(cells: Mapping[str, Any]) -> bool:
    """Whether a row needs no text column."""
    spans = any(column(cells, None, [name]) for name in _SPANS)
    return _is_sentences(cells.get("sentences")) or (spans and _flat_tokens(cells) is not None)


def take_layout(
    cells: dict[str, Any], has_text: bool, options: ReadOptions, report: ReadReport, file: str, line: int
) -> Layout:
    """Take the columns that are read here out of `cells`."""
    found = {name: spans for name in _SPANS if (spans := _take_spans(cells, name, file, line)) is not None}
    sentences, tokens = None, _flat_tokens(cells)
    if _is_sentences(cells.get("sentences")) and (found or not has_text):
        sentences = cells.pop("sentences")
        if "subtoken_map" in cells or sentences[0][:1] == ["[CLS]"]:
            cause = "'sentences' holds word pieces, which the parser cannot read"
            raise InputError(file, line, f"{cause}: map the spans to whole words, by 'subtoken_map'")
    if sentences or not found or (has_text and _TOKEN_SPANS not in found):
        tokens = None
    elif tokens:
        cells.pop("tokens" if tokens is cells.get("tokens") else "document")
    if not (sentences or tokens) and list(found) == [_TOKEN_SPANS]:
        raise InputError(file, line, f"{_TOKEN_SPANS!r} counts tokens, but the row has no 'tokens'")
    where = f"{file}:{line}"
    for name, value in cells.items():
        if not found and isinstance(value, list | dict) and ("cluster" in name or "coref" in name):
            report.tally(f"row(s) have {name[:40]!r}, which is not read as chains: see 'clusters'", where)
    if not found:
        return Layout(None, False, sentences, None)
    for name in _BY_PRODUCTS:
        cells.pop(name, None)
    chosen = _choose(found, options, counts_tokens=bool(sentences or tokens))
    if chosen is None:
        raise InputError(file, line, "its spans count characters, but it has tokens and no text")
    if chosen == "clusters" and "predicted_clusters" in found:
        report.tally("row(s) have 'predicted_clusters' too, which --predicted reads instead", where)
    gold = chosen == "clusters" and sentences is not None
    if options.annotated is None and not options.predicted:
        what = (
            "row(s) have chains that count as annotation: pass --predicted if a system made them"
            if gold
            else "row(s) have chains that count as predicted: pass --annotated if people made them"
        )
        report.tally(what, where)
    annotated = (gold and not options.predicted) if options.annotated is None else options.annotated
    return Layout(found[chosen], annotated, sentences, tokens)


def _choose(found: dict[str, Clusters], options: ReadOptions, *, counts_tokens: bool) -> str | None:
    # e2e-coref asks for an empty `clusters` in what it is to resolve, and leaves it there.
    if "predicted_clusters" in found and (options.predicted or not found.get("clusters")):
        return "predicted_clusters"
    usable = (_TOKEN_SPANS, "clusters") if counts_tokens else ("clusters", "clusters_char_offsets")
    return next((name for name in usable if name in found), None)


def _take_spans(cells: dict[str, Any], name: str, file: str, line: int) -> Clusters | None:
    """None if there is no such column, or if it holds something else, such as the number of a topic."""
    key = column(cells, None, [name]) or ""
    value = cells.get(key)
    if isinstance(value, str) and value.lstrip().startswith("["):
        try:
            # pandas writes a span into a CSV cell as Python prints it.
            value = json.loads(value.replace("(", "[").replace(")", "]"))
        except (ValueError, RecursionError):
            value = [value]
    if not isinstance(value, list):
        return None
    for cluster in value:
        for span in cluster if isinstance(cluster, list) else [None]:
            if not isinstance(span, list) or list(map(type, span)) != [int, int]:
                cause = f"{key!r} must be a list of chains, each a list of [start, end]"
                raise InputError(file, line, f"{cause}, but one chain is {str(cluster)[:60]}")
    limits.MENTIONS.check(sum(map(len, value)), file, line)
    del cells[key]
    return value


def _is_words(value: Any) -> bool:
    return isinstance(value, list) and all(isinstance(word, str) for word in value)


def _is_sentences(value: Any) -> bool:
    return isinstance(value, list) and all(map(_is_words, value)) and any(value)


def _flat_tokens(cells: Mapping[str, Any]) -> list[str] | None:
    """AllenNLP calls them `document`."""
    return next(
        (cells[name] for name in ("tokens", "document") if cells.get(name) and _is_words(cells[name])), None
    )


def token_spans(clusters: Clusters, count: int, report: ReadReport, file: str, line: int) -> list[Span]:
    """Both ends are inclusive, and count through the document."""
    given = [(last, first, str(entity)) for entity, cluster in enumerate(clusters) for first, last in cluster]
    spans = [Span(entity, range(a, b + 1)) for b, a, entity in sorted(given) if 0 <= a <= b < count]
    if len(spans) < len(given) / 2:
        raise InputError(
            file, line, f"most spans are no first and last of its {count:,} tokens, counted from 0"
        )
    if len(spans) < len(given):
        report.tally(_LEFT_OUT, f"{file}:{line}", len(given) - len(spans))
    return spans


def as_characters(tokens: list[str], spans: list[Span]) -> Clusters:
    """The same mentions in the tokens joined by spaces."""
    starts = [0, *accumulate(len(token) + 1 for token in tokens)]
    clusters: dict[str, list[list[int]]] = {}
    for span in spans:
        clusters.setdefault(span.entity, []).append([starts[span.tokens[0]], starts[span.tokens[-1] + 1] - 1])
    return list(clusters.values())


def spoken(words: list[list[str]], speakers: Any, file: str, line: int) -> list[Sentence]:
    """The sentences, with each token's speaker. A hyphen stands for none."""
    sentences = [Sentence([Token(word) for word in sentence], line) for sentence in words if sentence]
    tokens = [token for sentence in sentences for token in sentence.tokens]
    limits.TOKENS.check(len(tokens), file, line)
    for sentence in sentences:
        limits.SENTENCE_TOKENS.check(len(sentence.tokens), file, line)
    if speakers:
        nested = isinstance(speakers, list) and all(isinstance(part, list) for part in speakers)
        names = list(chain.from_iterable(speakers)) if nested else speakers
        if not isinstance(names, list) or len(names) != len(tokens):
            raise InputError(
                file, line, f"'speakers' must have a name for each of the {len(tokens):,} tokens"
            )
        for token, name in zip(tokens, names, strict=True):
            token.speaker = "" if name in (None, "-", "_") else str(name)
    return sentences
