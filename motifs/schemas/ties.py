"""Ties: the pairs of slots that share an entity in more documents than chance would have it."""

from typing import NamedTuple

import duckdb

from verbmotif.motifs.columns import links_sql, with_linked_documents
from verbmotif.motifs.search.names import verb_suggestion
from verbmotif.motifs.search.notation import write_verb
from verbmotif.motifs.statistics.association import LIGHT_LEMMAS, define_measures
from verbmotif.motifs.statistics.narrative import check_entity_pairs
from verbmotif.motifs.table import Counts
from verbmotif.support import sql
from verbmotif.support.errors import VerbmotifError
from verbmotif.support.files import scratch_folder

# G2 at p = 0.001.
_SIGNIFICANT = 10.83
_MERGED = """(
    SELECT lemma_a, role_a, lemma_b, role_b, sum(count)::BIGINT AS count
    FROM ({links}) WHERE lemma_a <> lemma_b GROUP BY ALL
)"""
_MOTIFS = f"""
    CREATE TEMP TABLE motifs AS
    SELECT lemma_a, role_a, lemma_b, role_b, count AS links, linked_documents AS documents
    FROM {with_linked_documents(_MERGED, 2, merge_frames=True)}
"""
# Both orders of two slots add up to `together`. The order with more documents speaks for the tie.
# PMI alone would favour rare pairs, and synonyms, which unlike the steps of a story come in either order.
_TIES = """
    WITH pairs AS (
        SELECT *, documents + coalesce(back_documents, 0) AS together
        FROM motifs LEFT JOIN (
            SELECT lemma_b AS lemma_a, role_b AS role_a, lemma_a AS lemma_b, role_a AS role_b,
                links AS back_links, documents AS back_documents FROM motifs
        ) USING (lemma_a, role_a, lemma_b, role_b)
        WHERE documents >= $min_documents
            AND (documents, links, lemma_b) > (coalesce(back_documents, 0), coalesce(back_links, 0), lemma_a)
            AND NOT list_contains($light, lemma_a) AND NOT list_contains($light, lemma_b)
    ),
    slots AS (
        SELECT lemma, role, sum(documents)::DOUBLE AS uses FROM (
            SELECT lemma_a AS lemma, role_a AS role, documents FROM motifs
            UNION ALL SELECT lemma_b, role_b, documents FROM motifs
        ) GROUP BY ALL
    ),
    total AS (SELECT sum(uses) AS n FROM slots)
    SELECT lemma_a, role_a, lemma_b, role_b, links, documents, (2 * documents - together) / (together + 1) AS lead,
        round(discounted_pmi(together, a.uses * b.uses / n, least(a.uses, b.uses)) * ln(1 + together) * (1 + lead), 6)
    FROM pairs JOIN slots AS a ON a.lemma = lemma_a AND a.role = role_a
    JOIN slots AS b ON b.lemma = lemma_b AND b.role = role_b CROSS JOIN total
    WHERE log_likelihood(together, a.uses, b.uses, n) >= $significant
    ORDER BY ALL
"""


class Slot(NamedTuple):
    lemma: str
    gram_fct: str

    def __str__(self) -> str:
        return write_verb(self.lemma, role=self.gram_fct)


class Tie(NamedTuple):
    """Two slots in their usual order. `links` and `documents` are those of this order alone."""

    earlier: Slot
    later: Slot
    links: int
    documents: int
    lead: float  # of this order over the other, from 0 to 1
    weight: float

    @property
    def verbs(self) -> tuple[str, str]:
        return self.earlier.lemma, self.later.lemma

    @property
    def motif(self) -> str:
        return f"{self.earlier} < {self.later}"


def read_ties(table: Counts, min_documents: int, verb: str | None) -> list[Tie]:
    """Those between different verbs, of which only `verb` may be a light one."""
    check_entity_pairs(table)
    with scratch_folder() as folder, sql.connect() as connection:
        define_measures(connection)
        views = {"counted": table.path, "again": table.recurrences(folder)}
        for name, path in views.items():
            sql.view(connection, name, [path])
        if verb is not None:
            _check_known(connection, verb)
        connection.execute(_MOTIFS.format(links=links_sql("counted", table.stamp.ports)))
        light = [lemma for lemma in LIGHT_LEMMAS if lemma != verb]
        values = {"min_documents": min_documents, "light": light, "significant": _SIGNIFICANT}
        rows = connection.execute(_TIES, values).fetchall()
    return [Tie(Slot(*row[:2]), Slot(*row[2:4]), *row[4:]) for row in rows]


def _check_known(connection: duckdb.DuckDBPyConnection, verb: str) -> None:
    rows = connection.execute("SELECT lemma_a FROM counted UNION SELECT lemma_b FROM counted").fetchall()
    if verb not in (known := {lemma for (lemma,) in rows}):
        raise VerbmotifError(f"no motif has the verb {verb!r}: {verb_suggestion(verb, known)}")
