"""The documents in which a motif is linked, by every route, and the ranking that rests on them."""

import json
from pathlib import Path

import brute_force
import pandas as pd
import pytest
from builders import put, random_stories, story, write_files

from verbmotif import VerbmotifError, batch_motifs, find_motif, merge_motifs, top_motifs, write_motifs
from verbmotif.api.graph import store_of
from verbmotif.loaders.batch_folder import BatchFolder
from verbmotif.motifs.statistics.association import key_columns
from verbmotif.motifs.table import MotifTable

RELEASED = Path(__file__).parents[2] / "compatibility" / "format1"
# In the last, one motif of two verbs and one of three come in different frames.
STORIES = [
    *random_stories(2, 12),
    story("frames", *["see S:she#1", "give S:she#1", "see S:she#1 D:it", "give S:she#1 D:it"] * 3),
]
PLANTED = [
    story("novel", *["sigh S:she#1", "weep S:she#1", "rain", "rain"] * 9),
    *(
        story(
            f"news-{n}",
            f"arrest {police} D:man#1",
            "charge D:he#1",
            "take D:he#1",
            "say S:x#2",
            "say S:x#2",
            f"end{n}",
        )
        for n, police in enumerate(["", "", "S:police"])
    ),
]


def check_documents(table, documents, **settings):
    order = MotifTable.open(table).stamp.order
    for merged in False, True:
        ranked = top_motifs(table, merge_frames=merged, min_documents=1, limit=None)
        found = ranked.set_index(key_columns(order, merged))["linked_documents"].to_dict()
        assert found == brute_force.linked_documents(documents, order, merged, **settings)
        assert (ranked["linked_documents"] < ranked["count"]).any()


@pytest.mark.parametrize("order", [2, 3])
def test_a_store_counts_linked_documents_as_brute_force_and_find_do(graph, order, tmp_path, monkeypatch):
    put(graph, STORIES)
    if order == 2:
        monkeypatch.setattr(store_of(graph), "verbs_per_read", 60)
    write_motifs(graph, table := tmp_path / "table.parquet", order=order)
    check_documents(table, STORIES)
    ranked = top_motifs(table, merge_frames=True, sort="documents", limit=None)
    assert ranked["linked_documents"].is_monotonic_decreasing
    row = ranked.query("linked_documents < count").iloc[0]
    assert find_motif(graph, row["motif"])["document"].nunique() == row["linked_documents"]


def test_extended_ports_and_filters_keep_them_exact(embedded, tmp_path):
    clauses = ["look S:she#1 P:it#2", "say S:she#1", "point P:it#2 P:her#1", "look P:it#2", "point P:it#2"]
    documents = [story(f"story-{n}", *clauses * n, port_set="extended") for n in (1, 2)]
    put(embedded, documents)
    write_motifs(embedded, tmp_path / "store.parquet", skip_verbs=["say"])
    batch_motifs(write_files(documents, tmp_path / "in"), tmp_path / "out", workers=1, skip_verbs=["say"])
    for table in "store.parquet", "out/motifs2.parquet", "out/motifs3.parquet":
        check_documents(tmp_path / table, documents, keep=lambda verb: verb.lemma != "say")


def test_batch_and_merge_count_them_too(tmp_path, monkeypatch):
    monkeypatch.setattr(BatchFolder, "verbs_per_read", 40)
    settings = {"relation": "entity", "particles": True, "window": 4}
    halves = {"a": STORIES[:6], "b": STORIES[6:]}
    for name, documents in halves.items():
        batch_motifs(write_files(documents, tmp_path / f"{name}-in"), tmp_path / name, workers=1, **settings)
    for file in "motifs2.parquet", "motifs3.parquet":
        check_documents(tmp_path / "b" / file, halves["b"], **settings)
        merge_motifs([tmp_path / name / file for name in halves], tmp_path / file)
        check_documents(tmp_path / file, STORIES, **settings)
        assert pd.read_parquet(tmp_path / file).equals(MotifTable.open(tmp_path / file).to_pandas())


def test_notable_motifs_are_the_same_from_a_store_and_a_folder(embedded, cli, tmp_path):
    put(embedded, PLANTED)
    batch_motifs(write_files(PLANTED, tmp_path / "in"), folder := tmp_path / "out", workers=1)

    def motifs(**options):
        return set(top_motifs(folder, **options)["motif"])

    notable, every = top_motifs(embedded, notable=True), top_motifs(folder, merge_frames=True)
    assert notable.equals(top_motifs(folder, notable=True))
    assert notable[["motif", "linked_documents"]].to_numpy().tolist() == [["arrest.D < charge.D", 3]]
    assert notable[every.columns].equals(every[every["motif"] == notable["motif"][0]].reset_index(drop=True))
    assert "linked_documents" not in every
    assert motifs(notable=True, verbs=["take"]) == {"charge.D < take.D"}
    assert motifs(notable=True, min_documents=1) == {
        "arrest.D < charge.D",
        "sigh.S < weep.S",
        "weep.S < sigh.S",
    }
    assert motifs(min_documents=3) == {"charge[D].D < take[D].D", "say[S].S < say[S].S"}
    assert motifs(notable=True, order=3, verbs=["take"]) == {"arrest, charge, take: b.D>a.D c.D>b.D"}

    top = "motifs", "top", "--table", folder, "--notable"
    assert [row["motif"] for row in json.loads(cli(*top, "--format", "json").stdout)] == [
        "arrest.D < charge.D"
    ]
    assert "lower --min-documents" in cli(*top, "--min-documents", 4).stderr
    for wrong in 0, 2.5, "3":
        with pytest.raises(VerbmotifError, match="min_documents is"):
            top_motifs(folder, min_documents=wrong)

    merge_motifs([folder / "motifs2.parquet"], cut := tmp_path / "cut.parquet", min_count=3)
    assert set(top_motifs(cut, sort="count", min_documents=2)["motif"]) == motifs(min_documents=3)
    with pytest.raises(VerbmotifError, match="notable=True needs the counts of all motifs"):
        top_motifs(cut, notable=True)


def test_a_released_table_says_what_it_lacks_and_passes_that_on(embedded, tmp_path, caplog):
    old = RELEASED / "motifs2.parquet"
    put(embedded, PLANTED)
    write_motifs(embedded, new := tmp_path / "new.parquet", particles=False, merge_negated=True)
    merge_motifs([new, old], both := tmp_path / "both.parquet")
    assert "neither will the sum" in caplog.text
    for table in old, both:
        assert len(top_motifs(table, merge_frames=True))
        with pytest.raises(VerbmotifError, match=r"in how many documents a motif is linked.*count again"):
            top_motifs(table, notable=True)
    assert len(top_motifs(RELEASED / "motifs3.parquet", min_documents=1))
