"""What a link is in Cypher. `kernel.links` is its twin in NumPy.

A query writes a link as the plain pattern of `link_pattern`, followed by a WHERE with `within_window`. `adapt` makes
that the link which the settings ask for, since Cypher can bind neither a relationship's type nor a property's name.
"""

import re
from typing import Any

import pyarrow as pa

from verbmotif.graph.document import ROLES
from verbmotif.graph.store.corpus import Corpus
from verbmotif.motifs.settings import CountSettings

_LINK = re.compile(r"\((?P<source>\w+):Port\)-\[:COREF\]->\((?P<target>\w+):Port\).*\n *WHERE ")


def link_pattern(later: str, earlier: str) -> str:
    return f"{later}-[:HAS_PORT]->(q:Port)-[:COREF]->(p:Port)<-[:HAS_PORT]-{earlier}"


def within_window(later: str, earlier: str) -> str:
    return f"{earlier}.idx < {later}.idx AND {later}.idx - {earlier}.idx <= $window"


def link_parameters(settings: CountSettings) -> dict[str, Any]:
    return {"window": settings.window, "roles": len(ROLES)}


def adapt(query: str, corpus: Corpus, settings: CountSettings) -> str:
    if settings.skip_participants:
        query = _LINK.sub(r"\g<0>NOT (\g<source>.participant AND \g<target>.participant) AND ", query)
    if settings.relation == "predicted":
        query = query.replace("[:COREF]", "[:PREDICTED]")
    elif settings.relation == "entity" and "[:COREF]" in query:
        # Two ports of an entity are joined by a path, which at most passes every port in the window.
        widest = corpus.table(corpus.store.read_query("store/widest_verb"), pa.schema({"ports": pa.int64()}))
        hops = (widest["ports"][0].as_py() or 1) * (settings.window + 1) - 1
        query = query.replace("[:COREF]", f"[:COREF*1..{hops}]")
    return query.replace(".lemma", ".phrasal") if settings.particles else query
