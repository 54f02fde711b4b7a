"""The events, motifs or threads that set two groups apart."""

import logging
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from typing import Any

import duckdb
import numpy as np
import pandas as pd
import pyarrow as pa
from scipy import sparse

from verbmotif.graph.document_set import DocumentSet, Numbers
from verbmotif.motifs.columns import event_columns
from verbmotif.motifs.counting.by_document import Unit, counts_by_document
from verbmotif.motifs.search.notation import thread_ending
from verbmotif.motifs.settings import CountSettings
from verbmotif.motifs.showing import Selection
from verbmotif.motifs.statistics.association import (
    check_complete,
    check_role,
    create_motif_view,
    define_measures,
    first_rows,
    key_columns,
    selected,
    with_notation,
)
from verbmotif.motifs.statistics.groups import column_values
from verbmotif.motifs.statistics.rates import PER, Ratios, compare_rates, discovery_rates, plain_ratios
from verbmotif.motifs.table import MotifTable, named_hashes
from verbmotif.motifs.threads import written_events
from verbmotif.support import sql
from verbmotif.support.errors import VerbmotifError

SIDES = ("first", "second")
COLUMNS = [
    "item",
    *(f"{side}_{figure}" for figure in ("count", "rate") for side in SIDES),
    *("ratio", "low", "high", "q", "documents"),
    *(f"{side}_documents" for side in SIDES),
]
# Takes each occurrence for independent, as the log-likelihood in rankings does.
BY_LOG_LIKELIHOOD = "round(log_likelihood, 9) DESC"
BY_EVIDENCE = "round(q, 12), round(ln(greatest(p, 1e-300)), 9), count DESC"

log = logging.getLogger("verbmotif")


@dataclass(frozen=True)
class Group:
    """Countable documents, with the settings that choose its entities and verbs."""

    documents: DocumentSet
    settings: CountSettings


def compare_groups(
    groups: Sequence[Group | MotifTable],
    unit: Unit,
    selection: Selection,
    *,
    order_by: str = BY_EVIDENCE,
    within: str | None = None,
    step: int | None = None,
) -> pd.DataFrame:
    """`COLUMNS`, the parts of each item and its `log_likelihood`. A table's file gives no interval."""
    keys = _keys(unit, selection.merge_frames)
    condition, parameters = selected(selection, unit)
    with sql.connect() as connection, _counted(connection, groups, unit, selection):
        counts = ", ".join(f"coalesce({side}_count, 0) AS {side}_count" for side in SIDES)
        sums = (
            f"(SELECT {keys}, sum(count)::BIGINT AS {side}_count FROM in_{side} GROUP BY ALL)"
            for side in SIDES
        )
        connection.execute(f"""
            CREATE TEMP TABLE items AS SELECT row_number() OVER () - 1 AS id, {keys}, {counts}
            FROM {" FULL JOIN ".join(sums)} USING ({keys})
        """)
        totals = connection.sql("SELECT first_count, second_count FROM items ORDER BY id").fetchnumpy()
        first, second = (np.asarray(totals[f"{side}_count"], float) for side in SIDES)
        for side, counted in zip(SIDES, (first, second), strict=True):
            if not (size := counted.sum()):
                raise VerbmotifError(f"the {side} group has no {unit.kind} to compare")
            parameters[f"all_{side}"] = float(size)
        if len(own := [group for group in groups if isinstance(group, Group)]) == len(groups):
            ratios, scores = _by_documents(connection, own, keys, len(first), within, step)
        else:
            ratios = None
            scores = pd.DataFrame({"ratio": plain_ratios(first, second, first.sum() / second.sum())})
            log.info(
                "a table has no counts by document, so there are no intervals: compare corpora or folders"
            )
        connection.register(
            "scores", scores.reindex(columns=["ratio", "p", *COLUMNS[-4:]]).reset_index(names="id")
        )
        define_measures(connection)
        query = f"""
            FROM (
                SELECT *, first_count + second_count AS count,
                    {PER} * first_count / $all_first AS first_rate, {PER} * second_count / $all_second AS second_rate,
                    abs(log_likelihood(first_count, count, $all_first, $all_first + $all_second)) AS log_likelihood
                FROM items JOIN scores USING (id)
            )
            WHERE {condition} ORDER BY {order_by}, {keys}
        """
        found = first_rows(connection, query, parameters, selection, ["items"])
    found["low"], found["high"] = ratios.interval(found["id"].to_numpy()) if ratios else (np.nan, np.nan)
    found["item"] = _items(found, unit, groups[0])
    found.attrs = {f"{side}_total": int(parameters[f"all_{side}"]) for side in SIDES}
    return found[[*COLUMNS, *keys.split(", "), "log_likelihood"]]


def _keys(unit: Unit, merge_frames: bool) -> str:
    return ", ".join(
        key_columns(unit.verbs, merge_frames) if unit.kind == "motifs" else event_columns(unit.verbs)
    )


def _items(found: pd.DataFrame, unit: Unit, group: Group | MotifTable) -> Any:
    """In the notation that finds them."""
    if unit.kind == "motifs" or isinstance(group, MotifTable):
        return with_notation(found.copy())["motif"]
    rows = pa.table({name: pa.array(found[name].tolist(), pa.string()) for name in event_columns(unit.verbs)})
    ending = thread_ending(unit.verbs, unit.gaps, group.settings) if unit.kind == "threads" else ""
    return pd.array(written_events(rows, unit.verbs, ending).to_pylist(), "str")


@contextmanager
def _counted(
    connection: duckdb.DuckDBPyConnection,
    groups: Sequence[Group | MotifTable],
    unit: Unit,
    selection: Selection,
) -> Iterator[None]:
    """The views `in_first` and `in_second`."""
    with ExitStack() as stack:
        for side, group in zip(SIDES, groups, strict=True):
            if isinstance(group, MotifTable):
                check_role(selection.role, group.stamp.ports)
                check_complete(group, "a comparison")
                create_motif_view(connection, f"in_{side}", group, selection.merge_frames)
            else:
                check_role(selection.role, group.documents.port_set)
                cache = stack.enter_context(group.documents.open_cache())
                sql.view(
                    connection, f"in_{side}", counts_by_document(group.documents, unit, group.settings, cache)
                )
        yield


def _by_documents(
    connection: duckdb.DuckDBPyConnection,
    groups: list[Group],
    keys: str,
    items: int,
    within: str | None,
    step: int | None,
) -> tuple[Ratios, pd.DataFrame]:
    """A document that has both groups is one unit of chance, also where two corpora each hold it."""
    hashes = [named_hashes(group.documents.catalog) for group in groups]
    units, tables = np.unique(np.concatenate(hashes)), []
    places = [units.searchsorted(own) for own in hashes]
    for side, group, place in zip(SIDES, groups, places, strict=True):
        query = f"SELECT id::INT AS id, doc, count::FLOAT8 AS count FROM in_{side} JOIN items USING ({keys})"
        item, doc, count = connection.sql(query).fetchnumpy().values()
        column = place[group.documents.seq.searchsorted(doc)]
        tables.append(sparse.csr_array((count, (item, column)), (items, len(units))))
    strata = pd.Series(0 if within is None else None, range(len(units)), object)
    if within is not None:
        for group, place in zip(groups, places, strict=True):
            strata.iloc[place] = column_values(group.documents, within, step).to_numpy()
    stratum = _comparable(strata, [table.sum(axis=0) > 0 for table in tables], within)
    ratios = compare_rates(tables[0][:, stratum >= 0], tables[1][:, stratum >= 0], stratum[stratum >= 0])
    if not ratios.freedom:
        log.warning(
            "a group has only one document, and the document is the unit of chance: there are no intervals, "
            "and q is 1. Give each chapter or part a file of its own"
        )
    having = {f"{side}_documents": np.diff(table.indptr) for side, table in zip(SIDES, tables, strict=True)}
    having["documents"] = np.diff((both := tables[0] + tables[1]).indptr)
    q = discovery_rates(p := ratios.p, np.diff(both[:, stratum >= 0].indptr))
    return ratios, pd.DataFrame({"ratio": ratios.ratio, "p": p, "q": q, **having})


def _comparable(strata: pd.Series, has_group: list[Any], within: str | None) -> Numbers:
    """A number for each document's stratum, or -1 where it has no value or lacks one of the groups."""
    shared = strata.notna() & strata.isin(strata[has_group[0]]) & strata.isin(strata[has_group[1]])
    if not shared.any():
        raise VerbmotifError(
            f"no value of {within!r} has both groups: choose another --within, or a wider --step"
        )
    counted = has_group[0] | has_group[1]
    if left_out := int((counted & ~shared).sum()):
        message = "%d of %d documents are in the counts but not the ratios: they have no %r, or one without both groups"
        log.warning(message, left_out, counted.sum(), within)
    return np.asarray(pd.factorize(strata.where(shared & counted))[0], np.int64)
