"""How well a motif table predicts the events of documents that it has not counted."""

import logging
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import pandas as pd

from verbmotif.api.paths import Inputs, input_list
from verbmotif.api.sources import Source, chosen
from verbmotif.graph.document_set import DocumentSet
from verbmotif.motifs.cloze.counts import event_counts
from verbmotif.motifs.cloze.questions import ask, chain_events
from verbmotif.motifs.cloze.reprints import reprints
from verbmotif.motifs.cloze.scoring import summarize, tally
from verbmotif.motifs.cloze.systems import Systems
from verbmotif.motifs.columns import ORDERS
from verbmotif.motifs.counting.skeletons import all_skeletons
from verbmotif.motifs.statistics.association import check_complete
from verbmotif.motifs.table import MotifTable, file_name
from verbmotif.support.errors import VerbmotifError
from verbmotif.support.settings import check_whole_number

_FEW_DOCUMENTS = 10

log = logging.getLogger("verbmotif")


def narrative_cloze(
    graph: Source,
    table: Inputs,
    corpus: str | None = None,
    *,
    questions: int | None = 50_000,
    seed: int = 0,
    genres: Sequence[str] = (),
    chains: str | None = None,
    min_probability: float = 0.0,
) -> pd.DataFrame:
    """Hide events in the corpus's chains, and score each `system` that guesses them from `table`.

    `table` is a folder from `batch_motifs`, a 2-way table, or a 2-way and a 3-way one. Its filters apply to the
    corpus too. At most `questions` events are hidden, drawn at random. `motifs cloze --help` explains the columns.
    """
    if questions is not None:
        check_whole_number("--questions", questions, 1)
    check_whole_number("--seed", seed, 0)
    pairs, triples = _open_tables(list(map(Path, input_list(table))))
    asked = vars(pairs.stamp.settings) | {"chains": chains, "min_probability": min_probability, "where": ()}
    found, settings = chosen(graph, corpus, genres, asked)
    _check_fit(pairs, found)
    skeletons = all_skeletons(found)
    flat = skeletons.flat(settings)
    events = chain_events(flat, skeletons.verbs["lemma"].combine_chunks())
    events = events[~reprints(flat, found, pairs)[events["document"]]]
    if events.empty:
        raise VerbmotifError(
            f"no new document of {found.owner} has a chain of two events: there is nothing to hide"
        )
    # By name, so that the order of loading does not change the questions.
    events["document"] = found.catalog["name"].to_numpy()[events["document"]]
    counts = event_counts(pairs, triples)
    scores = summarize(tally(ask(events, questions, seed), counts, Systems(counts)))
    if (documents := scores["documents"].iloc[0]) < _FEW_DOCUMENTS:
        log.warning("the intervals are too narrow to trust: they come from only %d document(s)", documents)
    return settings.noted_on(scores)


def _open_tables(paths: list[Path]) -> tuple[MotifTable, MotifTable | None]:
    tables: list[MotifTable] = []
    for path in paths:
        inside = [file for order in ORDERS if (file := path / file_name(order)).exists()]
        tables += map(MotifTable.open, inside or [path])
    tables.sort(key=lambda table: table.stamp.order)
    if [table.stamp.order for table in tables] not in ([2], [2, 3]):
        raise VerbmotifError(
            "--table takes a folder from `motifs batch`, or one 2-way table and at most one 3-way table"
        )
    pairs, last = tables[0], tables[-1]
    check_complete(pairs, "cloze")
    if last is pairs:
        log.info("without a 3-way table, the system `triples` is left out")
        return pairs, None
    if replace(last.stamp, order=2, min_count=1).to_json() != pairs.stamp.to_json():
        raise VerbmotifError(
            f"{pairs.path} and {last.path} differ in settings or documents: count both alike"
        )
    return pairs, last


def _check_fit(table: MotifTable, corpus: DocumentSet) -> None:
    if table.stamp.ports != corpus.port_set:
        raise VerbmotifError(
            f"{table.path} has {table.stamp.ports} ports, and {corpus.owner} has {corpus.port_set} ones: read both "
            "with the same --ports"
        )
