"""Some verbs of a document in its text, without the cost of reading the whole `Document`."""

import re
from collections.abc import Iterable, Sequence
from typing import Any

import pandas as pd
import pyarrow as pa

from verbmotif.graph.document import Document, Port, Verb
from verbmotif.graph.store.corpus import Corpus
from verbmotif.motifs.counting.filters import name_in_cypher
from verbmotif.motifs.counting.links import adapt, link_parameters
from verbmotif.motifs.settings import CountSettings

_NUMBERS = ("verb", "sentence", "verb_tok_idx", "port", "tok_idx")
_TEXTS = (
    "document",
    "name",
    "frame",
    "verb_tok",
    "role",
    "tok",
    "lemma",
    "preposition",
    "phrase",
    "pos",
    "upos",
)
_WORDS = pa.schema(dict.fromkeys(_NUMBERS, pa.int64()) | dict.fromkeys(_TEXTS, pa.string()))


def with_names(query: str, settings: CountSettings) -> str:
    """With the verbs `a` and `b` named as the settings ask."""
    return re.sub(r"\b([ab])\.lemma\b", lambda verb: name_in_cypher(verb[1], settings), query)


def run(corpus: Corpus, query: str, schema: pa.Schema, settings: CountSettings, **values: Any) -> pa.Table:
    values = link_parameters(settings) | values
    return pa.concat_tables(
        part.table(adapt(query, part, settings), schema, **values) for part in corpus.ranges()
    )


def read_words(
    corpus: Corpus, settings: CountSettings, conditions: Sequence[str] = (), **values: Any
) -> pd.DataFrame:
    """A row for each port of the verbs `a` that meet the conditions, and one for a verb without any.

    An unknown number is -1, and unknown text is empty.
    """
    query = with_names(corpus.store.read_query("browsing/words"), settings)
    if conditions:
        query = query.replace("(a:Verb)\n", f"(a:Verb) WHERE {' AND '.join(conditions)}\n")
    found = run(corpus, query, _WORDS, settings, **values)
    filled = pa.table({name: found[name].fill_null(-1 if name in _NUMBERS else "") for name in _WORDS.names})
    return filled.sort_by([(name, "ascending") for name in ("document", "verb", "port")]).to_pandas()


def read_texts(corpus: Corpus) -> dict[str, str]:
    schema = pa.schema({"document": pa.string(), "text": pa.string()})
    found = run(corpus, corpus.store.read_query("browsing/texts"), schema, CountSettings())
    return {row["document"]: row["text"] or "" for row in found.to_pylist()}


def rows_of(words: pd.DataFrame) -> list[Any]:
    """As named tuples of plain values."""
    return list(words.astype(object).itertuples(index=False))


def excerpt(words: Iterable[Any], text: str = "") -> Document:
    """A document with just these `rows_of` words. Its verbs and ports are numbered anew, in their order."""
    verbs: dict[int, Verb] = {}
    for row in words:
        if row.verb not in verbs:
            verbs[row.verb] = Verb(
                row.name, row.verb_tok, sent_idx=_known(row.sentence), tok_idx=_known(row.verb_tok_idx)
            )
        if row.port >= 0:
            port = Port(row.role, row.tok, row.lemma, row.pos, tok_idx=_known(row.tok_idx), upos=row.upos)
            port.phrase, port.preposition = row.phrase, row.preposition
            verbs[row.verb].ports.append(port)
    return Document("", text=text, verbs=list(verbs.values()))


def fillers(words: pd.DataFrame) -> pd.Series:
    """What each port is counted as."""
    return words["lemma"].where(words["lemma"] != "", words["tok"])


def _known(number: int) -> int | None:
    return None if number < 0 else number
