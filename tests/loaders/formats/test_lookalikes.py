"""Files that look like one format and are another: each gives its right graph or its true cause."""

import json

import pytest
from reader_samples import COREF, NAME, PARSE, STORY, frames, links, read

from verbmotif.loaders.syntax.language import foreign_language

# The cause for a refusal, or None for a file that is read.
FAULTS = {
    "corenlp-seven-columns.conll": "CoreNLP's conll output",
    "craft-discontinuous.conll": None,
    "dependency-columns-in-conll2012-frame.conll": "dependency columns",
    "e2e-jsonlines.jsonlines": None,
    "foreign-words-english-parser.conll": "not English",
    "gum-typed-chain-ids.conll": None,
    "ontonotes-coref-sgml.coref": None,
    "space-in-document-name.conll": None,
    "underscore-between-brackets.conll": None,
}


@pytest.mark.parametrize("name", FAULTS)
def test_the_collected_faults(shared_data, parser, name):
    documents, report = read(shared_data / "faults" / name)
    if FAULTS[name]:
        (failure,) = report.failures
        assert not documents and FAULTS[name] in failure.cause
        return
    expected = json.loads((shared_data / "faults" / "expected.json").read_text())[name]
    assert (report.failures, len(documents)) == ([], expected["documents"])
    for what in "verbs", "ports", "edges":
        assert sum(len(getattr(document, what)) for document in documents) == expected[what]


def table(rows, framed=False):
    text = rows.replace(" ", "\t").replace(";", "\n") + "\n\n"
    return f"#begin document (d); part 000\n{text}#end document\n" if framed else text


SEVEN = "1 Al Al NNP PERSON 2 nsubj;2 left leave VBD O 0 ROOT"
SEMEVAL = "1 Al Al Al NNP NNP _ _ 2 2 SBJ SBJ (1);2 left leave leave VBD VBD _ _ 0 0 ROOT ROOT _"


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.conll", table(SEVEN), "CoreNLP's conll output"),
        ("a.txt", table(SEVEN), "CoreNLP's conll output"),
        ("a.conll", table(SEVEN, framed=True), "CoreNLP's conll output"),
        (
            "a.conll",
            table("1 Al Al NNP O _ _;2 left leave VBD O _ _"),
            "7 columns that start with a token number",
        ),
        ("a.conll", table(SEMEVAL, framed=True), "dependency columns (heads in column 9 of 13)"),
        ("a.conll", table("0 Al (person);1 left _;2 Bo (person)", framed=True), "entity types"),
        ("a.txt", '{"clusters": []}', "starts like JSON"),
        ("a.xml", "<doc><title>Hello</title></doc>", "not the <TEXT> of Gigaword"),
        ("a.sgm", '<DOC>\n<TEXT>\n<COREF ID="2" REF="1">He</COREF> left.\n</TEXT>\n</DOC>', "MUC"),
        ("a.name", NAME, "holds only names"),
        ("a.onf", "-----\nPlain sentence:\n", "the .parse and .coref files are read"),
        ("a.jsonl", '{"words": [["Al"]]}\n' * 3, "The columns are 'words'"),
        ("a.jsonl", '{"corefs": {}}\n' * 3, "taken for CoreNLP's JSON, but 3 of its 3 value(s)"),
        ("a.ods", "PK\3\4", "save it as .xlsx or CSV"),
        ("a.json", '{"sentences": [{"words": []}]}', "taken for CoreNLP's JSON: sentence 1"),
        ("a.data", '{"clusters": []}', "starts like JSON"),
    ],
    ids=lambda value: value[:12],
)
def test_a_refusal_names_the_true_cause(refusal, name, content, cause):
    assert cause in refusal(content, name)


def test_trees_beside_a_corpus_are_no_second_copy_of_it(save, tmp_path):
    save("const/d.ptb", PARSE)
    save("dep/d.conllu", STORY["a.conllu"])
    assert len(read(tmp_path)[0]) == 1


def test_the_content_of_a_doc_decides(one, save, parser):
    assert links(read(save("a.sgml", COREF))[0][0]) == ["She>Zoë", "she>She", "it>Smith"]
    raw = one('<FILE><DOC id="a" type="story"><TEXT><P>She left.</P></TEXT></DOC></FILE>')
    assert (frames(raw), raw.annotated) == (["leave S:She"], False)


@pytest.mark.parametrize("separator", ["\t", "   "])
def test_a_space_in_a_documents_name(one, separator):
    document = one(STORY["a.gold_conll"].replace("   ", separator).replace("a_0001", "act 2"))
    assert (document.doc_id, links(document)) == ("nw/a/00/act 2.000", ["She>Zoë"])


def test_spaces_in_the_cells_of_a_file_with_tabs(one):
    text = STORY["a.gold_conll"].replace("   ", "\t").replace("Ann", "Ann Lee").replace("Zoë", "Zoë B")
    document = one(text)
    assert (document.verbs[0].speaker, links(document)) == ("Ann Lee", ["She>Zoë B"])


@pytest.mark.parametrize("cell", ["(1)_(2)", "(2),(1)", "(1)(2)", "(2_(1)_2)", "(1)-(2)"])
def test_what_converters_put_between_brackets(one, cell):
    document = one(STORY["a.gold_conll"].replace("(1)", cell, 1), mentions=True)
    assert len(document.mentions) == 3 and len({mention.coref_chain for mention in document.mentions}) == 2


def test_typed_chain_ids_without_blank_lines(one, parser):
    rows = "0 Her (person-1(person-2);1 son person-1);2 left _;3 . _;4 He (person-1);5 smiled _"
    document = one(table(rows, framed=True))
    assert (document.text, links(document)) == ("Her son left .\nHe smiled", ["He>son"])
    assert document.ports[0].sem_class == "person"


def test_discontinuous_mentions(save, parser):
    rows = (
        "0 The (4a);1 old -;2 cook (4a);3 left -;;0 The (4b);1 poor -;2 man (4b);3 wept -;;0 He (4);1 slept -"
    )
    (document,), report = read(save("a.conll", table(rows, framed=True)), mentions=True)
    assert [mention.phrase for mention in document.mentions] == ["The cook", "The man", "He"]
    assert links(document) == ["man>cook", "He>man"]
    assert "discontinuous" in report.warnings[0]


def test_dependencies_that_are_not_read_are_a_warning(save, parser):
    _, report = read(save("a.conll", table("d 0 0 Al NNP 2 nsubj (1);d 0 1 left VBD 0 root -", framed=True)))
    assert "dependency columns that are not read" in report.warnings[0]


@pytest.mark.parametrize(
    ("text", "foreign"),
    [
        ("De kok sneed het brood . Hij at de soep .", True),
        ("Le chat dort . Il mange la souris .", True),
        ("Ana llegó . Compró pan y salió .", True),
        ("Повар ушёл .", True),
        ("Zoë van der Berg left .", False),
        ("She said c'est la vie , and he read Die Welt in the café .", False),
        ("", False),
    ],
)
def test_words_that_are_plainly_not_english(text, foreign):
    assert bool(foreign_language(text.split())) == foreign


def test_a_pipeline_of_another_language_takes_them(refusal):
    words = ["Der", "Koch", "nahm", "das", "Brot", "und", "die", "Suppe"]
    rows = table(";".join(f"{n} {word} -" for n, word in enumerate(words)), framed=True)
    assert "not English" in refusal(rows)
    assert "must be parsed" in refusal(rows, spacy_model="de_missing")
