"""Where a search starts on a server, which has an index of lemmas."""

from collections import Counter

import generator
from builders import put
from pandas.testing import assert_frame_equal

from verbmotif import Graph, find_motif
from verbmotif.api.graph import store_of
from verbmotif.motifs.search import places


def test_only_a_rare_verb_is_looked_up_in_the_whole_store(empty_neo4j, monkeypatch):
    documents = list(generator.documents(6000))
    ((verb, uses),) = Counter(v.lemma for document in documents for v in document.verbs).most_common(1)
    with Graph(empty_neo4j) as graph:
        put(graph, documents)
        store, plans = store_of(graph), []
        store._driver.execute_query("CALL db.prepareForReplanning()")

        def explaining(query, parameters, schema, table=store.table):
            if "lemmas_a" in parameters:
                plans.append(str(store._driver.execute_query(f"EXPLAIN {query}", parameters).summary.plan))
            return table(query, parameters, schema)

        monkeypatch.setattr(store, "table", explaining)
        found = []
        for common in uses + 1, uses:
            monkeypatch.setattr(places, "COMMON", common)
            found.append(find_motif(graph, f"{verb} < *", limit=5))
    assert ["a:Verb(lemma)" in plan for plan in plans] == [True, False]
    assert_frame_equal(*found)
    assert len(found[0]) == 5
