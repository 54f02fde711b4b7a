"""Extended ports and the filters, by every route."""

import random
import shlex

import brute_force
import pandas as pd
import pytest
from brute_force import rows
from builders import put, story, write_files

import verbmotif
from verbmotif.graph.conditions import Condition
from verbmotif.graph.identity import fingerprint
from verbmotif.graph.lexicon import light_verbs
from verbmotif.loaders.formats.conllu.writer import corefud_bytes
from verbmotif.motifs.search.notation import parse_pattern
from verbmotif.motifs.statistics.probability import motif_counts
from verbmotif.motifs.table import MotifTable
from verbmotif.support.errors import VerbmotifError

FILTERS = {
    "particles": True,
    "prepositions": True,
    "negated": False,
    "voice": "active",
    "skip_verbs": "say, be rich",
    "skip_light": True,
    "entity_types": ["person", "place"],
    "animacy": "animate",
    "where": "year=1991..1997",
}


def stories():
    rng, documents = random.Random(1), []
    for year in range(1990, 1999):
        clauses = []
        for _ in range(30):
            lemma = rng.choice(["go", "go", "take", "take", "take", "be", "say"])
            roles = "S" if lemma == "be" else rng.choice(["S", "SD", "SP", "P", "SDPP", "SIP"])
            words = ["she", "she", "it", "city", "place"]
            clauses.append(" ".join([lemma, *(f"{r}:{rng.choice(words)}#{rng.randrange(4)}" for r in roles)]))
        documents.append(story(f"d{year}", *clauses, port_set="extended", extra={"year": year}))
        for verb in documents[-1].verbs:
            verb.negated, verb.voice = rng.random() < 0.1, rng.choice(["active"] * 12 + ["passive", ""])
            verb.predicate = rng.choice(["ill", "rich"]) if verb.lemma == "be" else ""
            for port in verb.ports:
                port.preposition = rng.choice(["to", "from"]) if port.gram_fct == "P" else ""
    return documents


def name(verb):
    first = [port.preposition for port in verb.ports if port.gram_fct == "P"][:1]
    return " ".join(filter(None, [verb.lemma, verb.predicate, *first]))


def keep(verb):
    light = verb.lemma == "take" and any((p.gram_fct, p.tok) == ("D", "place") for p in verb.ports)
    stopped = verb.lemma == "say" or verb.predicate == "rich"
    return verb.voice == "active" and not (verb.negated or light or stopped)


def expected(order, documents, **options):
    return (
        brute_force.motifs2(documents, roles="SDIP", **options)
        if order == 2
        else brute_force.motifs3(documents, **options)
    )


def filtered(order):
    return expected(order, stories()[1:-1], name=name, keep=keep, fits=lambda port: port.tok == "she")


def test_store_and_find_equal_brute_force(graph):
    put(graph, stories())
    assert rows(verbmotif.count_motifs(graph)) == expected(2, stories())
    pairs, triples = (verbmotif.count_motifs(graph, order=order, **FILTERS) for order in (2, 3))
    assert (rows(pairs), rows(triples)) == (filtered(2), filtered(3))
    assert pairs["links_PP"].sum() and triples["shape"].nunique() == 4
    assert len(verbmotif.find_motif(graph, "*, *", **FILTERS)) == pairs["occurrences"].sum()
    found = verbmotif.find_motif(graph, "go to.P < *.S", **FILTERS)
    assert len(found) == pairs.query("lemma_a == 'go to'")["links_PS"].sum() > 0
    assert found["prepositional_a"].str.startswith("to ").all()
    found = verbmotif.find_motif(graph, "*, *, *: chain", **FILTERS)
    assert len(found) == triples.query("shape == 'chain'")["occurrences"].sum()


def test_conditions_in_the_notation(graph):
    put(graph, documents := stories())
    motif = (
        "*{not negated, active, not light, not say|be rich}.P(from, place) < *{P(to)}.*(animate); year>1990"
    )
    wanted = set()
    for document in documents[1:]:
        for edge in document.edges:
            p, q = document.ports[edge.target], document.ports[edge.source]
            a, b = document.port_verbs[edge.target], document.port_verbs[edge.source]
            to = any(port.preposition == "to" for port in document.verbs[b].ports)
            if (
                0 < b - a <= 6
                and keep(document.verbs[a])
                and to
                and (p.preposition, p.tok, q.tok) == ("from", "city", "she")
            ):
                wanted.add((document.doc_id, a, b))
    assert wanted
    assert rows(verbmotif.find_motif(graph, motif)[["document", "idx_a", "idx_b"]]) == sorted(wanted)


def test_batch_equals_brute_force_and_tables_know_their_kind(tmp_path):
    files = write_files(stories(), tmp_path / "files")
    assert sorted(verbmotif.read(files), key=lambda document: document.doc_id) == stories()
    verbmotif.batch_motifs(files, tmp_path / "out", workers=1, **FILTERS)
    for order in 2, 3:
        assert rows(pd.read_parquet(tmp_path / f"out/motifs{order}.parquet")) == filtered(order)
    assert len(verbmotif.top_motifs(tmp_path / "out", role="P", **FILTERS))
    with pytest.raises(VerbmotifError, match="counted with voice='active'"):
        verbmotif.top_motifs(tmp_path / "out" / "motifs2.parquet", voice="passive")
    core = write_files([story("c", "go S:she#1", "go S:she#1")], tmp_path / "core")
    verbmotif.batch_motifs(core, tmp_path / "counted", workers=1)
    paths = [tmp_path / folder / "motifs2.parquet" for folder in ("counted", "out")]
    with pytest.raises(VerbmotifError, match="has ports extended"):
        verbmotif.merge_motifs(paths, tmp_path / "merged.parquet")
    with pytest.raises(VerbmotifError, match="differ in `ports`"):
        verbmotif.compare_motifs(*paths)
    pair = {
        "lemma_a": "go to",
        "frame_a": "SP",
        "role_a": "P",
        "lemma_b": "take",
        "frame_b": "S",
        "role_b": "S",
    }
    row = pd.read_parquet(paths[1]).query(
        "lemma_a == 'go to' and frame_a == 'SP' and lemma_b == 'take' and frame_b == 'S'"
    )
    for tables, links in (paths[:1], 0), (paths, row["links_PS"].sum()):
        assert (
            motif_counts(list(map(MotifTable.open, tables)), pd.DataFrame([pair]))["motif_links"][0] == links
        )


def test_commands_carry_and_check_the_filters(cli, tmp_path):
    write_files(stories(), tmp_path / "files")
    cli("load", "files")
    write_files([story("c", "go S:she")], tmp_path / "core")
    assert "has core ports, and the others extended" in cli("load", "core", status=1).output
    assert "its columns: document, genre, year" in cli("motifs", "top", "--where", "yaer>1", status=1).output
    (tmp_path / "stop.txt").write_text("\ufeff# speech\r\nsay\r\n\r\nbe\r\n")
    flags = ["--not-negated", "--skip-verbs", "@stop.txt", "--where", "year > 1995"]
    cli("report", *flags, "--out", "report.html")
    assert shlex.join(["--not-negated", "--skip-verbs", "be,say"]) in (tmp_path / "report.html").read_text()
    shown = cli(
        "motifs", "significance", *flags, "--shuffles", 19, "--min-count", 1, "--limit", 0, "--format", "csv"
    ).output
    assert "].P" in shown and "say[" not in shown
    cli("motifs", "narrative", "go.P", *flags)


@pytest.mark.parametrize(
    ("condition", "cell", "holds"),
    [
        ("year>=990", 1990, True),
        ("year>=990", "unknown", False),
        ("year=1990..1995", "1995-12-31", True),
        ("year<1995", "1995-01-01", False),
        ("year!=1990|1991", 1991.0, False),
        ("year!=1990", None, False),
        ("year=True", True, True),
    ],
)
def test_conditions(condition, cell, holds):
    assert Condition.parse(condition).holds(cell) == holds


@pytest.mark.parametrize(
    "motif", ["a.S(from) < b", "a{tall} < b", "a.P(to, from) < b", "a.*(person), b", "a < b; year"]
)
def test_bad_conditions_are_refused(motif):
    with pytest.raises(VerbmotifError):
        parse_pattern(motif)


def test_extended_ports_from_older_labels(tmp_path):
    words = """She she PRP 2 nsubj, was be VBD 0 ROOT, not not RB 2 neg, ill ill JJ 2 acomp, when when WRB 7 advmod,
        he he PRP 7 nsubj, moved move VBD 2 advcl, to to IN 7 prep, Rome Rome NNP 8 pobj, in in IN 7 prep,
        May May NNP 10 pobj"""
    lines = [
        "{}\t{}\t{}\t_\t{}\t_\t{}\t{}\t_\t_\n".format(n, *w.split())
        for n, w in enumerate(words.split(","), 1)
    ]
    (tmp_path / "one.conllu").write_text("".join(lines) + "\n")
    (document,) = verbmotif.read(tmp_path / "one.conllu", ports="extended")
    be, move = document.verbs
    assert (be.phrasal, be.frame, be.negated, be.ports[0].tok) == ("be ill", "S", True, "She")
    assert (move.frame, move.preposition, move.governor) == ("SP", "to", be.tok_idx)
    assert [(port.preposition, port.tok) for port in move.ports] == [
        ("", "he"),
        ("to", "Rome"),
        ("in", "May"),
    ]
    (tmp_path / "written.conllu").write_bytes(corefud_bytes(document))
    (again,) = verbmotif.read(tmp_path / "written.conllu", ports="extended")
    assert [port.preposition for port in again.ports] == ["", "", "to", "in"]


def test_ontogum_with_extended_ports(shared_data):
    core, extended = (
        list(verbmotif.read(shared_data / "ontogum/dev", ports=p)) for p in ("core", "extended")
    )
    assert list(map(fingerprint, core)) == list(map(fingerprint, extended))
    verbs = [verb for document in extended for verb in document.verbs]
    assert {(verb.lemma, verb.frame) for verb in verbs if verb.predicate} == {("be", "S")}
    assert all(bool(port.preposition) == (port.gram_fct == "P") for verb in verbs for port in verb.ports)
    assert {"look at", "depend on"} <= {f"{verb.lemma} {verb.preposition}" for verb in verbs}
    light = {v.tok for d in core for v, is_light in zip(d.verbs, light_verbs(d), strict=True) if is_light}
    assert {"going", "have", "know", "mean"} <= light and "went" not in light


@pytest.mark.parametrize(
    ("text", "is_light"), [("He 's got to go", True), ("He \u2019s got to go", True), ("got to leave", False)]
)
def test_got_to_is_light_after_have_however_that_is_typed(text, is_light):
    document = story("a", "get S:he")
    document.text, document.verbs[0].tok, document.verbs[0].tok_idx = text, "got", text.split().index("got")
    assert light_verbs(document) == [is_light]
