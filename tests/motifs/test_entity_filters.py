"""Conditions on entities choose the rows of the events table that meet them, by every route."""

import json
import re
from dataclasses import replace

import brute_force
import pandas as pd
import pytest
from brute_force import rows
from builders import lives, put, with_predictions, write_files

import verbmotif
from verbmotif.graph.names import full_name
from verbmotif.support.errors import VerbmotifError

CONDITIONS = {
    "gender=female;main=true": "gender == 'female' and main",
    "gender=Male": "gender == 'male'",
    "gender!=male;main=FALSE": "gender != 'male' and not main",
    "entity_type=person;name!=max roth": "entity_type == 'person' and name != 'Max Roth'",
    "entity.name=Max Roth|book;year>1905": "name in ('Max Roth', 'book') and year > 1905",
}


def mixed():
    """Gold chains alone, both kinds, and predicted ones alone."""
    documents = lives(count=9)
    raw = [replace(one, edges=[]) for one in with_predictions(documents[6:], annotated=False)]
    return documents[:3] + with_predictions(documents[3:6]) + raw


def linked(order, documents, events):
    """By brute force, with only the ports that these rows have."""
    ports = {(one.doc_id, idx): port for one in documents for idx, port in enumerate(one.ports)}
    chosen = {id(ports[key]) for key in zip(events["document"], events["port"], strict=True)}
    return (brute_force.motifs2, brute_force.motifs3)[order - 2](
        documents, fits=lambda port: id(port) in chosen
    )


def all_events(source, **settings):
    events = verbmotif.events(source, **settings)
    return events.assign(port=events.groupby("document").cumcount())


@pytest.mark.parametrize("chains", [None, "predicted"])
def test_events_entities_and_uses_are_those_that_meet_the_conditions(embedded, chains):
    put(embedded, mixed())
    events = all_events(embedded, chains=chains)
    for conditions, query in CONDITIONS.items():
        settings, wanted = {"where": conditions.split(";"), "chains": chains}, events.query(query)
        assert len(wanted), conditions
        assert verbmotif.events(embedded, **settings).equals(
            wanted.drop(columns="port").reset_index(drop=True)
        )
        entities = verbmotif.entities(embedded, **settings)
        assert dict(zip(entities["entity"], entities["events"], strict=True)) == dict(
            wanted["entity"].value_counts()
        )
        uses = verbmotif.find_verb(embedded, "*.D", **settings)
        assert rows(uses[["document", "idx_a"]]) == rows(wanted.query("role == 'D'")[["document", "event"]])
        verbs = verbmotif.list_verbs(embedded, **settings)
        assert verbs["occurrences"].sum() == len(wanted.drop_duplicates(["document", "event"]))


def test_the_entities_table_has_what_the_events_table_says(embedded):
    put(embedded, mixed())
    columns = ["document", "entity", "name", "entity_type", "gender", "main"]
    for chains in None, "predicted":
        entities = verbmotif.entities(embedded, chains=chains)
        assert rows(entities[columns]) == rows(
            verbmotif.events(embedded, chains=chains)[columns].drop_duplicates()
        )
        for limit in 3, 100:
            assert verbmotif.entities(embedded, chains=chains, limit=limit).equals(entities[:limit])


def test_both_engines_and_a_batch_count_the_links_of_those_entities(graph, tmp_path):
    put(graph, documents := lives(count=6))
    where, events = ["gender=female", "main=true"], all_events(graph).query("gender == 'female' and main")
    for order in 2, 3:
        assert rows(verbmotif.count_motifs(graph, order=order, where=where)) == linked(
            order, documents, events
        )
    verbmotif.batch_motifs(write_files(documents, tmp_path / "in"), tmp_path / "out", where=where, workers=1)
    assert rows(pd.read_parquet(tmp_path / "out" / "motifs3.parquet")) == linked(3, documents, events)
    top = verbmotif.top_motifs(graph, where=where).iloc[0]
    assert top["count"] == len(verbmotif.find_motif(graph, f"{top['motif']}; gender=female; main=true"))


def test_the_printed_queries_find_the_same(graph):
    put(graph, mixed())

    def by_cypher(query):
        values = re.sub(r"(\w+): ", r'"\1": ', query.partition("\n")[0].removeprefix("// :param "))
        return graph.query(query, json.loads(values))

    uses = verbmotif.find_verb(graph, "marry; gender=male")
    assert len(by_cypher(uses.attrs["cypher"])) == len(uses) > 0
    motif = "write < *; gender=male"
    assert len(by_cypher(verbmotif.motif_cypher(graph, motif))) == len(verbmotif.find_motif(graph, motif)) > 0


def test_a_column_that_documents_have_too_needs_its_prefix(embedded):
    documents = [
        replace(one, extra={"Gender": "fm"[number % 2]}) for number, one in enumerate(lives(count=4))
    ]
    put(embedded, documents)
    with pytest.raises(VerbmotifError, match=r"write entity\.gender or document\.Gender"):
        verbmotif.top_motifs(embedded, where="gender=female")
    assert list(verbmotif.list_documents(embedded, where="document.Gender=m")["document"]) == [
        "life1",
        "life3",
    ]
    found = verbmotif.list_documents(embedded, where=["entity.gender=female", "main=true"])
    assert list(found["document"]) == ["life0", "life2"]


@pytest.mark.parametrize(
    ("condition", "message"),
    [
        ("gender=woman", "never 'woman': it may be female, male"),
        ("main>0", "takes = or !="),
        ("entity.age=3", "an entity has no column 'age'"),
        ("name=Roth", "did you mean Max Roth"),
        ("name=Max Röth", "did you mean Max Roth"),
        ("person=Max Roth", "entity.person"),
    ],
)
def test_a_mistyped_condition_is_no_answer_of_zero(embedded, condition, message):
    put(embedded, lives(count=2))
    with pytest.raises(VerbmotifError, match=message):
        verbmotif.top_motifs(embedded, where=condition)


@pytest.mark.parametrize(
    ("name", "person"),
    [
        *[(name, "Ann Lee") for name in ("Ann Lee", "ANN LEE", "Dr. Ann Lee", "Miss Ann Lee")],
        *[(name, name) for name in ("Henry VIII", "Vincent van Gogh", "John Smith Jr.", "Al Gore")],
        ("T.S. Eliot", "T. S. Eliot"),
        ("Mrs. John Smith", "Mrs John Smith"),
        *[(name, "") for name in ("Ann", "Mr. Lee", "J. Lee", "Van Gogh", "Smith Jr.", "Duke of York")],
        *[(name, "") for name in ("Old Tom", "The Queen", "Ann's mother", "her aunt", "Aunt Polly", "")],
    ],
)
def test_only_a_full_name_joins_documents(name, person):
    assert full_name(name) == person
