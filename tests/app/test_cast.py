"""The entities table, profiles, and the cast list that corrects them."""

import hashlib
import json
import re
from dataclasses import replace
from importlib.metadata import version
from importlib.resources import files
from pathlib import Path

import pandas as pd
import pytest
import yaml
from builders import story, with_names, write_files
from lives import TEXTS, stored, write_texts

import verbmotif
from verbmotif.learning.recipes import SHIPPED

ROOT = Path(__file__).parents[2]
CHAPTERS = {
    "ch1": ["see S:Ann_Lee#1 D:Tom#2", "go S:she#1", "call S:maid#3", "wait S:he#2", "sit S:maid#3 D:1.50"],
    "ch2": ["run S:Ann#1", "meet S:she#1 D:Tom", "sing S:Nan#2", "smile S:she#2", "ring S:she"],
    "ch10": ["write S:Ann#1 D:=letter", "marry S:she#1 D:Max_Roth", "weep S:she"],
    "01": ["wake S:Ann#1", "rise S:she#1", "greet S:Max_Roth"],
}


def write_chapters(chapters=CHAPTERS):
    documents = [with_names(story(name, *clauses)) for name, clauses in chapters.items()]
    predicted = [
        replace(
            one,
            annotated=False,
            resolver="input",
            edges=[],
            predicted=[replace(e, probability=0.6) for e in one.edges],
        )
        for one in documents
    ]
    write_files(predicted, Path("in"))


@pytest.fixture
def run(cli, monkeypatch, short_reports):
    monkeypatch.setattr("verbmotif.support.workers.worker_count", lambda _: 1)
    write_chapters()

    def run(*options, status=0):
        return cli("run", "in", "--out", "out", *options, status=status)

    run()
    return run


def cast_list(cli):
    cli("entities", "--out", "cast.csv")
    return pd.read_csv("cast.csv", dtype=str, keep_default_na=False).set_index("entity", drop=False)


def edited(cli, **edits):
    """With cells by "chapter_port"."""
    cast = cast_list(cli)
    for entity, cells in edits.items():
        cast.loc[entity.replace("_", "#").lstrip("n"), list(cells)] = list(cells.values())
    cast.to_csv("cast.csv", index=False)
    return cast


def profile(name):
    return verbmotif.entity_profile("out", name)


def test_only_full_names_join_documents(run, cli):
    persons = cast_list(cli).groupby("person")["name"].agg(list)
    assert (
        persons["Max Roth"] == ["Max Roth"] * 2
        and [len(names) for names in persons[1:]].count(1) == len(persons) - 2
    )
    assert "'Ann' also fits 2 more" in cli("entities", "Ann").stderr
    assert "did you mean" in cli("entities", "Anne Lee", status=1).stderr


def test_a_few_edits_give_one_profile(run, cli):
    edited(cli, ch2_0={"document": "*", "name": "Ann Lee"}, ch2_3={"person": "ch2#0"}, ch1_3={"gender": "F"})
    assert "4 changed" in run("--cast", "cast.csv").stdout
    ann = profile("nan")
    assert (ann.name, ann.person, ann.gender, set(ann.aliases)) == (
        "Ann Lee",
        "Ann Lee",
        "female",
        {"Ann", "Nan"},
    )
    assert list(ann.events["verb"]) == [
        "wake",
        "rise",
        "see",
        "go",
        "run",
        "meet",
        "sing",
        "smile",
        "write",
        "marry",
    ]
    assert list(ann.company["name"]) == ["Max Roth", "Tom", "Tom"]
    assert list(verbmotif.entities("out", where=["name=maid", "gender=female"])["entity"]) == ["ch1#3"]
    # Two rows of one document are one chain, and none crosses documents.
    assert (
        len(verbmotif.find_motif("out", "meet.S < sing.S")) == 1
        and verbmotif.find_motif("out", "go < run").empty
    )
    assert "Ann Lee: female, person, 10 events in 4 documents" in cli("entities", "Ann Lee").stdout
    assert json.loads(cli("entities", "Ann Lee", "--format", "json").stdout)["typical"][0]["count"] == 1


@pytest.mark.slow
def test_corrections_last_through_reruns_new_lists_and_edits_of_the_texts(run, cli):
    edited(
        cli,
        ch2_5={"name": "Eve"},
        ch2_3={"person": "ch10#0"},
        ch2_0={"person": "ch10#0"},
        ch1_1={"main": "yes"},
    )
    run("--cast", "cast.csv")
    assert "4 unchanged" in run().stdout
    written_again = cast_list(cli)
    run()
    assert cast_list(cli).equals(written_again)
    before = stored("verbmotif.db")
    write_chapters(CHAPTERS | {"ch2": ["knock S:she", *CHAPTERS["ch2"]]})
    assert "warning" not in run().stderr
    assert list(profile("Eve").events["verb"]) == ["ring"]
    assert list(profile("Nan").events["verb"]) == ["run", "meet", "sing", "smile", "write", "marry"]
    assert list(verbmotif.entities("out", where=["main=true", "document=ch1"])["name"]) == ["Tom"]
    write_chapters()
    run()
    assert stored("verbmotif.db") == before
    run("--replace")
    assert "Eve" not in set(cast_list(cli)["name"])


def test_writing_over_the_list_keeps_what_the_new_table_lacks(run, cli):
    edited(cli, ch2_0={"document": "*", "name": "Ann Ross"}, ch10_3={"entity_type": "place"})
    run("--cast", "cast.csv")
    cli("entities", "--where", "entity_type=person", "--out", "cast.csv")
    write_chapters(CHAPTERS | {"ch11": ["die S:Ann"]})
    assert "warning" not in run().stderr
    assert list(profile("Ann Ross").events["verb"])[-1] == "die"
    assert list(verbmotif.entities("out", where=["entity_type=place"])["name"]) == ["Max Roth"]
    # A second name takes the place of the first as the person's id, too.
    pd.read_csv("cast.csv", dtype=str).replace({"name": {"Ann Ross": "Ann Lee"}}).to_csv(
        "cast.csv", index=False
    )
    run()
    assert profile("Ann Lee").entities["document"].nunique() == 5
    assert "did you mean Ann Lee" in cli("entities", "--where", "name=Ann", status=1).stderr


def test_ids_that_look_like_one_number_stay_apart(run, cli):
    write_chapters({"1.1": CHAPTERS["01"], "1.10": CHAPTERS["01"][1:]})
    Path("years.csv").write_text("file,year\n1.1,1850\n1.10,1900\n")
    run("--metadata", "years.csv")
    assert list(verbmotif.list_documents("out").query("year > 0")["year"]) == [1850, 1900]
    cast_list(cli).query("entity == '1.10#1'").assign(document="1.1", name="Max Hull").to_csv(
        "cast.csv", index=False
    )
    run("--cast", "cast.csv")
    assert list(profile("Max Hull").entities["document"]) == ["1.10"]


def test_a_row_that_fits_nothing_is_named(run, cli):
    cast = edited(cli, ch2_5={"name": "Eve"}, ch10_3={"name": "Rex"})
    write_chapters(CHAPTERS | {"ch2": [*CHAPTERS["ch2"][:-1], "knock S:she"]})
    line = list(cast.index).index("ch2#5") + 2
    assert re.findall("warning: (.*)", run("--cast", "cast.csv").stderr) == [
        f"cast.csv:{line}: this row changes nothing: no entity in 'ch2' is found as 'she'"
    ]
    assert "Eve" not in set(verbmotif.entities("out")["name"])


@pytest.mark.parametrize("form", ["semicolons", "workbook", "typed"])
def test_a_list_as_a_spreadsheet_saves_it(run, cli, form):
    cast = edited(cli, n01_0={"name": "Ann\xa0Lee "}).replace(
        {"01": "1", "1.50": "1,5", "True": "TRUE", "False": "FALSE"}
    )
    if form == "workbook":
        cast.to_excel(path := "cast.xlsx", index=False)
    elif form == "semicolons":
        text = cast.rename(columns=str.title).to_csv(sep=";", index=False, lineterminator="\r\n")
        Path(path := "cast.csv").write_text(f"Cast\r\n;;\r\n{text};;;\r\n", "utf-8-sig")
    else:
        Path(path := "in/cast.csv").write_text("document,found,name\n01,ann,Ann Lee\n")
    assert "1 changed" in run("--cast", path).stdout
    assert list(profile("Ann Lee").entities["document"]) == ["01", "ch1"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("name,gender\nAnn,femal\n", "cast.csv:2: gender is 'femal'"),
        ("who,gender\nAnn,f\n", "cast.csv:1: a cast list has a column 'name'"),
        ("name,person\nAnn,ch9#1\n", "cast.csv:2: person is 'ch9#1', and no row has that under"),
        ("entity,name\nch2#0,Eve\n", "cast.csv:1: the column 'found' is missing"),
        ("name,gender\nAnn,f\nAnn,m\n", "cast.csv:3: this row and line 2 give 'Ann' another gender"),
    ],
)
def test_a_bad_list_is_refused(run, text, message):
    Path("cast.csv").write_text(text)
    assert message in run("--cast", "cast.csv", status=1).stderr


def test_namesakes_can_be_told_apart_and_a_lost_list_is_missed(run, cli):
    edited(cli, ch10_3={"person": "ch10#3"})
    run("--cast", "cast.csv")
    assert verbmotif.entities("out", where=["name=Max Roth"])["person"].nunique() == 2
    Path("cast.csv").unlink()
    assert "which is gone" in run(status=1).stderr


def test_gold_chains_get_names_and_no_edges(cli, tmp_path):
    write_files([gold := with_names(story("ch2", *CHAPTERS["ch2"]))], tmp_path / "in")
    Path("cast.csv").write_text("found,name,gender\nAnn,Ann Lee,\nNan,Ann Lee,\nTom,,male\n")
    cli("motifs", "batch", "in", "--out", "out", "--cast", "cast.csv", "--workers", 1)
    assert (
        len(profile("Ann Lee").entities) == 2 and next(verbmotif.Graph("out").documents()).edges == gold.edges
    )
    assert list(verbmotif.events("out", where=["gender=male"])["name"]) == ["Tom"]


def test_raw_text_is_neither_parsed_nor_resolved_again(cli, tmp_path, parser, monkeypatch, short_reports):
    write_texts(tmp_path / "in", {"a": TEXTS["life-0"], "b": TEXTS["life-2"]})
    cli("run", "in", "--out", "out", "--workers", 1)
    cast = cast_list(cli).replace({"name": {"Mary Lane": "Mary Price"}})
    cast.to_csv("cast.csv", index=False)
    for step in "loaders.pipeline.steps.parse_passage", "api.learning.models.resolve_documents":
        monkeypatch.setattr(f"verbmotif.{step}", None)
    assert "1 changed" in cli("run", "in", "--out", "out", "--workers", 1, "--cast", "cast.csv").stdout
    assert "Mary Lane" in profile("Mary Price").aliases
    monkeypatch.undo()
    with verbmotif.Graph(tmp_path / "verbmotif.db") as graph:
        assert graph.load(tmp_path / "in", "texts", workers=1).unchanged == 2


def test_provenance_has_what_a_methods_section_needs(cli, tmp_path, parser):
    write_texts(tmp_path / "in", texts := {"a": TEXTS["life-0"], "b": TEXTS["life-2"]})
    write_texts(tmp_path / "in", {"copy": texts["a"]})
    (tmp_path / "in" / "bad.docx").write_text("no Word file")
    cli("run", "in", "--out", "out", "--workers", 1, "--window", 4, status=1)
    record = json.loads(Path("out/provenance.json").read_text())
    listed = "".join(
        f"{hashlib.sha256(text.encode()).hexdigest()}  {name}.txt\n" for name, text in texts.items()
    )
    assert record["input"]["sha256"] == hashlib.sha256(listed.encode()).hexdigest()
    assert "bad.docx" in record["failures"][0] and record["settings"]["window"] == 4
    for words in (
        "--window 4",
        "en_core_web_sm",
        "bundled model",
        "F1 0.78",
        "1 as unreadable",
        "1 as a duplicate",
    ):
        assert words in record["methods"]
    assert record["input"]["sha256"][:16] in Path("out/report.html").read_text()
    with verbmotif.Graph() as graph:
        assert (
            verbmotif.provenance(graph)["methods"]
            == verbmotif.provenance("out")["methods"]
            == record["methods"]
        )
        graph.load(story("other", "go S:x"), "texts")
        assert verbmotif.provenance(graph)["input"] is None


def test_the_recorded_accuracy_is_of_the_shipped_models_and_in_the_manual():
    recorded = json.loads((files("verbmotif.learning.resolver") / "data" / "accuracy.json").read_text())
    assert {key: model["name"] for key, model in recorded.items()} == {
        verbmotif.Model.load(n).fingerprint: n for n in SHIPPED
    }
    figures = {model["name"]: model["accuracy"] for model in recorded.values()}
    for figure in "named_f1", "gender", "b3_f1", "right":
        assert (
            "| {:.3f} | {:.3f} |\n".format(*(figures[name][figure] for name in SHIPPED))
            in (ROOT / "docs" / "figures.md").read_text()
        )


def test_the_citation_is_of_this_release():
    citation = yaml.safe_load((ROOT / "CITATION.cff").read_text())
    assert citation["version"] == version("verbmotif") and citation["authors"]
