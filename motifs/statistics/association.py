"""Rank the motifs of a table by frequency or by association. DuckDB scans it, so it may exceed memory.

A ranked 2-way motif is two signatures and one pair of roles, and its count is that pair's links.
"""

import logging
from functools import partial
from itertools import combinations
from pathlib import Path
from typing import Any

import duckdb
import pandas as pd

from verbmotif.graph.document import PORT_SETS
from verbmotif.motifs.columns import links_sql, with_linked_documents
from verbmotif.motifs.counting.by_document import Unit
from verbmotif.motifs.search.names import verb_suggestion
from verbmotif.motifs.search.notation import write_motif
from verbmotif.motifs.settings import ALPHABET, LETTERS
from verbmotif.motifs.showing import SORTS, RankedSelection, Selection
from verbmotif.motifs.table import Counts, MotifTable
from verbmotif.support import sql
from verbmotif.support.errors import VerbmotifError
from verbmotif.support.files import scratch_folder

# A table cannot tell a verb's uses apart, so these go whole: verbs that are mostly light, semi-modal or fillers.
# The list is English and model-written. The help of `motifs top` spells it out.
_LIGHT = "be do get give go gon gonna gotta guess hafta have know make mean ought suppose take"
LIGHT_LEMMAS = [negation + lemma for negation in ("", "not ") for lemma in _LIGHT.split()]

_MACROS = """
    CREATE MACRO deviance(observed, expected) AS
        CASE WHEN observed > 0 AND expected > 0 THEN 2 * observed * ln(observed / expected) ELSE 0 END;
    -- Dunning's G2 of a 2x2 table from one cell and the margins; negative if the cell is below chance.
    CREATE MACRO log_likelihood(cell, x, y, n) AS sign(cell - x::DOUBLE * y / n) * greatest(0,
        deviance(cell, x::DOUBLE * y / n) + deviance(x - cell, x::DOUBLE * (n - y) / n)
        + deviance(y - cell, (n - x) * y::DOUBLE / n) + deviance(n - x - y + cell, (n - x)::DOUBLE * (n - y) / n));
    -- Pantel and Ravichandran's discount of rare events.
    CREATE MACRO discounted_pmi(observed, expected, rarest) AS
        log2(observed / expected) * observed / (observed + 1) * rarest / (rarest + 1);
    -- An end of Wilson's 95% interval: side is -1 or 1.
    CREATE MACRO wilson(k, n, side) AS greatest(0, least(1,
        (k + 1.959964 ^ 2 / 2 + side * 1.959964 * sqrt(k::DOUBLE * (n - k) / n + 1.959964 ^ 2 / 4))
        / (n + 1.959964 ^ 2)));
"""

log = logging.getLogger("verbmotif")


def selected(selection: Selection, unit: Unit) -> tuple[str, dict[str, Any]]:
    """SQL over the columns of a motif view, and its parameters."""
    letters, has_shape = ALPHABET[: unit.verbs], unit == Unit("motifs", 3)
    conditions, parameters = ["count >= $min_count"], dict[str, Any](min_count=int(selection.min_count))
    if verbs := {f"verb{number}": verb for number, verb in enumerate(selection.verbs)}:
        has = (f"${name} IN ({', '.join(f'lemma_{letter}' for letter in letters)})" for name in verbs)
        # An event has one verb, so any of them will do.
        conditions.append(f"({(' AND ' if unit.verbs > 1 else ' OR ').join(has)})")
        parameters |= verbs
    if selection.role:
        has_role = "contains(links, '{0}.' || $role)" if has_shape else "role_{0} = $role"
        has_role += " AND lemma_{0} = $verb0" if verbs and unit.verbs > 1 else ""
        conditions.append(f"({' OR '.join(map(has_role.format, letters))})")
        parameters["role"] = selection.role
    if selection.shape:
        if not has_shape:
            raise VerbmotifError("only three verbs have a shape: add --order 3, or give a 3-way table")
        conditions.append("shape = $shape")
        parameters["shape"] = selection.shape
    if selection.skip_repeats:
        conditions.append(
            " AND ".join(f"lemma_{a} <> lemma_{b}" for a, b in combinations(letters, 2)) or "true"
        )
    return " AND ".join(conditions), parameters


def first_rows(
    connection: duckdb.DuckDBPyConnection,
    query: str,
    parameters: dict[str, Any],
    selection: Selection,
    views: list[str],
) -> pd.DataFrame:
    """Of a sorted query over these motif views."""
    found = connection.execute(f"{query} LIMIT $limit", parameters | {"limit": selection.limit}).df()
    if found.empty and selection.verbs:
        lemmas = (f"SELECT DISTINCT unnest([*COLUMNS('lemma_')]) FROM {view}" for view in views)
        known = {lemma for (lemma,) in connection.execute(" UNION ".join(lemmas)).fetchall()}
        for lemma in sorted(set(selection.verbs) - known):
            log.warning("no motif has the verb %r: %s", lemma, verb_suggestion(lemma, known))
    return found


def check_role(role: str | None, ports: str) -> None:
    if role and role not in PORT_SETS[ports]:
        raise VerbmotifError(f"{ports} ports have no role {role}: read the corpus with --ports extended")


def rank_motifs(table: Counts, sort: str, selection: RankedSelection) -> pd.DataFrame:
    """The best motifs by `sort`. Measures that the table cannot give exactly are left out."""
    order, merge_frames = table.stamp.order, selection.merge_frames
    if selection.notable:
        check_complete(table, "--notable")
    _check_sort(table, sort)
    # With frames merged, the documents in which a motif is linked are the only ones known.
    by_links = sort == "documents" and (merge_frames or selection.min_documents)
    sorted_by = "linked_documents" if by_links else SORTS[sort]
    with_documents = bool(selection.min_documents) or sorted_by == "linked_documents"
    check_role(selection.role, table.stamp.ports)
    keys = key_columns(order, merge_frames)
    # A table that has lost its rare rows has wrong margins.
    measures, margins = _association(order, keys) if table.stamp.min_count == 1 else ([], "")
    if order == 2:
        measures += ["occurrences", "count / occurrences AS probability"]
        measures += ["wilson(count, occurrences, -1) AS probability_low"]
        measures += ["wilson(count, occurrences, 1) AS probability_high"]
    measures += [] if merge_frames else ["documents"]
    measures += ["linked_documents"] * with_documents
    condition, parameters = selected(selection, Unit("motifs", order))
    if selection.min_documents:
        condition += " AND linked_documents >= $min_documents"
        parameters["min_documents"] = int(selection.min_documents)
    if selection.notable:
        condition += "".join(f" AND NOT list_contains($light, lemma_{letter})" for letter in LETTERS[:order])
        parameters["light"] = [lemma for lemma in LIGHT_LEMMAS if lemma not in selection.verbs]
    with scratch_folder() as folder, sql.connect() as connection:

        def with_margins() -> str:
            create_motif_view(connection, "motifs", table, merge_frames)
            # A cached form always has the documents, so that one serves the report and every ranking.
            wanted = with_documents or not isinstance(table, MotifTable)
            rows = _with_documents(connection, table, merge_frames, folder) if wanted else "motifs"
            # DuckDB would first join the margins of three verbs to each other, which multiplies them.
            connection.execute("SET disabled_optimizers = 'join_order'")
            return f"FROM {rows} {margins}"

        define_measures(connection)
        form = "margins" + "-merged" * merge_frames
        table.derive(connection, "ranked", form, with_margins, by="lemma_a, lemma_b", once=True)
        query = f"""
            SELECT {", ".join([*keys, "count", *measures])} FROM ranked WHERE {condition}
            ORDER BY round({sorted_by}, 9) DESC, count DESC, {", ".join(keys)}
        """
        return with_notation(first_rows(connection, query, parameters, selection, ["ranked"]))


def define_measures(connection: duckdb.DuckDBPyConnection) -> None:
    connection.execute(_MACROS)


def key_columns(order: int, merge_frames: bool) -> list[str]:
    parts = ["lemma", *([] if merge_frames else ["frame"]), *(["role"] if order == 2 else [])]
    verbs = [f"{part}_{letter}" for letter in LETTERS[:order] for part in parts]
    return verbs if order == 2 else ["shape", *verbs, "links"]


def create_motif_view(
    connection: duckdb.DuckDBPyConnection, name: str, table: Counts, merge_frames: bool
) -> None:
    """A relation with `key_columns` and `count`. With frames merged, it has no `documents`."""
    if merge_frames:
        check_complete(table, "--merge-frames")
    query = partial(_motif_query, connection, name, table, merge_frames)
    # Sums are made once and may spill to disk; plain rows are cheaper to read again.
    form = "links" + "-merged" * merge_frames
    table.derive(connection, name, form, query, by="lemma_a, lemma_b", once=not merge_frames)


def _motif_query(connection: duckdb.DuckDBPyConnection, name: str, table: Counts, merge_frames: bool) -> str:
    order = table.stamp.order
    sql.view(connection, f"{name}_rows", [table.path])
    keys = ", ".join(key_columns(order, merge_frames))
    if order == 3:
        counts = "sum(occurrences)::BIGINT AS count" if merge_frames else "occurrences AS count, documents"
        query = f"SELECT {keys}, {counts} FROM {name}_rows" + " GROUP BY ALL" * merge_frames
    else:
        links = links_sql(f"{name}_rows", table.stamp.ports)
        query = f"SELECT {keys}, count, occurrences, documents FROM ({links})"
        if merge_frames:
            # Two verbs can be linked in two roles only where their frames have these roles.
            query = f"""
                SELECT {keys}, count, sum(pairs.occurrences)::BIGINT AS occurrences
                FROM (SELECT {keys}, sum(count)::BIGINT AS count FROM ({links}) GROUP BY ALL)
                JOIN {name}_rows AS pairs USING (lemma_a, lemma_b)
                WHERE contains(frame_a, role_a) AND contains(frame_b, role_b) GROUP BY ALL
            """
    return query


def check_complete(table: Counts, what: str) -> None:
    if table.stamp.min_count > 1:
        raise VerbmotifError(
            f"{what} needs the counts of all motifs, and {table.path} lacks those rarer than "
            f"{table.stamp.min_count}: count again without --min-count"
        )


def with_notation(motifs: pd.DataFrame) -> pd.DataFrame:
    """The rows with a first column `motif`, which `motifs find` takes as it is."""
    letters = [letter for letter in LETTERS if f"lemma_{letter}" in motifs]
    lemmas, frames = (
        zip(*(motifs.get(f"{part}_{letter}", [None] * len(motifs)) for letter in letters), strict=True)
        for part in ("lemma", "frame")
    )
    links = motifs["links"] if "links" in motifs else map("".join, motifs[["role_a", "role_b"]].to_numpy())
    motifs.insert(0, "motif", list(map(write_motif, lemmas, frames, links)))
    return motifs


def _check_sort(table: Counts, sort: str) -> None:
    if sort not in SORTS:
        raise VerbmotifError(f"--sort is {sort!r}, but must be one of {', '.join(SORTS)}")
    if sort in ("pmi", "log-likelihood"):
        check_complete(table, f"--sort {sort} (unlike --sort count)")
    if sort == "probability" and table.stamp.order == 3:
        raise VerbmotifError("only 2-way motifs have a probability: choose another --sort")


def _with_documents(
    connection: duckdb.DuckDBPyConnection, table: Counts, merge_frames: bool, folder: Path
) -> str:
    """SQL for the view `motifs` with a column `linked_documents`."""
    order = table.stamp.order
    if order == 3 and not merge_frames:
        return "(SELECT *, documents AS linked_documents FROM motifs)"
    sql.view(connection, "again", [table.recurrences(folder)])
    return with_linked_documents("motifs", order, merge_frames)


def _association(order: int, keys: list[str]) -> tuple[list[str], str]:
    """The measures, and the joins that bring in how often each verb has its place in any motif."""
    given = [] if order == 2 else ["links"]
    joins = []
    for letter in LETTERS[:order]:
        by = ", ".join([*given, *(key for key in keys if key.endswith(f"_{letter}"))])
        joins.append(
            f"JOIN (SELECT {by}, sum(count)::DOUBLE AS {letter} FROM motifs GROUP BY ALL) USING ({by})"
        )
    if order == 2:
        joins.append("CROSS JOIN (SELECT sum(count)::DOUBLE AS n FROM motifs)")
        expected, rarest, g2 = "a * b / n", "least(a, b)", "log_likelihood(count, a, b, n)"
    else:
        joins.append("JOIN (SELECT links, sum(count)::DOUBLE AS n FROM motifs GROUP BY ALL) USING (links)")
        expected, rarest = "a * b * c / (n * n)", "least(a, b, c)"
        g2 = f"deviance(count, {expected}) + deviance(n - count, n - {expected})"
        g2 = f"sign(count - {expected}) * greatest(0, {g2})"
    measures = [f"{expected} AS expected", f"{g2} AS log_likelihood"]
    return [*measures, f"discounted_pmi(count, {expected}, {rarest}) AS pmi"], " ".join(joins)
