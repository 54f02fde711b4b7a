"""`compare` and `trend` count what the other commands find."""

import json
from dataclasses import replace

import pandas as pd
import pytest
from builders import lives, put, story, with_names, write_files

import verbmotif

WOMEN, MEN = ["gender=female", "main=true"], ["gender=male", "main=true"]
GROUPS = "--first gender=female --first main=true --second gender=male --second main=true"


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """A batch folder in which one man's life has 200 sneezes."""
    top = tmp_path_factory.mktemp("lives")
    long = with_names(story("long", "bear D:Al_Day#1", *["sneeze S:he#1"] * 200, extra={"year": 1900}))
    for verb in long.verbs:
        verb.modality = "actual"
    documents = [*lives(count=60), long]
    for document in documents[1:8]:
        document.verbs[1].lemma = "sneeze"
    for document in documents:
        document.extra |= {"born": f"1 March {document.extra['year']}"}
    verbmotif.batch_motifs(write_files(documents, top / "in"), top / "out", workers=1)
    return top / "out"


def test_events_are_those_of_the_events_table(folder, cli):
    rows = json.loads(cli("compare", *GROUPS.split(), "--db", folder, "--format", "json").stdout)
    found, events = (
        pd.DataFrame(rows).set_index("item"),
        verbmotif.events(folder, modality=["actual"]).query("main"),
    )
    events["item"] = events["verb"] + "." + events["role"]
    for side, gender in ("first", "female"), ("second", "male"):
        own = events[events["gender"] == gender].groupby("item")["document"]
        assert found[f"{side}_count"][lambda count: count > 0].to_dict() == own.size().to_dict()
        assert found[f"{side}_documents"][lambda count: count > 0].to_dict() == own.nunique().to_dict()
        assert found[f"{side}_rate"].sum() == pytest.approx(1000)
    marry, sneeze = found.loc["marry.S"], found.loc["sneeze.S"]
    assert marry["ratio"] == pytest.approx(marry["first_rate"] / marry["second_rate"])
    assert (
        found.index[0] == "marry.S"
        and marry["q"] < 0.05
        and 1 < marry["low"] < marry["ratio"] < marry["high"]
    )
    assert sneeze["ratio"] < 0.05 and sneeze["q"] > 0.2 and sneeze["high"] > 1
    everything = verbmotif.compare(folder, WOMEN, MEN, modality="any")
    assert (
        everything["first_count"].sum()
        == len(verbmotif.events(folder, where=WOMEN))
        > found["first_count"].sum()
    )


@pytest.mark.parametrize(
    "unit",
    [{}, {"unit": "motifs"}, {"unit": "motifs", "length": 3}, {"unit": "threads", "length": 2, "gaps": 1}],
    ids=str,
)
def test_each_row_leads_to_just_its_sentences(folder, unit):
    found = verbmotif.compare(folder, WOMEN, MEN, **unit)
    for row in found.iloc[[0, len(found) // 2, -1]].itertuples():
        groups = list(verbmotif.compare_sentences(folder, row.item, WOMEN, MEN)["group"])
        assert groups == ["first"] * row.first_count + ["second"] * row.second_count


@pytest.mark.slow_on_neo4j
def test_a_store_gives_what_a_folder_does(graph, tmp_path):
    put(graph, documents := lives(count=8)[::-1])
    verbmotif.batch_motifs(write_files(documents, tmp_path / "in"), tmp_path / "out", workers=1)
    for ask in (
        lambda source: verbmotif.compare(source, WOMEN, MEN, unit="motifs", within="year", step=10),
        lambda source: verbmotif.trend(source, "marry.S", "gender"),
        lambda source: verbmotif.entity_profile(source, "Max Roth").company,
    ):
        pd.testing.assert_frame_equal(ask(graph), ask(tmp_path / "out"))


def test_choosing_rows_changes_no_figure(folder):
    found = verbmotif.compare(folder, WOMEN, MEN)
    chosen = verbmotif.compare(folder, WOMEN, MEN, verbs=["write"], role="S", min_count=5)
    assert len(chosen) == 1 and chosen.equals(found[found["item"] == "write.S"].reset_index(drop=True))


def test_several_verbs_choose_the_events_of_each(folder):
    assert set(verbmotif.compare(folder, WOMEN, MEN, verbs=["win", "see"], role="S")["item"]) == {
        "win.S",
        "see.S",
    }


def test_motifs_compare_has_the_same_figures(embedded):
    put(embedded, [replace(one, genre="ab"[number % 2]) for number, one in enumerate(lives())])
    old = verbmotif.compare_motifs(
        embedded, embedded, first_genres=["a"], second_genres=["b"], merge_frames=True, limit=None
    )
    new = verbmotif.compare(embedded, "genre=a", "genre=b", unit="motifs").set_index("item").loc[old["motif"]]
    for one, other in {
        "count_first": "first_count",
        "low": "low",
        "q": "q",
        "documents": "documents",
    }.items():
        assert list(old[one]) == pytest.approx(list(new[other]))


def test_a_group_of_one_document_gives_counts_and_no_finding(folder, cli):
    result = cli(
        "compare",
        "--first",
        "document=life0",
        "--second",
        "document=life1",
        "--db",
        folder,
        "--format",
        "json",
    )
    assert "a group has only one document" in result.stderr
    assert {(row["q"], row["low"]) for row in json.loads(result.stdout)} == {(1, None)}
    assert verbmotif.trend(folder, "marry.S", "gender", where="document=life0")["low"].isna().all()


def test_a_trend_sums_the_documents_of_each_step(folder):
    found = verbmotif.trend(folder, "marry|win.S", "year", step=50, where=WOMEN)
    events = verbmotif.events(folder, where=WOMEN, modality=["actual"])
    by = (events["verb"].isin(["marry", "win"]) & (events["role"] == "S")).groupby(events["year"] // 50 * 50)
    assert (
        found[["value", "count", "total"]].to_numpy().tolist()
        == by.agg(["sum", "size"]).reset_index().to_numpy().tolist()
    )
    assert (found["low"] < found["rate"]).all() and (found["rate"] < found["high"]).all()
    assert found.equals(verbmotif.trend(folder, "marry|win.S", "born", step=50, where=WOMEN))
    motif = verbmotif.trend(folder, "marry.S < win.S", "document")
    assert list(motif["value"][:3]) == ["life0", "life1", "life2"]
    assert motif["count"].sum() == len(verbmotif.find_motif(folder, "marry.S < win.S"))


def test_plots_are_written_with_their_labels(folder, cli, tmp_path):
    cli("compare", *GROUPS.split(), "--db", folder, "--plot", "ratios.svg")
    cli("trend", "marry.S", "--by", "gender", "--db", folder, "--plot", "trend.svg")
    cli("trend", "marry.S", "--by", "year", "--db", folder, "--plot", "trend.png")
    assert (
        "marry.S" in (tmp_path / "ratios.svg").read_text()
        and "female" in (tmp_path / "trend.svg").read_text()
    )
    assert (tmp_path / "trend.png").read_bytes().startswith(b"\x89PNG")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("compare --first main=true --second main=true", "choose the same"),
        ("compare --first entity_type=animal --second main=true", "the first group has no events"),
        (f"compare {GROUPS} --within author", "has no column 'author'"),
        (f"compare {GROUPS} --within gender", "a column of entities"),
        ("compare --first year<1950 --second year>=1950 --within year", "no value of 'year' has both groups"),
        (f"compare {GROUPS} --step 10", "name that column"),
        (f"compare {GROUPS} --plot ratios.txt", "ends in .png"),
        (f"compare {GROUPS} --unit motifs --length 4", "give --unit threads"),
        ("trend marry.S --by name", "--by takes"),
        ("trend marry.S --by document --step 5", "has neither"),
        ("trend marry.S --by genre", "no document with a value of 'genre'"),
    ],
)
def test_what_cannot_be_answered_is_refused(folder, cli, arguments, message):
    assert message in cli(*arguments.split(), "--db", folder, status=1).stderr


def test_groups_that_overlap_are_warned_of(folder, cli):
    def warns(first, second):
        return "in both groups" in cli("compare", "--first", first, "--second", second, "--db", folder).stderr

    assert warns("main=true", "gender=male") and warns("year<1950", "year>1940")
    assert not warns("gender=female", "gender=male")


def test_a_comparison_without_a_finding_says_so(folder, cli, tmp_path):
    years = "--first", "year<1990", "--second", "year>=1990", "--verb", "write"
    assert "no difference is clear" in cli("compare", *years, "--db", folder, "--plot", "none.svg").stderr
    assert "no difference is clear" in (tmp_path / "none.svg").read_text()
    assert "no difference" not in cli("compare", *GROUPS.split(), "--db", folder).stderr


def test_the_sentences_of_an_item_with_its_own_modality(folder):
    wished = verbmotif.events(folder, where=WOMEN, modality=["wished"]).query(
        "verb == 'marry' and role == 'S'"
    )
    found = verbmotif.compare_sentences(folder, "marry{wished}.S", WOMEN, MEN)
    assert (found["group"] == "first").sum() == len(wished) > 0


def test_a_profile_follows_a_remembered_modality_and_no_other_filter(tmp_path):
    texts, typical = write_files(lives(count=4), tmp_path / "in"), []
    for name, settings in {"all": {}, "some": {"skip_verbs": ["see"], "modality": ["wished"]}}.items():
        verbmotif.batch_motifs(texts, tmp_path / name, workers=1, **settings)
        asked = {} if settings else {"modality": ["wished"]}
        typical.append(verbmotif.entity_profile(tmp_path / name, "Ann Leeaa", **asked).typical)
    assert len(typical[0]) and typical[0].equals(typical[1])
