import pytest

from verbmotif.motifs.search.notation import PortPattern, VerbPattern, parse_pattern, parse_slot, write_motif
from verbmotif.support.errors import VerbmotifError


def test_the_parts_of_a_verb():
    pattern = parse_pattern(' give up | "e.g." [SD] .S<*[].* ')
    assert pattern.verbs == (VerbPattern(("give up", "e.g."), "SD", PortPattern("S")), VerbPattern((), ""))
    assert pattern.structures == [("ba",)]
    assert parse_slot("arrest.D") == ("arrest", "D")


@pytest.mark.parametrize(
    ("text", "structures"),
    [
        ("a, b", [("ba",), ()]),
        ("a, b: b.S>a.D", [("ba",)]),
        ("a < b < c", [("ba", "cb"), ("ba", "ca", "cb")]),
        ("a, b, c: fan_out", [("ca", "cb")]),
        ("a, b, c: c.S>a.D b.S>a.S", [("ba", "ca")]),
    ],
)
def test_which_verbs_are_linked(text, structures):
    assert parse_pattern(text).structures == structures


@pytest.mark.parametrize(
    "lemma",
    [
        "*",
        "a|b",
        "e.g.S",
        "<script>",
        "'})",
        "=SUM(A1)",
        "-x",
        'a"b',
        "a\\",
        " a",
        "a  b",
        "",
        "\x1b\n",
        "走る",
    ],
)
def test_any_lemma_can_be_written_and_read_back(lemma):
    text = write_motif([lemma, lemma], ["SD", None], "DS")
    assert text.isprintable() and text[0] not in "=-"
    assert parse_pattern(text).verbs == (
        VerbPattern((lemma,), "SD", PortPattern("D")),
        VerbPattern((lemma,), None, PortPattern("S")),
    )


@pytest.mark.parametrize(
    ("text", "cause", "at"),
    [
        ("arrest.D", "a second verb", ""),
        ("arrest.SD < b", r"a frame is written \[SD\]", ".SD < b"),
        ("a[DS] < b", "in the order S, D, I", "[DS] < b"),
        ("a < < b", "expected a verb", "< b"),
        ("a > b", "expected <", "> b"),
        ("a < " * 26 + "z", "at most 26 verbs", "< z"),
        ("a < b < c < d: chain", "expected gaps", "chain"),
        ("a < b: gaps -1", "expected gaps", "gaps -1"),
        ("a < re*", "unexpected", "*"),
        ("a, b: chain", "expected links", "chain"),
        ('a < "\\q"', "backslash", '"\\q"'),
    ],
)
def test_an_error_points_at_its_place(text, cause, at):
    with pytest.raises(VerbmotifError, match=cause) as raised:
        parse_pattern(text)
    _, echo, pointer = str(raised.value).split("\n")
    assert echo[pointer.index("^") :] == at


@pytest.mark.parametrize(
    "text",
    [
        "a.S, b",
        "a < b, c < d",
        "a, b: gaps 1",
        "a < b: gaps 51",
        "a < b, c: fan_out",
        "a, b, c: b.S>a.S",
        "a, b: c.S>a.S",
        "a, b, c: b.S>b.S",
        "a < b: b.S>a.S",
    ],
)
def test_a_contradiction_is_refused(text):
    with pytest.raises(VerbmotifError):
        parse_pattern(text)
