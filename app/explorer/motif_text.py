"""Writing searches in the motif notation, and narrowing one that the API has read without an error."""

import json
import re

_QUOTED = r'"(?:\\.|[^"\\])*"'
# Up to the sign that joins it to the next verb, or ends the verbs.
_VERB = re.compile(rf"(?:{_QUOTED}|\{{(?:{_QUOTED}|[^}}])*\}}|\([^()<]*\)(?=\s*(?:[<,:;=]|$))|[^<,:;])*")
_LEMMA = rf'(?:{_QUOTED}|[^.|\[{{"]*[^\s.|\[{{"])'
_LEMMAS = re.compile(rf"\s*(\*|{_LEMMA}(?:\s*\|\s*{_LEMMA})*)")


def quoted(lemma: str) -> str:
    return lemma if re.fullmatch(r"[^\W_]+([ -][^\W_]+)*", lemma) else json.dumps(lemma, ensure_ascii=False)


def verb_spans(motif: str) -> list[tuple[int, int]]:
    spans, place = [], 0
    while found := _VERB.match(motif, place):
        spans.append(found.span())
        if motif[found.end() : found.end() + 1] not in ("<", ","):
            break
        place = found.end() + 1
    return spans


def with_lemma(motif: str, number: int, lemma: str) -> str:
    """The motif with just this lemma for its verb `number`, and all else as it was."""
    found = _LEMMAS.match(motif, *verb_spans(motif)[number])
    assert found
    rest = motif[found.end(1) :]
    # A bare lemma would take in the = that follows it.
    written = json.dumps(lemma, ensure_ascii=False) if rest.lstrip().startswith("=") else quoted(lemma)
    return motif[: found.start(1)] + written + rest
