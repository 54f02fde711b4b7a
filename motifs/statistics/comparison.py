"""The motifs that set two corpora apart."""

import logging
from dataclasses import asdict

import numpy as np
import pandas as pd

from verbmotif.motifs.showing import Selection
from verbmotif.motifs.statistics.association import (
    check_complete,
    check_role,
    create_motif_view,
    define_measures,
    first_rows,
    key_columns,
    selected,
)
from verbmotif.motifs.table import Counts
from verbmotif.support import sql
from verbmotif.support.errors import VerbmotifError

log = logging.getLogger("verbmotif")

# What happens to people against places, or in one decade against another, is what a comparison is for.
_CONTRASTS = ("entity_types", "animacy", "negated", "voice", "modality", "where")


def compare_tables(first: Counts, second: Counts, selection: Selection) -> pd.DataFrame:
    """Motifs by the log-likelihood of the difference between their shares of all motifs in either table."""
    _check_comparable(first, second)
    check_role(selection.role, first.stamp.ports)
    keys = ", ".join(key_columns(first.stamp.order, selection.merge_frames))
    condition, parameters = selected(selection, first.stamp.order)
    with sql.connect() as connection:
        define_measures(connection)
        for side, table in (("first", first), ("second", second)):
            create_motif_view(connection, f"in_{side}", table, selection.merge_frames)
            ((total,),) = connection.execute(f"SELECT sum(count) FROM in_{side}").fetchall()
            if not total:
                raise VerbmotifError(f"the {side} corpus has no {table.stamp.order}-way motif to compare")
            parameters[f"all_{side}"] = float(total)
        query = f"""
            SELECT {keys}, count_first, count_second,
                10000 * count_first / $all_first AS per_10k_first,
                10000 * count_second / $all_second AS per_10k_second,
                log2(greatest(count_first, 0.5) / $all_first / (greatest(count_second, 0.5) / $all_second))
                    AS log_ratio,
                abs(log_likelihood(count_first, count, $all_first, $all_first + $all_second)) AS log_likelihood,
                CASE sign(per_10k_first - per_10k_second) WHEN 1 THEN 'first' WHEN -1 THEN 'second' ELSE '' END
                    AS more_in
            FROM (
                SELECT {keys}, coalesce(in_first.count, 0) AS count_first,
                    coalesce(in_second.count, 0) AS count_second, count_first + count_second AS count
                FROM in_first FULL JOIN in_second USING ({keys})
            )
            WHERE {condition} ORDER BY round(log_likelihood, 9) DESC, {keys}
        """
        return first_rows(connection, query, parameters, selection, ["in_first", "in_second"])


def _check_comparable(first: Counts, second: Counts) -> None:
    one, other = (
        {
            "order": table.stamp.order,
            "arguments": table.stamp.arguments,
            "ports": table.stamp.ports,
            **asdict(table.stamp.settings),
        }
        for table in (first, second)
    )
    for name in one:
        if one[name] != other[name] and name not in _CONTRASTS:
            flag = f"--{name.replace('_', '-')}"
            raise VerbmotifError(
                f"the two sides differ in {flag} ({one[name]}, {other[name]}): count them alike"
            )
    for table in (first, second):
        check_complete(table, "a comparison")
    if shared := int(np.isin(first.stamp.fingerprints, second.stamp.fingerprints).sum()):
        log.warning("%d documents are on both sides, so the differences look smaller than they are", shared)
