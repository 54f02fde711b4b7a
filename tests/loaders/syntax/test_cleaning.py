"""What is taken out of raw text, what is left alone, and where the offsets point."""

import random

import pytest

import verbmotif
from verbmotif.graph.sentences import token_spans
from verbmotif.loaders.syntax.cleaning.steps import clean

BOOK = "A ferryman found a purse. He kept it."
LICENCE = "\n\nYou may copy this book. Project Gutenberg thanks you."
PAGES = (
    "A History of Eels\n\nThe abbot drained the pond, and he\n\nPage 1 of 3\n\f"
    "2  A History of Eels\n\nsold the eels. The bishop ex-\n\nPage 2 of 3\n\f"
    "A History of Eels  3\n\ncommunicated him.\n\nPage 3 of 3\n\f"
)
DIRTY = {
    f"Title: Eels\n\n*** START OF THE PROJECT GUTENBERG EBOOK EELS ***\n\n{BOOK}\n\n"
    f"*** END OF THE PROJECT GUTENBERG EBOOK EELS ***{LICENCE}": BOOK,
    "Eels\n***START OF THIS PROJECT GUTENBERG EBOOK A VERY\nLONG TITLE***\n\nProduced by a team\nof readers\n\n"
    f"{BOOK}\n\nEnd of Project Gutenberg's Eels\n\n***END OF THIS PROJECT GUTENBERG EBOOK***{LICENCE}": BOOK,
    f"Project Gutenberg asks this.\n*END*THE SMALL PRINT! FOR PUBLIC DOMAIN ETEXTS*Ver.04*END*\n\n{BOOK}": BOOK,
    f"{BOOK}\n\nEnd of the Project Gutenberg EBook of Eels{LICENCE}": BOOK,
    "“_She_ sold _the old\nmill_,” he **said**, and *meant* it.": "“She sold the old mill,” he said, and meant it.",
    "The sta\ufb00 \ufb01red him, and he re\xad\nturned\u200b to\u2060 the of\xadfice.": (
        "The staff fired him, and he returned to the office."
    ),
    "â€œZoÃ« canâ€™t,â€ he saidâ€”â€œno.â€\x9d It cost Â£5.": "“Zoë can\u2019t,” he said—“no.” It cost £5.",
    "She wouldnÃ¢â\u201a¬â„¢t go to SÃ£o Paulo.": "She wouldn\u2019t go to São Paulo.",
    "He trav-\nelled to Wash-\nington with-\nout his hangers-\non, on a well-\nknown train.": (
        "He travelled to Washington without his hangers-on, on a well-known train."
    ),
    PAGES: "The abbot drained the pond, and he sold the eels. The bishop excommunicated him.",
    "He left [Pg 12]the town.": "He left the town.",
    "She fled.[12][a] He stayed [3, 4], and wept.[citation needed] They met.⁴ It ended.17 So it goes.": (
        "She fled. He stayed, and wept. They met. It ended. So it goes."
    ),
    'He won in 1990.She lost!"Why?" he asked."I know."They left.I stayed.': (
        'He won in 1990. She lost! "Why?" he asked. "I know." They left. I stayed.'
    ),
    '<div class="x"><P>He <a href="b%20c">hid</a> it &amp; ran.<script>go()</script><!-- no --></P></div>': (
        "He hid it & ran."
    ),
    "WEBVTT\n\n00:01.000 --> 00:02.000 align:start\nHe sold\n\n00:02.000 --> 00:03.000\nthe boat.": "He sold the boat.",
    "0:01\nHe sold\n0:03\nthe old\n0:05\nboat.": "He sold the old boat.",
    "MR. BROWN DIDN'T SEE HELGA ON MONDAY. I TOLD THE BBC THAT HE MAY MARCH IN MAY.": (
        "Mr. Brown didn't see Helga on Monday. I told the BBC that he may march in May."
    ),
}
CLEAN = [
    "CHAPTER IV\n\nTHE END OF THE ROAD\n\nShe joined NATO, the BBC and UNESCO in 1990.",
    'The film is "[a] triumph", and "[T]he best" of [1999]. Call [425] 555-0100. He won 3-6, [10-5].',
    "Mr. ___ wrote my_file_name and __init__.py's log_2 for 2 * 3 * 4, from *kurs and *leuk.",
    "See www.Example.Com or a@b.Org for her Ph.D. in the U.S.A. It has 4 km² and 3.14 Roman feet.",
    "If a <b and c> d, then x < y. AT&T sold R&D; so what?",
    "Ângela lives in SÃO PAULO, and Åsa in Åre. 👩\u200d🔬 waved.",
    'He studied pre-\nand post-war art at 10:30.\n\nHe said:\n\n"Yes."\n\nShe said:\n\n"No."\n',
    "He read about Project Gutenberg, and wrote to it.\n\nso what\n\nwho cares",
]


@pytest.mark.parametrize("source", DIRTY)
def test_what_is_taken_out(source):
    assert clean(source).text.split() == DIRTY[source].split()


@pytest.mark.parametrize("text", CLEAN)
def test_clean_text_comes_through_unchanged(text):
    assert (clean(text).text, clean(text).kinds) == (text, [])


def test_a_sentence_goes_on_over_blank_lines_and_pages_but_a_paragraph_does_not():
    spaced = "The cook burnt the soup and she\n\nblamed the stove for it, as she\n\noften did.\n\nNobody ate."
    assert clean(spaced).text.split("\n\n") == [
        spaced.partition(".")[0].replace("\n\n", "\n") + ".",
        "Nobody ate.",
    ]
    assert "\n\n" not in clean(PAGES).text.strip()


@pytest.mark.parametrize("seed", range(8))
def test_every_offset_points_at_its_word(seed, save, parser):
    rng = random.Random(seed)
    words = rng.choices(["officer", "confirmed", "the", "miller", "she", "café", "fled", "returned"], k=80)
    disguises = [
        str,
        "_{}_".format,
        "<i>{}</i>".format,
        "{}[12]".format,
        "\u200b{}".format,
        lambda word: word.replace("fi", "\ufb01").replace("fl", "\ufb02"),
        lambda word: word.encode().decode("cp1252"),
        lambda word: word.replace("é", "&eacute;"),
        lambda word: word.replace("ller", "l\xadler").replace("turned", "-\nturned"),
    ]
    source = " ".join(rng.choice(disguises)(word) for word in words)
    (document,) = verbmotif.read(save("a.txt", source))
    spans = [span for sentence in token_spans(document) for span in sentence]
    assert (document.source, document.text.split()) == (source, words)
    assert [clean(source[start:stop]).text for start, stop in spans] == words


@pytest.mark.parametrize("seed", range(30))
def test_any_mixture_keeps_its_words_in_order_and_apart(seed):
    rng = random.Random(seed)
    parts = [part for source in [*DIRTY, *CLEAN] for part in (source[:25], source[-25:], source)]
    cleaned = clean(source := "".join(rng.choices(parts, k=6)))
    places = [(place, place + 1) for place in range(len(cleaned.text))]
    ends = cleaned.to_source(places).ravel().tolist()
    assert ends == sorted(ends) and all(0 <= end <= len(source) for end in ends)


def test_run_says_what_it_took_out_and_no_clean_keeps_it(cli, save, parser, short_reports):
    save("texts/a.txt", next(iter(DIRTY)))
    save("texts/b.txt", "_She_ left.[1]")
    said = cli("run", "texts", "--out", "out", "--workers", 1).stderr
    (line,) = (line for line in said.splitlines() if "--no-clean" in line)
    assert "Gutenberg's header and licence in 1" in line and "marks of italics in 1" in line
    assert "copy" not in cli("events", "--format", "csv").stdout
    cli("run", "texts", "--out", "out", "--workers", 1, "--no-clean")
    assert "copy" in cli("events", "--format", "csv").stdout


def test_speakers_are_found_through_tags_and_double_spacing(embedded, save, parser, tmp_path, short_reports):
    turns = ['"I sold the mill, Edgar," said Harriet.', '"You cheated me."', '"I warned you."']
    save("texts/a.txt", "".join(f"<p>{turn}</p>".replace('"', "&quot;") for turn in turns))
    verbmotif.run(embedded, tmp_path / "texts", out=tmp_path / "out", workers=1)
    events = verbmotif.events(embedded).query("role == 'S'").set_index("verb")
    assert events.loc[["sell", "cheat", "warn"], "name"].tolist() == ["Harriet"] * 3
