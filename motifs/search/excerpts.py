"""Just so much of stored documents as it takes to show some occurrences in them."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa

from verbmotif.graph.document import Document, Edge, Port, Verb
from verbmotif.graph.store.corpus import Corpus
from verbmotif.graph.store.tables import KEY_BITS
from verbmotif.motifs.search.concordance import Concordance, Verbs
from verbmotif.motifs.settings import CountSettings
from verbmotif.support.errors import StoreError

_INT, _STRING = pa.int64(), pa.string()
_VERB = dict.fromkeys(("lemma", "tok", "particle", "predicate"), _STRING) | {
    "sent_idx": _INT,
    "tok_idx": _INT,
}
_PORT = dict.fromkeys(("gram_fct", "tok", "lemma", "phrase", "preposition"), _STRING) | {"tok_idx": _INT}
_PORT |= dict.fromkeys(("pos", "upos", "person", "ner", "sem_class"), _STRING)
# LadybugDB compares each verb with each one that is asked for. For more, whole documents come sooner.
MOST_ASKED = 1000


class Occurrence(NamedTuple):
    concordance: Concordance  # of an excerpt
    verbs: Verbs  # in the excerpt
    idx: Verbs  # in the whole document


@dataclass
class _Excerpt:
    document: Document
    # From an `idx` in the whole document to a place in this one.
    verbs: dict[int, int] = field(default_factory=dict)
    ports: dict[int, int] = field(default_factory=dict)


def occurrences_at(
    corpus: Corpus, places: pd.DataFrame, settings: CountSettings, context: int
) -> Iterator[Occurrence]:
    """For rows of `Places`. All links of an occurrence lie between its first verb and its last."""
    if not len(places):
        return
    # These verbs have passed the filters, which would need their whole sentences' trees.
    settings = replace(settings, negated=None, voice=None, skip_verbs=(), skip_light=False)
    catalog = corpus.catalog[corpus.catalog["name"].isin(places["document"].unique())]
    catalog = catalog.set_index("name").loc[places["document"].unique()]
    batches = catalog["verbs"].cumsum() // (corpus.store.verbs_per_read // 2)
    for _, batch in places.groupby(places["document"].map(batches)):
        idx, ports = (batch.filter(like=kind).to_numpy() for kind in ("idx_", "port_"))
        seq = batch["document"].map(catalog["seq"]).to_numpy()
        part = corpus.where(corpus.catalog["seq"].isin(seq))
        excerpts = _read(part, _asked(seq, idx, context), settings, context)
        concordance = None
        for number, verbs, along in zip(seq.tolist(), idx.tolist(), ports.tolist(), strict=True):
            excerpt = excerpts[number]
            if not concordance or concordance.document is not excerpt.document:
                concordance = Concordance(excerpt.document, settings)
            if not (set(verbs) <= excerpt.verbs.keys() and set(along) <= excerpt.ports.keys()):
                raise StoreError(
                    f"a query has edited {excerpt.document.doc_id!r} beyond showing: load it anew"
                )
            shown = concordance.along([excerpt.ports[port] for port in along]) if along else concordance
            yield Occurrence(shown, tuple(excerpt.verbs[verb] for verb in verbs), tuple(verbs))


def _asked(seq: np.ndarray, idx: np.ndarray, context: int) -> list[int] | None:
    """The keys of the verbs to read, or None for all. An outline has a verb a line, so `context` counts too."""
    asked: set[int] = set()
    for number, first, last in zip(seq.tolist(), idx[:, 0].tolist(), idx[:, -1].tolist(), strict=True):
        near = range(max(0, first - context), last + context + 1)
        asked.update((number << KEY_BITS) + verb for verb in near[: MOST_ASKED + 1])
        if len(asked) > MOST_ASKED:
            return None
    return sorted(asked)


def _read(
    part: Corpus, asked: list[int] | None, settings: CountSettings, context: int
) -> dict[int, _Excerpt]:
    def rows(name: str, **columns: pa.DataType) -> pa.Table:
        query = part.store.read_query(f"search/{name}")
        query = query.replace(":COREF]", ":PREDICTED]") if settings.predicted else query
        query = query.replace("(true)", f"(d.seq * {1 << KEY_BITS} + v.idx) IN $asked") if asked else query
        found = part.table(query, pa.schema({"doc": _INT, **columns}), asked=asked)
        return found.sort_by(
            [(key, "ascending") for key in ("doc", "verb", "idx") if key in found.schema.names]
        )

    query, chosen = part.store.read_query("search/texts"), {"documents": part.catalog["seq"].tolist()}
    texts = part.store.table(query, chosen, pa.schema({"doc": _INT, "text": _STRING}))
    verbs = rows("verbs", idx=_INT, **_VERB)
    ports = rows("ports", idx=_INT, verb=_INT, **_PORT)
    edges = rows("edges", idx=_INT, target=_INT, probability=pa.float64())
    part.check_unchanged()
    excerpts = {
        seq: _Excerpt(Document(name, genre=genre, port_set=part.port_set))
        for seq, name, genre in part.catalog[["seq", "name", "genre"]].itertuples(index=False)
    }
    for row in _plain(verbs):
        excerpt = excerpts[row.pop("doc")]
        excerpt.verbs[row.pop("idx")] = len(excerpt.document.verbs)
        excerpt.document.verbs.append(Verb(**row))
    for row in _plain(ports):
        excerpt = excerpts[row.pop("doc")]
        excerpt.ports[row.pop("idx")] = len(excerpt.ports)
        excerpt.document.verbs[excerpt.verbs[row.pop("verb")]].ports.append(Port(**row))
    for row in _plain(edges):
        excerpt = excerpts[row["doc"]]
        source, target = (excerpt.ports.get(row[end], -1) for end in ("idx", "target"))
        if source > target >= 0:
            chains = excerpt.document.predicted if settings.predicted else excerpt.document.edges
            chains.append(Edge(source, target, probability=row["probability"]))
    for row in _plain(texts):
        document = excerpts[row["doc"]].document
        document.text = _near_verbs(row["text"], document, context) if asked else row["text"]
    return excerpts


def _plain(rows: pa.Table) -> list[dict[str, Any]]:
    """An unknown string is null in the graph, and empty in a document."""
    columns = [column.fill_null("") if column.type == _STRING else column for column in rows.columns]
    return list(pa.table(columns, schema=rows.schema).to_pylist())


def _near_verbs(text: str, document: Document, context: int) -> str:
    """With the other lines left empty, which spares cutting a novel into tokens."""
    lines = text.split("\n")
    kept = [""] * len(lines)
    for number in {verb.sent_idx or 0 for verb in document.verbs}:
        near = slice(max(0, number - context), max(0, number + context + 1))
        kept[near] = lines[near]
    return "\n".join(kept)
