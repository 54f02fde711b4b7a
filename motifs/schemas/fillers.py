"""Who or what fills a role: the entities that stand in two of its slots within the window."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pyarrow as pa

from verbmotif.graph.store.corpus import Corpus
from verbmotif.motifs.counting.filters import link_conditions, name_in_cypher, verb_conditions
from verbmotif.motifs.counting.kernel import Numbers, chain_starts
from verbmotif.motifs.counting.links import adapt, link_parameters
from verbmotif.motifs.schemas.growing import Role
from verbmotif.motifs.settings import CountSettings
from verbmotif.support import sql

_DOCUMENT = 1 << 32  # more than a document has ports
_HEAD = {"doc": pa.int64(), "idx": pa.int64()} | dict.fromkeys(("word", "pos", "upos", "kind"), pa.string())
_PORTS = pa.schema(
    _HEAD | {"verb": pa.int64(), "slot": pa.string(), "participant": pa.bool_(), "fits": pa.bool_()}
)
_ANTECEDENTS = pa.schema(_HEAD | {"source": pa.int64()})
# A port counts for its entity's type and for its head, or the entity's commonest head if it is a pronoun.
# A person's name says nothing about a role, unlike the head of "Nobel Prize".
_FILLERS = """
    WITH filled AS (FROM ports JOIN slots USING (slot)),
    linked AS (
        SELECT DISTINCT role, doc, entity, unnest([a.idx, b.idx]) AS idx
        FROM filled AS a JOIN filled AS b USING (role, doc, entity)
        WHERE b.verb - a.verb BETWEEN 1 AND $window AND a.slot <> b.slot AND (a.fits OR b.fits)
            AND NOT ($skip_participants AND a.participant AND b.participant)
    ),
    mentions AS (
        SELECT doc, entity, idx, nullif(lower(word), '') AS word, nullif(kind, '') AS kind,
            CASE WHEN upos = 'PROPN' OR pos LIKE 'NNP%' THEN 'name'
                WHEN upos IN ('PRON', 'NUM') OR pos IN ('PRP', 'WP', 'WDT', 'DT', 'CD') THEN 'pronoun'
                ELSE 'noun' END AS form
        FROM (
            SELECT doc, entity, idx, word, pos, upos, kind FROM ports
            UNION SELECT doc, entity, idx, word, pos, upos, kind FROM antecedents
        ) SEMI JOIN linked USING (doc, entity)
    ),
    kinds AS (
        SELECT doc, entity, upper(first(kind ORDER BY times DESC, kind)) AS type
        FROM (SELECT doc, entity, kind, count(*) AS times FROM mentions WHERE kind NOT NULL GROUP BY ALL) GROUP BY ALL
    ),
    heads AS (
        SELECT doc, entity, idx, type,
            CASE WHEN form = 'name' AND type = 'PERSON' THEN type WHEN form <> 'pronoun' THEN word END AS head
        FROM mentions LEFT JOIN kinds USING (doc, entity)
    ),
    best AS (
        SELECT doc, entity, first(head ORDER BY times DESC, since) AS best FROM (
            SELECT doc, entity, head, count(*) AS times, min(idx) AS since FROM heads WHERE head NOT NULL GROUP BY ALL
        ) GROUP BY ALL
    )
    SELECT role, filler, count(DISTINCT doc) FROM (
        SELECT role, doc, unnest([coalesce(head, best), type]) AS filler
        FROM linked JOIN heads USING (doc, entity, idx) LEFT JOIN best USING (doc, entity)
    ) WHERE filler NOT NULL GROUP BY ALL
"""


def count_fillers(corpus: Corpus, roles: Sequence[Role], settings: CountSettings) -> dict[Role, Counter[str]]:
    """In how many documents each head lemma, or entity type in capitals, fills each role."""
    roles = list(dict.fromkeys(roles))
    fillers = {role: Counter[str]() for role in roles}
    slots = [{"role": n, "slot": ".".join(slot)} for n, role in enumerate(roles) for slot in role]
    values = link_parameters(settings) | {
        "lemmas": sorted({slot.lemma for role in roles for slot in role}),
        "slots": sorted({".".join(slot) for role in roles for slot in role}),
    }
    linking = {"window": settings.window, "skip_participants": settings.skip_participants}
    with sql.connect() as connection:
        for part in corpus.ranges() if roles else ():
            ports = part.table(_query(part, "slots", settings), _PORTS, **values)
            telling = part.where(part.catalog["seq"].isin(ports["doc"].unique().to_numpy()))
            antecedents = telling.table(_query(part, "antecedents", settings), _ANTECEDENTS)
            connection.register("slots", pa.Table.from_pylist(slots))
            for name, rows in ("ports", ports), ("antecedents", antecedents):
                connection.register(name, rows.append_column("entity", _entities(rows, antecedents)))
            for number, filler, documents in connection.execute(_FILLERS, linking).fetchall():
                fillers[roles[number]][filler] += documents
    corpus.check_unchanged()
    return fillers


def _query(part: Corpus, name: str, settings: CountSettings) -> str:
    verbs = " AND ".join(verb_conditions("v", settings)) or "true"
    fits = " AND ".join(link_conditions("p", "p", replace(settings, skip_participants=False))) or "true"
    query = part.store.read_query(f"schemas/{name}").replace("v.lemma", name_in_cypher("v", settings))
    query = query.replace("(true)", f"({verbs})").replace("true AS fits", f"{fits} AS fits")
    # Single edges are read, whatever the relation.
    return adapt(query, part, replace(settings, relation="coref"))


def _entities(ports: pa.Table, antecedents: pa.Table) -> pa.Array:
    """The first port of each one's chain. The stored `entity` would reach across edges that are too doubtful."""

    def keys(rows: pa.Table, column: str) -> Numbers:
        return np.asarray(rows["doc"], np.int64) * _DOCUMENT + np.asarray(rows[column], np.int64)

    ends = [keys(ports, "idx"), keys(antecedents, "source"), keys(antecedents, "idx")]
    known = np.unique(np.concatenate(ends))
    asked, sources, targets = (np.searchsorted(known, end) for end in ends)
    antecedent = np.full(len(known), -1)
    antecedent[sources[sources > targets]] = targets[sources > targets]
    return pa.array(known[chain_starts(antecedent)[asked]])
