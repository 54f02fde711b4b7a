"""What the pages say equals what the commands say. These need no server."""

import ast
import random
import shlex
from dataclasses import replace
from pathlib import Path
from urllib.parse import parse_qsl, urlencode, urlsplit

import pytest
from builders import put, story
from serving import HOSTILE, fill, reply, text, view

import verbmotif
from verbmotif.cli import main
from verbmotif.explorer.answering import PAGES
from verbmotif.explorer.concordance import cells
from verbmotif.explorer.fields import FIELDS, SETTINGS, keyword
from verbmotif.explorer.motif_text import verb_spans, with_lemma
from verbmotif.motifs.search.notation import parse_pattern, parse_use
from verbmotif.motifs.settings import CountSettings

OTHER = "chains=predicted&min-probability=0.3&window=3&relation=entity&particles=1&skip-verbs=Give,walk&negated=no"


@pytest.fixture(scope="module")
def store(tmp_path_factory):
    return fill(tmp_path_factory.mktemp("it's a $store") / "store.db")


@pytest.mark.parametrize(
    "link",
    [
        f"/search?q=*.S+<+*&sample=7&seed=2&context=2&genre=news&genre=talk&{OTHER}",
        "/search?" + urlencode({"q": '*.S="=1+1"', "corpus": "-hostile", "document": HOSTILE[3]}),
        f"/motifs?order=3&sort=count&verb=see&role=S&{OTHER}",
        "/compare?first-genre=news&second-corpus=-hostile&merge-frames=1",
        f"/sketch?verb=give+up&sort=count&{OTHER}",
        "/similar?verb=see&min-count=1",
        "/schemas?size=3",
        "/people?containing=he&chains=gold",
        "/person?name=novel%230",
        "/groups?first=genre=news&second=genre=talk&unit=motifs",
        "/trend?q=see.S&by=genre&window=3",
        "/documents?text=THIEF",
        "/documents?containing=CRIME&where=genre=news",
        "/document?name=crime-1&min-probability=0.3",
        "/document?name=novel&entity=3&chains=predicted",
        "/cypher?query=what-next&p.verb=see&window=2&chains=predicted",
        "/cypher?"
        + urlencode({"query": "UNWIND $some AS n\r\nRETURN n, '=\"' AS a, [n] AS b", "p.some": "[1, null]"}),
    ],
    ids=lambda link: link[1:].partition("?")[0],
)
@pytest.mark.slow
def test_the_command_that_is_shown_prints_the_csv(store, cli, link):
    page = view(store, link)
    assert text(page, "//*[@role='alert']") == ""
    table = reply(store, page.xpath("//a[.='Download CSV']/@href")[0])
    program, *arguments = shlex.split(page.get_element_by_id("command").text)
    assert (program, table.mimetype) == ("verbmotif", "text/csv")
    assert cli(*arguments).stdout_bytes == table.body
    assert table.body.count(b"\n") > 1 and b",=" not in table.body


@pytest.mark.parametrize(
    "link",
    [
        "/motifs?genre=news",
        f"/motifs?min-documents=1&merge-frames=1&{OTHER}",
        "/motifs?shape=chain",
        "/compare?first-genre=news&second-genre=talk",
        f"/sketch?verb=e.g.S&{OTHER}",
    ],
    ids=lambda link: link[1:].partition("?")[0],
)
def test_a_number_opens_a_search_with_that_total(store, link):
    page = view(store, link)
    parts = page.xpath("//tbody/tr") or page.xpath("//*[@id='frames' or @class='words' or @class='events']")
    rng = random.Random(0)
    numbers = [part.xpath(".//a[@class='count']") for part in parts]
    for number in rng.choice(numbers) if page.xpath("//tbody") else [rng.choice(own) for own in numbers[1:5]]:
        found = view(store, number.get("href"))
        assert found.get_element_by_id("total").text == number.text


def test_pages_of_a_sample_are_the_sample(store):
    first = view(store, "/search?q=*+<+*&sample=60&seed=4")
    second = view(store, first.xpath("//a[@rel='next']/@href")[0])
    links = [href for page in (first, second) for href in page.xpath("//p[@class='about']/a/@href")]
    with verbmotif.Graph(store) as graph:
        drawn = verbmotif.find_motif(graph, "* < *", "stories", sample=60, seed=4)
    expected = [[name, str(a), str(b)] for name, a, b in drawn[["document", "idx_a", "idx_b"]].to_numpy()]
    assert [[value for _, value in parse_qsl(urlsplit(href).query)] for href in links] == expected
    assert not second.xpath("//a[@rel='next']")


@pytest.mark.parametrize(
    ("link", "advice"),
    [
        ("/search?q=arest+<+*", "did you mean arrest?"),
        ("/search?q=rain+<+arrest", "Put * for a verb"),
        ("/search?q=arrest+<+*+<+*:+gaps+1", "no single query finds a thread"),
        ("/sketch?verb=arest", "did you mean arrest?"),
        ("/motifs?min-count=9999", "Take off least count: 9999"),
        ("/compare", "Two corpora, or two genres"),
        ("/document?name=novl", "did you mean novel?"),
        ("/document?name=novel&start=-1", "not a whole number from 0"),
        ("/documents?corpus=storys", "Use the largest corpus"),
        ("/search?q=see&window=x", "'x' is not a whole number"),
        ("/search?q=see&min-probability=nan", "not a number from 0 to 1"),
        ("/search?q=see&skip-verbs=@list.txt", "reads no file"),
        ("/cypher?query=RETURN+$a", "needs $a"),
        ("/cypher?query=RETURN+1,{_label:1}&view=graph", "result is no graph"),
        ("/cypher?query=UNWIND+range(1,9999)+AS+n+RETURN+n", "The first 500 rows"),
    ],
)
def test_a_dead_end_says_what_to_do(store, link, advice):
    assert advice in text(view(store, link), "//*[@id='results']")


def test_a_missing_or_empty_store_says_what_to_do(embedded, tmp_path):
    put(embedded, [story("one", "go")])
    embedded.remove("default")
    for page in PAGES:
        assert "verbmotif load" in text(view(tmp_path / "missing/new.db", f"/{page}"), "//*[@role='alert']")
    # Both fail before a page's own code runs, so one page speaks for all.
    assert "verbmotif load" in text(view(tmp_path / "embedded.db", "/search"), "//*[@role='alert']")
    assert not (tmp_path / "missing").exists()


def test_the_forms_have_every_option_of_the_commands():
    assert {keyword(name) for name in SETTINGS} == {*CountSettings.__annotations__, "corpus", "genres"}
    for command in "top", "compare":
        for option in main.commands["motifs"].commands[command].params:
            if option.opts[0] not in ("first", "second", "--db", "--table", "--format", "--out"):
                field = FIELDS[name := option.opts[0][2:]]
                assert keyword(name) == option.name
                choices = set(getattr(option.type, "choices", field.choices)) - {option.default}
                assert choices == set(field.choices)


@pytest.mark.parametrize(
    "motif",
    [
        'a|"b,<\\"" [SD]{not "}", P(to, place)}.S(person, animate) < give up|f(x)',
        " * ,*,*: b.S>a.S c.S>b.S; year<3",
    ],
)
def test_narrowing_changes_one_verb_and_nothing_else(motif):
    pattern = parse_pattern(motif)
    assert len(verb_spans(motif)) == len(pattern.verbs)
    for number in range(len(pattern.verbs)):
        for lemma in "give up", *HOSTILE:
            verbs = [replace(v, lemmas=(lemma,)) if n == number else v for n, v in enumerate(pattern.verbs)]
            assert parse_pattern(with_lemma(motif, number, lemma)) == replace(pattern, verbs=tuple(verbs))


@pytest.mark.parametrize("use", ["*=he", "* =he|she", 'go|"e.g"=he', "go | give up.S=he"])
def test_narrowing_a_single_verb_keeps_its_fillers(use):
    (verb,), words = parse_use(use)[0].verbs, parse_use(use)[1]
    pattern, kept = parse_use(with_lemma(use, 0, "say"))
    assert (pattern.verbs, kept) == ((replace(verb, lemmas=("say",)),), words) and "he" in kept


def test_a_concordance_line_is_short_but_keeps_all_marks():
    tokens = [{"text": f"word{n}", "verb": None, "link": None, "gap": False} for n in range(200)]
    for place in 3, 90, 199:
        tokens[place]["link"] = 1
    tokens[50]["verb"], tokens[150]["verb"] = "a", "b"
    line = cells(tokens, 2)
    marked = [[token["text"] for token in cell if token["verb"] or token["link"]] for cell in line]
    assert marked == [["word3"], ["word50"], ["word90"], ["word150"], ["word199"]]
    assert sum(map(len, line)) < 25


def test_the_explorer_imports_only_the_public_api_the_templates_and_the_declared_settings():
    used = set()
    for path in (Path(__file__).parents[3] / "app" / "explorer").rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text())):
            if isinstance(node, ast.ImportFrom):
                used |= {f"{node.module}.{name.name}" for name in node.names}
            elif isinstance(node, ast.Import):
                used |= {name.name for name in node.names}
            elif isinstance(node, ast.Attribute):
                used.add(f"{getattr(node.value, 'id', '')}.{node.attr}")
    ours = {name for name in used if name.startswith("verbmotif.")}
    own = ("verbmotif.explorer.", "verbmotif.rendering.", "verbmotif.motifs.settings.", "verbmotif.support.")
    own += "verbmotif.motifs.showing.", "verbmotif.cypher.parameters"
    assert "verbmotif.find_motif" in ours
    assert {name.split(".")[1] for name in ours if not name.startswith(own)} <= set(verbmotif.__all__)
    assert [name for name in used if name.endswith("._store")] == []


def test_a_year_among_words_opens_the_documents_of_all_its_dates(embedded, tmp_path):
    dates = "1990-05-01", "1990-06-02", "unknown"
    put(embedded, [story(date, "see S:he#1", "go S:he#1", extra={"date": date}) for date in dates])
    embedded.close()
    page = view(db := tmp_path / "embedded.db", "/trend?q=see.S&by=date")
    assert text(view(db, page.xpath("//*[@id='results']//tbody//a/@href")[0]), "//*[@id='total']") == "2"
