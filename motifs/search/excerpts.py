"""Just so much of some documents as it takes to show some of their verbs in the text."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa

from verbmotif.graph.document import Document
from verbmotif.graph.document_set import DocumentSet, Numbers
from verbmotif.graph.entities import follows_predictions, pronoun_names
from verbmotif.graph.entity_choice import entity_keys
from verbmotif.graph.entity_table import stored_columns
from verbmotif.graph.tables import EDGES, KEY_BITS, keys, to_documents
from verbmotif.motifs.counting.skeletons import numbers, skeletons_of
from verbmotif.motifs.settings import CountSettings

_SHOWN = {
    "Verb": [
        "lemma",
        "tok",
        "particle",
        "predicate",
        "negated",
        "sentIdx",
        "tokIdx",
        "speaker",
        "predictedSpeaker",
    ],
    "Port": [
        "gramFct",
        "tok",
        "lemma",
        "phrase",
        "preposition",
        "tokIdx",
        "pos",
        "upos",
        "person",
        "ner",
        "semClass",
        "predictedName",
        "predictedType",
        "cast",
    ],
}


class Excerpt(NamedTuple):
    """A document with only some of its verbs and lines. The lines keep their numbers."""

    document: Document
    # From an `idx` in the whole document to a place in this one.
    verbs: dict[int, int]
    ports: dict[int, int]
    entities: list[int]  # the key of each port's


def with_names(
    documents: DocumentSet, excerpts: Sequence[Excerpt], settings: CountSettings
) -> list[dict[int, str]]:
    """The `pronoun_names` of each excerpt, whose entities' first mentions may lie outside it."""
    wanted = np.unique(np.array([key for excerpt in excerpts for key in excerpt.entities], np.int64))
    known, found = stored_columns(documents, settings.chains, wanted, "name"), []
    for document, _, _, entities in excerpts:
        predicted = follows_predictions(document, settings.chains)
        # A stored name is that of a whole chain, also beyond its doubtful edges.
        own = {} if predicted and settings.min_probability else known
        found.append(
            pronoun_names(document.ports, (own.get(key) or "" for key in entities), predicted=predicted)
        )
    return found


def excerpts_at(
    documents: DocumentSet, places: pd.DataFrame, context: int, chains: str | None
) -> Iterator[tuple[Excerpt, pd.DataFrame]]:
    """For rows of `Places`, by document. An excerpt has all from an occurrence's first verb to its last."""
    catalog = documents.catalog.set_index("name").loc[places["document"].unique()]
    batches = catalog["verbs"].cumsum() // (documents.verbs_per_read // 2)
    for _, batch in places.groupby(places["document"].map(batches)):
        seq, idx = batch["document"].map(catalog["seq"]).to_numpy(), batch.filter(like="idx_").to_numpy()
        # Without a text, a verb stands for a line, so `context` counts in verbs too.
        last = np.minimum(idx[:, -1] + context, batch["document"].map(catalog["verbs"]).to_numpy())
        verbs = _spread(
            (seq << KEY_BITS) + (idx[:, 0] - context).clip(0), (seq << KEY_BITS) + last.clip(idx[:, -1])
        )
        excerpts = read_excerpts(documents.numbered(seq), verbs, context, chains)
        yield from ((excerpts[number], rows) for number, rows in batch.groupby(seq, sort=False))


def read_excerpts(
    documents: DocumentSet, verbs: Numbers | None = None, context: int = 0, chains: str | None = None
) -> dict[int, Excerpt]:
    """By `seq`. They have the verbs with these keys, and `context` more lines on each side; or else everything."""
    found: dict[int, Excerpt] = {}
    for skeletons in skeletons_of(documents):
        part, tables = documents.numbered(skeletons.seq), {label: skeletons.tables[label] for label in EDGES}
        if verbs is None:
            tables |= part.tables({**_SHOWN, "Sentence": ["tokens"]})
        else:
            own, ports = keys(skeletons.tables["Verb"]).to_numpy(), skeletons.ports
            ports = ports.filter(np.isin(keys(ports, "verb"), verbs))
            tables["Verb"] = part.look_up("Verb", _SHOWN["Verb"], own[np.isin(own, verbs)])
            tables["Port"] = part.look_up("Port", _SHOWN["Port"], keys(ports).to_numpy())
            tables["Port"] = tables["Port"].append_column("verb", ports["verb"])
            tables["Sentence"] = part.look_up("Sentence", ["tokens"], _lines(tables["Verb"], context))
            tables |= {
                label: tables[label].filter(np.isin(keys(tables[label]), keys(ports))) for label in EDGES
            }
        about = part.catalog[["seq", "name", "genre", "annotated", "resolver", "port_set"]]
        tables["Document"] = pa.Table.from_pandas(about.rename(columns={"seq": "doc", "port_set": "portSet"}))
        places = zip(_places(tables["Verb"], part.seq), _places(tables["Port"], part.seq), strict=True)
        entity = entity_keys(skeletons.tables, chains)[np.isin(keys(skeletons.ports), keys(tables["Port"]))]
        entities = np.split(entity, numbers(tables["Port"], "doc").searchsorted(part.seq[1:]))
        for seq, document, own_places, own in zip(
            part.seq.tolist(), to_documents(tables), places, entities, strict=True
        ):
            found[seq] = Excerpt(document, *own_places, own.tolist())
    return found


def _lines(verbs: pa.Table, context: int) -> Numbers:
    """The keys of the sentences around these verbs."""
    line, last = numbers(verbs, "sentIdx"), (1 << KEY_BITS) - 1
    start = (numbers(verbs, "doc") << KEY_BITS)[known := (line >= 0) & (line <= last)]
    return _spread(start + (line[known] - context).clip(0), start + (line[known] + context).clip(max=last))


def _spread(firsts: Numbers, lasts: Numbers) -> Numbers:
    """All numbers from each first to its last, once and in order."""
    order = np.argsort(firsts)
    ends = np.maximum.accumulate(lasts[order]) + 1
    starts = np.maximum(firsts[order], np.append(0, ends[:-1]))[: len(ends)]
    counts = (ends - starts).clip(0)
    return np.asarray(np.arange(counts.sum()) + np.repeat(starts - np.cumsum(counts) + counts, counts))


def _places(rows: pa.Table, seq: Numbers) -> Iterator[dict[int, int]]:
    for idx in np.split(numbers(rows, "idx"), numbers(rows, "doc").searchsorted(seq[1:])):
        yield {number: place for place, number in enumerate(idx.tolist())}
