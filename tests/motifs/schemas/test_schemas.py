"""Schemas find a planted script and nothing in its shuffled events, and `motifs find` returns what they count."""

import json
import random
from dataclasses import replace

import pandas as pd
import pytest
from builders import put, story

from verbmotif import Graph, VerbmotifError, find_motif, narrative_schemas, write_motifs
from verbmotif.api.graph import store_of
from verbmotif.graph.document import BARE_LEMMAS

SCRIPT = (
    "nominate S:party#p D:Name#c",
    "campaign S:she#c",
    "elect S:voter#v D:she#c",
    "disappoint S:she#c D:they#v",
    "expel S:it#p D:she#c",
    "resign S:she#c",
)
VERBS = [clause.split()[0] for clause in SCRIPT]
ROLES = {
    frozenset(
        ["nominate.D", "campaign.S", "elect.D", "disappoint.S", "expel.D", "resign.S"]
    ): "PERSON (30), Vote0 (1), Vote1 (1), Vote10 (1), Vote11 (1)",
    frozenset(["nominate.S", "expel.S"]): "ORGANIZATION (30), party (30)",
    frozenset(["elect.S", "disappoint.D"]): "voter (30)",
}
TRADE = ("buy S:farmer#f D:field#x", "have S:he#f D:it#x", "sell S:he#f D:it#x")


def tagged(name, *clauses, **fields):
    document = story(name, *clauses, **fields)
    for port in document.ports:
        port.pos = "PRP" if port.tok in ("he", "she", "it", "they", "I") else "NN"
        if port.tok == "Name":
            port.tok = port.lemma = name.title()
            port.pos = "NNP"
    return document


def elections():
    """The script amid other verbs, which take the same entities at random. One of them may interrupt it."""
    rng, documents = random.Random(1), []

    def noise(count):
        return [
            f"verb{rng.randrange(40)} S:they#{rng.choice('cxy')} D:it#{rng.choice('xyz')}"
            for _ in range(count)
        ]

    for number in range(30):
        cut = rng.randrange(6)
        clauses = [*noise(4), *SCRIPT[:cut], *noise(1), *SCRIPT[cut:], *noise(4)]
        documents.append(tagged(f"vote{number}", *clauses, genre="news"))
    return documents


def corpus():
    """With a second script, a hero who goes through it often, and a pair that one document repeats."""
    trades = [tagged(f"trade{number}", *TRADE) for number in range(8)]
    hero = tagged("hero", *[clause.replace("farmer", "baron") for clause in TRADE * 20])
    return [*elections(), *trades, hero, tagged("refrain", *["huff S:wolf#w", "puff S:he#w"] * 20)]


def roles(found):
    return {frozenset(rows["slot"]): rows["fillers"].iloc[0] for _, rows in found.groupby(["schema", "role"])}


def check_support(graph, found, **settings):
    for motif, links, documents in set(found[["motif", "links", "documents"]].itertuples(index=False)):
        shown = find_motif(graph, motif, **{"relation": "entity"} | settings)
        assert (len(shown), shown["document"].nunique()) == (links, documents), motif


@pytest.fixture(scope="module")
def planted(tmp_path_factory):
    path = tmp_path_factory.mktemp("schemas") / "planted.db"
    with Graph(path) as graph:
        put(graph, corpus())
    return path


@pytest.fixture(scope="module")
def strongest(planted):
    with Graph(planted) as graph:
        return narrative_schemas(graph)


def test_a_planted_script_is_found_with_its_roles_order_and_fillers(strongest):
    first = strongest[strongest["schema"] == 1]
    assert roles(first) == ROLES
    assert first.drop_duplicates("step")["lemma"].tolist() == VERBS
    assert first.loc[first["slot"] == "resign.S", "role"].item() == 1
    assert strongest["score"].is_monotonic_decreasing
    assert not strongest.duplicated(["schema", "role", "lemma"]).any()
    assert not strongest.duplicated(["schema", "slot"]).any()


def test_light_verbs_and_single_documents_do_not_count(planted, strongest):
    assert roles(strongest[strongest["schema"] == 2]) == {
        frozenset(["buy.S", "sell.S"]): "PERSON (9), farmer (8)",
        frozenset(["buy.D", "sell.D"]): "field (9)",
    }
    assert not {"have", "huff"} & set(strongest["lemma"])
    with Graph(planted) as graph:
        assert narrative_schemas(graph, verb="have")["lemma"].unique().tolist() == ["buy", "have", "sell"]


def test_find_shows_what_a_row_counts(planted, strongest):
    assert (strongest["links"] > strongest["documents"]).any()
    with Graph(planted) as graph:
        check_support(graph, strongest[strongest["schema"] <= 2])


def test_shuffled_events_have_no_script(embedded, strongest):
    documents = elections()
    verbs = [verb for document in documents for verb in document.verbs]
    lemmas = [verb.lemma for verb in verbs]
    random.Random(0).shuffle(lemmas)
    for verb, lemma in zip(verbs, lemmas, strict=True):
        verb.lemma = lemma
    put(embedded, documents)
    found = narrative_schemas(embedded, limit=None)
    assert all(len(role & script) < 3 for role in roles(found) for script in ROLES)
    assert (found["score"] < strongest["score"].max() / 10).all()


@pytest.mark.slow_on_neo4j
def test_neither_the_engine_nor_the_ranges_nor_the_order_of_loading_matter(graph, strongest, monkeypatch):
    put(graph, corpus()[::-1])
    monkeypatch.setattr(store_of(graph), "verbs_per_read", 300)
    pd.testing.assert_frame_equal(narrative_schemas(graph), strongest)


@pytest.mark.slow_on_neo4j
def test_settings_reach_the_ties_and_the_fillers(graph):
    """Predicted chains, P ports and particles. A doubtful edge would make a tenant of each "he"."""
    documents = []
    for number in range(12):
        clauses = ["own S:tenant#f", "move S:he#f P:farm#x", "profit S:he#f P:it#x"]
        document = tagged(f"move{number}", *clauses, port_set="extended", genre="news" if number else "talk")
        document.verbs[1].particle, document.verbs[2].negated = "in", number == 1
        edges = [replace(edge, probability=0.2 if edge.target == 0 else 0.9) for edge in document.edges]
        documents.append(replace(document, edges=[], predicted=edges, annotated=False, resolver="test"))
    put(graph, documents)
    settings = {"min_probability": 0.5, "particles": True, "negated": False, "genres": ["news"]}
    found = narrative_schemas(graph, **settings)
    assert roles(found) == {
        frozenset(["move in.S", "profit.S"]): "PERSON (10)",
        frozenset(["move in.P", "profit.P"]): "farm (10)",
    }
    assert found.attrs["chains"] == "predicted chains without edges below probability 0.5"
    check_support(graph, found, **settings)
    assert roles(
        narrative_schemas(graph, entity_types=["person"], window=1, skip_verbs=["own"], **BARE_LEMMAS)
    ) == {frozenset(["move.S", "profit.S"]): "PERSON (12), tenant (12)"}


def test_a_table_gives_the_same_without_fillers(planted, strongest, tmp_path):
    with Graph(planted) as graph:
        write_motifs(graph, tmp_path / "entity.parquet", relation="entity")
        write_motifs(graph, tmp_path / "coref.parquet")
    found = narrative_schemas(tmp_path / "entity.parquet")
    pd.testing.assert_frame_equal(found, strongest.assign(fillers="").astype(strongest.dtypes))
    assert narrative_schemas(tmp_path / "entity.parquet", limit=1)["schema"].unique().tolist() == [1]
    around = narrative_schemas(tmp_path / "entity.parquet", verb="resign", size=3)
    assert around["lemma"].nunique() == 3 and "resign.S" in set(around["slot"])
    with pytest.raises(VerbmotifError, match="count with order=2 and relation='entity'"):
        narrative_schemas(tmp_path / "coref.parquet")


def test_the_command(cli, planted, strongest):
    command = "motifs", "schemas", "--db", planted
    lines = cli(*command, "--limit", 1).stdout.splitlines()
    assert lines[0].startswith("schema 1, score ") and lines[1].startswith("role 1: PERSON (30), ")
    assert lines[4].split() == ["step", "slot", "role", "links", "documents", "motif"] and len(lines) == 15
    assert json.loads(cli(*command, "--format", "json").stdout) == strongest.to_dict("records")
    empty = cli(*command, "--verb", "huff", "--format", "csv")
    assert empty.stdout.strip() == ",".join(strongest.columns) and "lower --min-documents" in empty.stderr
    assert "did you mean elect?" in cli(*command, "--verb", "ellect", status=1).stderr


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"size": 1}, "size is 1, but must be a number of verbs from 2 to 12"),
        ({"size": "6"}, "size is '6'"),
        ({"limit": 0}, "limit is 0"),
        ({"min_documents": 0}, "min_documents is 0"),
        ({"verb": ["elect"]}, "verbs? is .*, but must be one lemma"),
        ({"relation": "coref"}, "relation='entity'"),
        ({"genres": ["poem"]}, "poem"),
    ],
)
def test_bad_options(planted, options, message):
    with Graph(planted) as graph, pytest.raises(VerbmotifError, match=message):
        narrative_schemas(graph, **options)
