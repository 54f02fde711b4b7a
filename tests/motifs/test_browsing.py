"""Sketches, single verbs and passages, against what Python finds in the documents themselves."""

import math
from collections import Counter
from dataclasses import replace

import pytest
from builders import put, random_stories, story, with_names, with_predictions, write_files

from verbmotif import (
    VerbmotifError,
    batch_motifs,
    find_verb,
    list_documents,
    list_people,
    query,
    read_passage,
    verb_sketch,
)
from verbmotif.graph.chains import entities
from verbmotif.motifs.counting.filters import verb_name
from verbmotif.motifs.search.concordance import concordances
from verbmotif.motifs.settings import CountSettings
from verbmotif.report.document_picture import Picture

STORIES = with_predictions(random_stories(3, 10))


def slow_sketch(verb, settings):
    counts, ports = Counter(), Counter()
    for document in STORIES:
        (concordance,) = concordances([document], settings)
        names = [None if v.lemma in settings.skip_verbs else verb_name(v, settings) for v in document.verbs]
        for name, own in zip(names, document.verbs, strict=True):
            ports.update((name, role) for role in own.frame)
            if name == verb:
                counts.update({("", "verb", verb, ""), ("", "frame", own.frame, "")})
                counts.update({(port.gram_fct, "role", port.gram_fct, "") for port in own.ports})
                counts.update({(port.gram_fct, "filler", port.lemma, "") for port in own.ports})
        for (a, b), links in concordance.links.items():
            for early, late in set(map(concordance.roles, links)) if names[a] and names[b] else ():
                counts.update([(early, "after", names[b], late)] * (names[a] == verb))
                counts.update([(late, "before", names[a], early)] * (names[b] == verb))
    return counts, ports


@pytest.mark.slow_on_neo4j
def test_a_sketch_counts_what_python_counts(graph):
    put(graph, STORIES)
    for verb, given in (
        ("e.g.S", {}),
        ("give up", {"particles": True, "relation": "entity", "window": 3, "skip_verbs": ["see"]}),
        ("see", {"chains": "predicted", "min_probability": 0.3, "skip_participants": True}),
    ):
        counts, ports = slow_sketch(verb, CountSettings(**given))
        found = verb_sketch(graph, verb, limit=None, **given)
        assert {tuple(row[:4]): row[4] for row in found.itertuples(index=False)} == counts
        events = found.dropna(subset="log_dice")
        assert len(events)
        for role, _, other, other_role, count, dice, _ in events.itertuples(index=False):
            assert dice == pytest.approx(
                14 + math.log2(2 * count / (ports[verb, role] + ports[other, other_role]))
            )
    for row in found.query("part in ('frame', 'filler')").groupby("part").head(2).to_dict("records"):
        assert len(find_verb(graph, row["search"], **given)) == row["count"]


def test_a_use_marks_the_ports_of_the_type_that_is_asked_for(embedded):
    put(embedded, [replace(story("a", "rain", "arrest S:company D:man"), text="")])
    (row,) = find_verb(embedded, "arrest.*(person)", tokens=True).to_dict("records")
    assert row["marked"] == "*arrest* company [man]1"
    assert {token["sentence"] for token in row["tokens"]} == {None}


def test_the_uses_of_one_verb(graph):
    crime = story("b", "rain", "arrest S:police D:thief", "arrest D:man", "arrest S:thief", genre="news")
    trip = story("c", "go S:she P:Rome P:Oslo", port_set="extended")
    trip.verbs[0].ports[1].preposition, trip.verbs[0].ports[2].preposition = "to", "from"
    put(graph, [crime, replace(crime, doc_id="a", text="", genre="")])
    put(graph, [trip], "trips")
    found = find_verb(graph, "arrest.D=thief|woman", context=1)
    assert found["marked"].tolist() == [
        "*arrest* police [thief]1",
        "rain *arrest* police [thief]1 arrest man",
    ]
    assert find_verb(graph, "*[]; genre=news")["text"].tolist() == ["rain"]
    counts = find_verb(graph, "arrest", count_by=["genre"])
    assert counts.to_numpy().tolist() == [["genre", "", 3, 1], ["genre", "news", 3, 1]]
    pasted = query(graph, found.attrs["cypher"], {"lemmas_a": ["arrest"], "words": ["thief"]}, sandbox=True)
    assert sorted(pasted["document"]) == ["a", "b"]
    (search,) = verb_sketch(graph, "go", "trips").query("item == 'to'")["search"]
    assert find_verb(graph, search, "trips")["marked"].tolist() == ["*go* she [Rome]1 Oslo"]
    with pytest.raises(VerbmotifError, match="a single verb"):
        find_verb(graph, "arrest < *")


def test_passages_add_up_to_the_document(graph):
    document = max(STORIES, key=lambda each: len(each.ports))
    document = replace(document, text=document.text + "\nthe end")
    put(graph, [document])
    starts = range(0, len(document.verbs), 12)
    passages = [
        read_passage(graph, document.doc_id, start=at, limit=12, min_probability=0.3) for at in starts
    ]
    lines = [" ".join(token["text"] for token in line) for passage in passages for line in passage.lines]
    assert "\n".join(lines) == document.text
    rows = [row for passage in passages for row in passage.mentions.to_dict("records")]
    assert [row["word"] for row in rows] == [port.tok for port in document.ports]
    picture = Picture(document, range(len(document.verbs)), CountSettings(min_probability=0.3))
    for layer, edges in ("gold", document.edges), ("predicted", picture.predicted):
        own = entities(len(rows), edges)
        assert [row[layer] for row in rows] == [first if own.count(first) > 1 else None for first in own]
    verdicts = {edge.source: verdict for edge, verdict in reversed(picture.judged)}
    assert [row["verdict"] for row in rows] == [verdicts.get(port, "") for port in range(len(rows))]
    port, own = document.predicted[-1].source, entities(len(rows), document.predicted)
    events = read_passage(graph, document.doc_id, limit=1, entity=port, chains="predicted").events
    assert events["port"].tolist() == [other for other, first in enumerate(own) if first == own[port]]


def test_a_long_text_without_sentences_is_cut_around_the_passage(embedded):
    document = story("long", *["go S:he#1"] * 500)
    for idx, verb in enumerate(document.verbs):
        verb.sent_idx, verb.tok_idx, verb.ports[0].tok_idx = 0, 2 * idx, 2 * idx + 1
    put(embedded, [replace(document, text=document.text.replace("\n", " ")), story("none", annotated=False)])
    passage = read_passage(embedded, "long", start=200, limit=10)
    (line,) = passage.lines
    assert line[0] == line[-1] == {"text": "…"} and len(line) < 200
    assert set(passage.shown) < {token.get("verb") for token in line}
    assert passage.entities[["name", "events"]].to_numpy().tolist() == [["he", 500]]
    assert read_passage(embedded, "none").layers == ()
    assert list_documents(embedded, containing="ONG")["document"].tolist() == ["long"]
    for mistake in {"start": 500}, {"entity": 500}, {"chains": "predicted"}:
        with pytest.raises(VerbmotifError, match=next(iter(mistake))):
            read_passage(embedded, "long", **mistake)


def test_a_persons_gender_goes_by_all_their_events(embedded):
    lives = [("he", 3), ("she", 2), ("she", 2)]
    clauses = [["come S:Ann_Lee#1", *[f"sing S:{pronoun}#1"] * count] for pronoun, count in lives]
    put(embedded, [with_names(story(f"d{number}", *own)) for number, own in enumerate(clauses)])
    assert list_people(embedded)[["name", "gender"]].to_numpy().tolist() == [["Ann Lee", "female"]]


def test_a_least_probability_of_zero_overrides_the_remembered_one(tmp_path):
    (document,) = with_predictions([story("a", *["see S:he#1"] * 30)], annotated=False, edges=[])
    batch_motifs(
        write_files([document], tmp_path / "in"), out := tmp_path / "out", min_probability=0.8, workers=1
    )
    cut, whole = (read_passage(out, "a", min_probability=least).entities for least in (None, 0))
    assert whole["events"].sum() > cut["events"].sum()


def test_a_pronoun_takes_no_name_from_beyond_a_doubtful_edge(embedded):
    gold = with_names(story("gold", "see S:Ann_Lee#1", "go S:she#1"))
    doubtful = [replace(edge, probability=0.2) for edge in gold.edges]
    raw = with_names(
        story("raw", "hear S:Ann_Lee", "go S:she", annotated=False, resolver="test", predicted=doubtful)
    )
    put(embedded, [gold, raw])

    def names(least):
        found = find_verb(embedded, "go.S", min_probability=least, tokens=True)
        return [
            any(token.get("name") for token in tokens) for tokens in found.sort_values("document")["tokens"]
        ]

    assert (names(0), names(0.5)) == ([True, True], [True, False])
