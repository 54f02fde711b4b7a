"""Counts of events, motifs or threads in each document, which is what tells how far a total can be trusted."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np
import pyarrow as pa

from verbmotif.graph.document import ROLES
from verbmotif.graph.document_set import DocumentSet, Numbers
from verbmotif.motifs.columns import ROLE_PAIRS, each_link, link_labels, split_signatures
from verbmotif.motifs.counting import kernel
from verbmotif.motifs.counting.from_tables import partial_tables
from verbmotif.motifs.counting.kernel import FlatCorpus
from verbmotif.motifs.counting.skeletons import skeletons_of
from verbmotif.motifs.counting.thread_paths import thread_events
from verbmotif.motifs.settings import ALPHABET, CountSettings
from verbmotif.support.cache import Cache
from verbmotif.support.workers import Workers

# Some occurrences: a column of verbs for each place, their roles if any, and further columns that tell them apart.
_Occurrences = tuple[list[Numbers], list[Numbers], dict[str, pa.Array]]


@dataclass(frozen=True)
class Unit:
    """What is counted. An event is a verb in one role, so it counts once where two ports have that role."""

    kind: str = "events"
    verbs: int = 1
    gaps: int = 0  # of a thread


def counts_by_document(
    documents: DocumentSet, unit: Unit, settings: CountSettings, cache: Cache
) -> list[Path]:
    """Files with `doc`, `count`, and the columns by which rankings tell motifs, such as `lemma_a` and `role_a`."""
    count = partial(_count, unit, settings)
    return partial_tables(documents, f"{unit.kind} by document", (unit, settings), count, cache, Workers())


def _count(unit: Unit, settings: CountSettings, documents: DocumentSet) -> Iterator[pa.Table]:
    for piece in (piece for part in skeletons_of(documents) for piece in part.pieces(settings.window)):
        flat = piece.flat(settings)
        lemmas, frames = split_signatures(flat.signatures)
        for verbs, roles, columns in _occurrences(flat, unit, settings):
            for letter, verb in zip(ALPHABET, verbs, strict=False):
                signature = flat.signature[verb]
                columns |= {f"lemma_{letter}": lemmas.take(signature)}
                columns |= {f"frame_{letter}": frames.take(signature)} if unit.kind == "motifs" else {}
            columns |= {
                f"role_{n}": pa.array(list(ROLES)).take(own) for n, own in zip(ALPHABET, roles, strict=False)
            }
            rows = pa.table({"doc": piece.seq[flat.document[verbs[0]]], **columns})
            counted = rows.group_by(rows.column_names, use_threads=False).aggregate([([], "count_all")])
            yield counted.rename_columns({"count_all": "count"})


def _occurrences(flat: FlatCorpus, unit: Unit, settings: CountSettings) -> Iterator[_Occurrences]:
    if unit.kind == "threads":
        for ports in thread_events(flat, settings, unit.verbs, unit.gaps):
            yield list(flat.verb[ports].T), list(flat.role[ports].T), {}
    elif unit.kind == "events":
        events = np.unique((flat.verb * len(ROLES) + flat.role)[~flat.unfit & ~flat.skipped[flat.verb]])
        yield [events // len(ROLES)], [events % len(ROLES)], {}
    elif unit.verbs == 2:
        later, back = np.nonzero(bits := kernel.link_bits(flat, settings))
        pair, bit = each_link(bits[later, back])
        roles = np.array([[ROLES.index(role) for role in both] for both in ROLE_PAIRS])[bit]
        yield [(later - back)[pair], later[pair]], list(roles.T), {}
    else:
        verbs, linked = kernel.linked_triples(kernel.link_bits(flat, settings))
        yield list(verbs), [], {"shape": kernel.shapes(linked), "links": link_labels(*linked.values())}
