"""Which documents a motif table has counted in another printing, even an edited one.

A table keeps no text, but a story leaves its rare motifs there. A new document has many that the table lacks, and
Good-Turing says how many. A reprint has few, though a very short one can pass.
"""

import logging

import numpy as np
import pandas as pd
import pyarrow as pa
from numpy.typing import NDArray

from verbmotif.graph.document_set import DocumentSet
from verbmotif.motifs.counting.kernel import FlatCorpus
from verbmotif.motifs.table import MotifTable
from verbmotif.support import sql
from verbmotif.support.errors import VerbmotifError

REPRINT = 0.4  # of a document; new ones in the study stay far below this

_RARE = 3  # documents
# A short document can lack unseen motifs by chance, so its share must reach this over the root of those expected.
_SURE = 4
_SHARES = f"""
    WITH motifs AS (
        SELECT lemma_a || '.' || frame_a AS a, lemma_b || '.' || frame_b AS b, occurrences, documents FROM counted
    ),
    uses AS (
        SELECT signature, sum(occurrences) AS uses
        FROM (SELECT a AS signature, occurrences FROM motifs UNION ALL SELECT b, occurrences FROM motifs) GROUP BY ALL
    ),
    -- A new motif of two common verbs is less often unseen, so the rate is by how common they are.
    rates AS (
        SELECT floor(log2(x.uses * y.uses)) AS band, count_if(documents = 1) / sum(documents) AS unseen
        FROM motifs JOIN uses AS x ON x.signature = a JOIN uses AS y ON y.signature = b
        WHERE documents <= {_RARE + 1} GROUP BY ALL
    ),
    rare AS (
        SELECT document, documents IS NULL AS missing, floor(log2(x.uses * y.uses)) AS band
        FROM (SELECT DISTINCT * FROM asked) LEFT JOIN motifs USING (a, b)
        LEFT JOIN uses AS x ON x.signature = a LEFT JOIN uses AS y ON y.signature = b
        WHERE coalesce(documents, 0) <= {_RARE}
    )
    SELECT document, sum(coalesce(unseen, 1)) AS expected, 1 - count_if(missing) / expected AS share
    FROM rare LEFT JOIN rates USING (band) GROUP BY ALL HAVING expected > 0
"""

log = logging.getLogger("verbmotif")


def reprints(corpus: FlatCorpus, documents: DocumentSet, table: MotifTable) -> NDArray[np.bool_]:
    """Which documents repeat a story of the table, or an earlier one here. One that it has counted is refused."""
    catalog = documents.catalog
    if len(counted := catalog["name"][table.stamp.includes(catalog)]):
        raise VerbmotifError(
            f"{table.path} includes {len(counted)} of the documents of {documents.owner}, such as "
            f"{counted.iloc[0]!r}, so scores would be too high: score documents that it has not counted"
        )
    found = np.isin(catalog["fingerprint"], table.stamp.fingerprints)
    found |= np.asarray(catalog.sort_values("name").duplicated("fingerprint").sort_index())
    shares = counted_shares(corpus, table)
    found[shares.index[shares["share"] >= np.maximum(REPRINT, _SURE / np.sqrt(shares["expected"]))]] = True
    if found.any():
        message = "left out %d of %d documents, such as %r: they are reprints of counted or scored ones"
        log.warning(message, found.sum(), len(found), catalog["name"][found].iloc[0])
    return found


def counted_shares(corpus: FlatCorpus, table: MotifTable) -> pd.DataFrame:
    """By document, about what `share` of it the 2-way table has counted, and how many unseen motifs are `expected`."""
    parts = []
    for distance in range(1, table.stamp.settings.window + 1):
        later = np.arange(distance, len(corpus.document))
        earlier = later - distance
        fit = (
            (corpus.document[later] == corpus.document[earlier])
            & ~corpus.skipped[later]
            & ~corpus.skipped[earlier]
        )
        a, b = (
            pa.DictionaryArray.from_arrays(corpus.signature[v[fit]], corpus.signatures)
            for v in (earlier, later)
        )
        parts.append(pa.table({"document": corpus.document[later[fit]], "a": a, "b": b}))
    with sql.connect() as connection:
        sql.view(connection, "counted", [table.path])
        connection.register("asked", pa.concat_tables(parts))
        return connection.sql(_SHARES).df().set_index("document")
