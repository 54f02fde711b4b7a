"""Know a training document again under another parse or tokenisation. Only hashes are kept."""

import re
from collections.abc import Sequence

import numpy as np
import pandas as pd

from verbmotif.learning.pairs import Candidates, Rows
from verbmotif.support.errors import VerbmotifError
from verbmotif.support.hashing import int_digest

# Two parsers agree on most ports, so a document is known by a third of a sample of them.
_SAMPLE = 32
_NO_LETTER = re.compile(r"[\W_]+")


def document_marks(corpora: Sequence[Candidates]) -> Rows:
    """Rows of a document's number, a hash and its weight: one for its text, and some for its ports."""
    marks = pd.concat([_marks(candidates).assign(corpus=number) for number, candidates in enumerate(corpora)])
    marks["doc"] = marks.groupby(["corpus", "doc"], sort=False).ngroup().to_numpy()
    sample = marks.sort_values(["doc", "weight", "mark"], ascending=False).groupby("doc").head(_SAMPLE + 1)
    return np.asarray(sample[["doc", "mark", "weight"]], np.int64)


def check_unseen(
    marks: Rows | None, candidates: Candidates, owner: str, learner: str = "the model was trained on"
) -> None:
    if marks is None:
        return
    shared = _marks(candidates).merge(pd.DataFrame({"known": marks[:, 0], "mark": marks[:, 1]}))
    weights = shared.groupby(["doc", "known"])["weight"].sum()
    ports, seen = candidates.ports, weights[weights >= _SAMPLE // 3].index.unique("doc")
    if len(seen):
        raise VerbmotifError(
            f"{learner} {len(seen)} of the documents of {owner}, such as "
            f"{ports['document'][ports['doc'].isin(seen)].iloc[0]!r}, if under another parse, so scores would "
            "be too high: score documents that it has not seen"
        )


def _marks(candidates: Candidates) -> pd.DataFrame:
    ports = candidates.ports.dropna(subset=["verb_sentIdx", "tokIdx"])
    places = ports[["doc", "verb_sentIdx", "tokIdx"]].astype("int64")
    rows = [
        (doc, int_digest(f"{sentence} {token} {word} {verb}"), 1)
        for (doc, sentence, token), word, verb in zip(
            places.to_numpy().tolist(), ports["tok"].tolist(), ports["verb_tok"].tolist(), strict=True
        )
    ]
    for doc in candidates.ports["doc"].unique().tolist():
        if letters := _NO_LETTER.sub("", candidates.texts.get(doc, "")):
            rows.append((doc, int_digest(letters), _SAMPLE))
    return pd.DataFrame(rows, columns=["doc", "mark", "weight"], dtype="int64").drop_duplicates()
