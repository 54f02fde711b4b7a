"""`Verb.sentence`: the verb's line of its document's text, which Cypher cannot cut out alike on both engines."""

from functools import lru_cache
from itertools import accumulate

import pyarrow as pa

# In characters. Each verb has a copy, so text without full stops would otherwise grow with its square.
LONGEST = 600


def sentences(documents: pa.Table, verbs: pa.Table) -> list[str | None]:
    """For each verb, or None where the text is missing or not laid out a sentence a line."""
    if documents["text"].null_count == len(documents):
        return [None] * len(verbs)
    texts = zip(documents["doc"].to_pylist(), documents["text"].to_pylist(), strict=True)
    lines = {doc: (text or "").split("\n") for doc, text in texts}
    starts = lru_cache(maxsize=1)(_token_starts)

    def sentence(doc: int, sent_idx: int | None, tok_idx: int | None, tok: str | None) -> str | None:
        if sent_idx is None or not 0 <= sent_idx < len(lines[doc]):
            return None
        if len(line := lines[doc][sent_idx]) > LONGEST:
            line = _around(line, starts(line).get(tok_idx or 0, 0))
        return line if line and (tok or "") in line else None

    return list(map(sentence, *(verbs[name].to_pylist() for name in ("doc", "sentIdx", "tokIdx", "tok"))))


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
