"""A damaged store or table must not pass for data."""

from dataclasses import replace

import pytest
from builders import awkward_document, put, random_stories, with_predictions

from verbmotif import VerbmotifError
from verbmotif.api.graph import corpus_of, store_of
from verbmotif.support import sql

DOCUMENTS = with_predictions(random_stories(7, 10))


def checked(graph):
    return list(corpus_of(graph, None).checked_documents())


def test_whole_documents_pass(graph, caplog):
    longest = max(DOCUMENTS, key=lambda document: len(document.edges))
    predicted = [replace(edge, probability=1) for edge in longest.predicted[::-1]]
    by_hand = replace(longest, doc_id="by hand", edges=longest.edges[::-1], predicted=predicted, extra={})
    put(graph, [*DOCUMENTS, awkward_document(), by_hand])
    assert checked(graph) == list(graph.documents())
    assert not caplog.text


@pytest.mark.parametrize(
    "damage",
    [
        "MATCH (v:Verb {idx: 1}) SET v.lemma = ''",
        "MATCH (p:Port {idx: 1}) SET p.gramFct = ''",
        "MATCH (v:Verb {idx: 0}) DETACH DELETE v",
        "MATCH ()-[e:PREDICTED]->() SET e.probability = 0.0",
        "MATCH (:Port {idx: 4})-[e:PREDICTED]->() DELETE e",
        "MATCH (d:Document {seq: 2}) SET d.corpus = 'lost'",
        "MATCH (d:Document) WHERE d.verbCount > 7 DETACH DELETE d",
    ],
)
def test_a_change_that_no_user_made_is_an_error(embedded, damage):
    put(embedded, DOCUMENTS)
    embedded.query("MATCH (d:Document) RETURN count(*)", write=True)
    with store_of(embedded).writing():
        store_of(embedded).execute(damage, {})
    with pytest.raises(VerbmotifError, match="is damaged"):
        list(corpus_of(embedded, "default").checked_documents())


def test_an_edited_store_is_read_with_a_warning(graph, caplog):
    put(graph, DOCUMENTS)
    graph.query("MATCH (v:Verb {lemma: 'see'}) SET v.lemma = 'look'", write=True)
    assert "look" in {verb.lemma for document in checked(graph) for verb in document.verbs}
    assert "are not as they were loaded" in caplog.text
    assert graph.query("MATCH (s:VerbmotifStore) RETURN s.edits AS edits")["edits"].tolist() == [1]


@pytest.mark.parametrize("start", [4, 40, 400, -50])
def test_zeroed_bytes_in_a_table_give_a_plain_error(start, tmp_path):
    path = tmp_path / "table.parquet"
    with sql.connect() as connection:
        connection.sql("SELECT 'verb' || range AS lemma FROM range(500)").write_parquet(str(path))
    content = bytearray(path.read_bytes())
    content[start : start + 50] = bytes(50)
    path.write_bytes(content)
    with pytest.raises(VerbmotifError), sql.connect() as connection:
        connection.read_parquet(str(path)).to_arrow_reader().read_all()
