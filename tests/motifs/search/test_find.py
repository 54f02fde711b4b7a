"""`motifs find` returns exactly what the tables count."""

import csv
import json
import re
from collections import Counter
from dataclasses import replace
from pathlib import Path

import pandas as pd
import pytest
from brute_force import motifs3
from builders import put, random_stories, story

from verbmotif.api.graph import store_of
from verbmotif.api.motifs import occurrences
from verbmotif.api.motifs.counting import write_motifs
from verbmotif.api.motifs.exploring import top_motifs
from verbmotif.api.motifs.occurrences import Search, count_occurrences, find_motif, motif_cypher
from verbmotif.motifs.columns import link_columns
from verbmotif.motifs.search.notation import parse_pattern, write_verb

SIGNATURES = ["lemma_a", "frame_a", "lemma_b", "frame_b"]
TRIPLES = ["shape", *SIGNATURES, "lemma_c", "frame_c", "links"]
CRIME = ("arrest S:police#p D:thief#t", "rain", "charge S:they#p D:him#t", "flee S:he#t D:town")


def stories():
    documents = random_stories(3, 16)
    for document in documents:
        document.predicted, document.resolver = document.edges[::2], "a model"
    return [*documents, story("raw", *CRIME, annotated=False, genre="news")]


def places(graph, motif, genres=(), **settings):
    return (
        Search(graph, parse_pattern(motif), None, genres, settings)
        .places.all()
        .filter(regex="^(doc|idx|port)")
    )


def keyed(frame, columns, count=None):
    keys = frame[columns].itertuples(index=False, name=None)
    return Counter(dict(zip(keys, frame[count], strict=True))) if count else Counter(keys)


@pytest.mark.parametrize(
    "settings",
    [
        {},
        {"relation": "entity", "window": 3, "skip_participants": True},
        {"chains": "predicted", "particles": True, "window": 9, "genres": ["news"]},
    ],
    ids=["default", "entity", "predicted"],
)
def test_occurrences_add_up_to_the_tables(embedded, tmp_path, settings):
    put(embedded, stories())
    for order in (2, 3):
        write_motifs(embedded, tmp_path / f"motifs{order}.parquet", order=order, **settings)
    pairs, triples = (pd.read_parquet(tmp_path / f"motifs{order}.parquet") for order in (2, 3))

    found = find_motif(embedded, "*, *", **settings)
    assert keyed(found, SIGNATURES) == keyed(pairs, SIGNATURES, "occurrences")
    assert keyed(found[found["links"] != ""], SIGNATURES) == keyed(pairs, SIGNATURES, "linked")
    for column in link_columns("core"):
        linked = found[found["links"].str.contains(f"b.{column[-1]}>a.{column[-2]}")]
        assert keyed(linked, SIGNATURES) == keyed(pairs, SIGNATURES, column)
    assert keyed(find_motif(embedded, "*, *, *", **settings), TRIPLES) == keyed(
        triples, TRIPLES, "occurrences"
    )

    for row in pairs.sample(3, random_state=0).itertuples():
        a, b = write_verb(row.lemma_a, row.frame_a), write_verb(row.lemma_b, row.frame_b)
        found = places(embedded, f"{a}, {b}", **settings)
        assert (len(found), found["document"].nunique()) == (row.occurrences, row.documents)
    for order, merged in ((2, False), (2, True), (3, False), (3, True)):
        ranked = top_motifs(tmp_path, order=order, merge_frames=merged, sort="count", limit=None)
        tested = ranked.groupby("shape").head(1) if order == 3 else ranked[:: len(ranked) // 3]
        for row in tested.to_dict("records"):
            assert len(places(embedded, row["motif"], **settings)) == row["count"], row["motif"]


def test_wildcards_select_from_the_table(embedded):
    put(embedded, stories())
    table = pd.DataFrame(motifs3(stories()[:-1]), columns=[*TRIPLES, "occurrences", "documents"])
    for motif, rows in {
        "*, *, *: triangle": "shape == 'triangle'",
        "give|Give, *[SD], see": "lemma_a in ['give', 'Give'] and frame_b == 'SD' and lemma_c == 'see'",
        "*.D < *.S < *": "links.str.contains('b.S>a.D') and links.str.contains('c..>b.S')",
        "see, * < *.D: fan_out": "lemma_a == 'see' and links.str.contains('c.D>b') and shape == 'fan_out'",
        "*, *, *: c.S>a.D b.S>a.S": "links == 'b.S>a.S c.S>a.D'",
    }.items():
        assert len(places(embedded, motif)) == table.query(rows)["occurrences"].sum() > 0, motif


def test_the_shown_cypher_finds_the_same(graph):
    put(graph, stories())
    motif, settings = (
        'give|see|"e.g.S" < *.S, *',
        {"genres": ["talk"], "particles": True, "skip_participants": True},
    )
    text = motif_cypher(graph, motif, **settings)
    parameters = json.loads(re.sub(r"(\w+): ", r'"\1": ', text.splitlines()[0].removeprefix("// :param ")))
    pasted = graph.query(text, parameters)
    assert sorted(pasted.to_numpy().tolist()) == places(graph, motif, **settings).to_numpy().tolist() != []


def test_real_motifs_have_as_many_occurrences_as_counted(embedded, shared_data, expected):
    embedded.load(shared_data / "ontogum" / "dev", workers=1, arguments="basic")
    totals = expected["ontogum/dev"]
    assert len(places(embedded, "* < *")) == totals["motif2_linked"]
    found = find_motif(embedded, "*, *, *")
    assert Counter(found["shape"]) == {
        shape: totals[shape] for shape in ("chain", "fan_in", "fan_out", "triangle")
    }
    documents = list(embedded.documents())
    assert keyed(found, TRIPLES) == {row[:-2]: row[-2] for row in motifs3(documents)}
    texts = {document.doc_id: document.text.split("\n") for document in documents}
    for row in found.itertuples():
        assert row.text.startswith(texts[row.document][row.sentence_a])


def test_rows_do_not_depend_on_the_size_of_parts(embedded, monkeypatch):
    put(embedded, stories()[::-1])
    whole = find_motif(embedded, "give < *")
    monkeypatch.setattr(occurrences, "_ROWS_PER_PART", 7)
    store_of(embedded).verbs_per_read = store_of(embedded).verbs_per_write = 60
    pd.testing.assert_frame_equal(find_motif(embedded, "give < *"), whole)
    pd.testing.assert_frame_equal(find_motif(embedded, "give < *", limit=9), whole[:9])
    assert list(find_motif(embedded, "unknown < *")) == list(whole)


def test_pages_samples_and_counts_come_from_the_same_rows(embedded, cli):
    put(embedded, stories()[::-1])
    whole = find_motif(embedded, "give < *")
    page = find_motif(embedded, "give < *", offset=4, limit=5)
    pd.testing.assert_frame_equal(page, whole[4:9].reset_index(drop=True))
    drawn = [find_motif(embedded, "give < *", sample=8, seed=seed) for seed in (1, 2)]
    assert len(drawn[0]) == len(drawn[0].merge(whole)) == 8 and not drawn[0].equals(drawn[1])
    page = find_motif(embedded, "give < *", sample=8, seed=1, offset=6, limit=5)
    pd.testing.assert_frame_equal(page, drawn[0][6:].reset_index(drop=True))
    name = whole["document"].iloc[-1]
    assert len(find_motif(embedded, "give < *", documents=name)) == (whole["document"] == name).sum()

    counts = count_occurrences(embedded, "give < *")
    columns = {"verb_a": "lemma_a", "verb_b": "lemma_b", "genre": "genre", "document": "document"}
    for by, column in columns.items():
        assert counts[counts["by"] == by].set_index("value")[["occurrences", "documents"]].T.to_dict(
            "list"
        ) == {value: [len(rows), rows["document"].nunique()] for value, rows in whole.groupby(column)}
    total = f"{len(whole)} occurrences in {whole['document'].nunique()} documents"
    find = ("motifs", "find", "give < *", "--db", "embedded.db")
    assert cli(*find, "--count-by", "genre").stdout.splitlines()[-1] == total
    assert cli(*find, "--sample", 3).stdout.splitlines()[-1] == f"{total}; 3 of a random sample are shown"
    assert "has no document 'nothing'" in cli(*find, "--document", "nothing", status=1).stderr
    assert count_occurrences(embedded, "unknown < *").attrs["occurrences"] == 0


def test_tokens_name_verbs_links_and_gaps_also_for_an_unspoken_subject(embedded):
    document = story("a", "dawn", "come S:*[Tom#1", "rain", "snow", "hail", "sit S:he#1")
    document.text = document.text.replace("sit he", "sit down")
    document.verbs[5].ports[0].tok, document.verbs[5].ports[0].tok_idx = "∅", None
    put(embedded, [document])
    (row,) = find_motif(embedded, "come < sit", tokens=True, context=1).itertuples()
    assert row.marked == "dawn *come* [*[Tom]1 rain … hail *sit* down"
    assert [tuple(token.values()) for token in row.tokens] == [
        ("dawn", None, None, 0, False),
        ("come", "a", None, 1, False),
        ("*[Tom", None, 1, 1, False),
        ("rain", None, None, 2, False),
        ("…", None, None, None, True),
        ("hail", None, None, 4, False),
        ("sit", "b", 1, 5, False),
        ("down", None, None, 5, False),
    ]


@pytest.mark.slow_on_neo4j
def test_a_mistyped_verb_does_not_pass_for_a_rare_one(graph, caplog):
    document = story("crime", *CRIME)
    document.verbs[2].particle = "up"
    put(graph, [document])
    for motif, settings, found, hint in [
        ("arest < *", {}, 0, "'arest': did you mean arrest?"),
        ("arrest|chrage < flee|charge", {"particles": False}, 1, "'chrage': did you mean charge?"),
        ("charge up < *", {"particles": False}, 0, "particles=False"),
        ("charge < *", {}, 0, "as in 'charge up'"),
        ("rain < *", {}, 0, None),
    ]:
        caplog.clear()
        assert len(places(graph, motif, **settings)) == found
        assert hint in caplog.text if hint else "WARNING" not in caplog.text


def test_linked_words_are_marked_with_or_without_text(embedded, cli):
    told = story("a", *CRIME)
    told.text = told.text.replace("thief", "thief today")
    foreign = replace(told, doc_id="c", text="Some other text .\n" * 4)
    put(embedded, [told, replace(told, doc_id="b", text=""), foreign])
    assert find_motif(embedded, "arrest < charge.D < flee")["marked"].tolist() == [
        "*arrest* [police]1 [thief]2 today … *charge* [they]1 [him]2 *flee* [he]2 town",
        *["*arrest* [police]1 [thief]2 … *charge* [they]1 [him]2 … *flee* [he]2 town"] * 2,
    ]
    assert cli("motifs", "find", "charge < *", "--db", "embedded.db", "--limit", 1).stdout.splitlines() == [
        "a  charge[SD], flee[SD]: b.S>a.D",
        "  *charge* they [him]1",
        "  *flee* [he]1 town",
        "",
        "3 occurrences in 3 documents; showing the first 1, and --limit 0 shows all",
    ]


def test_a_text_without_sentence_breaks_is_not_copied_whole_for_each_occurrence(embedded):
    document = story("run-on", *["rain"] * 300, "come S:Tom#1", "sit S:he#1", *["rain"] * 300)
    document.text = document.text.replace("\n", " ")
    for place, word in enumerate(word for verb in document.verbs for word in (verb, *verb.ports)):
        word.tok_idx = place
    for verb in document.verbs:
        verb.sent_idx = 0
    put(embedded, [document])
    (marked,) = find_motif(embedded, "come < sit")["marked"]
    assert marked == f"… {'rain ' * 20}*come* [Tom]1 *sit* [he]1{' rain' * 20} …"


def test_a_motif_that_the_shell_has_split_is_pointed_out(cli):
    assert "'arrest, charge'" in cli("motifs", "find", "arrest,", "charge", status=2).stderr


@pytest.mark.slow_on_neo4j
def test_corpus_text_stays_text(graph, db, cli):
    words = ["'})", "=SUM(A1)", "\x1b]0;title\x07", "$window.lemma"]
    put(graph, [story(word, f"{word} S:{word}#1", f"{word} S:{word}#1") for word in words])
    write_motifs(graph, "motifs.parquet")
    top, find = ("motifs", "top", "--table", "motifs.parquet"), ("motifs", "find", "* < *", "--db", db)
    printing = [top, find]
    for word, motif in top_motifs("motifs.parquet")[["lemma_a", "motif"]].to_numpy():
        one = ("motifs", "find", motif, "--db", db)
        (row,) = json.loads(cli(*one, "--format", "json").stdout)
        assert (row["lemma_a"], row["text"]) == (word, " ".join([word] * 4))
        printing += [(*one, "--show-cypher"), ("show", word, "--db", db)]
    assert len(printing) == 2 + 2 * len(words)
    for command in printing:
        assert cli(*command).stdout.replace("\n", "").isprintable()
    cli(*find, "--out", "found.parquet")
    assert pd.read_parquet("found.parquet")["text"].tolist() == [
        " ".join([word] * 4) for word in sorted(words)
    ]
    for command in (find, top):
        cli(*command, "--out", "found.csv")
        _, *rows = csv.reader(Path("found.csv").read_text().splitlines())
        assert len(rows) == len(words) and not any(cell.startswith("=") for row in rows for cell in row)
