"""The route through spaCy."""

import pytest
from reader_samples import conllu, frames

from verbmotif.loaders.reading import ReadOptions
from verbmotif.loaders.syntax import parsing
from verbmotif.loaders.syntax.conversion import to_document
from verbmotif.loaders.syntax.trees import ParsedDocument, Sentence, Span, Token
from verbmotif.support.errors import VerbmotifError

STRAIGHT = "It's the climate. I'm tired. \"We've lost it,\" she told him. There's a dog. He didn't see it."
CURLY = STRAIGHT.replace("'", "\u2019").replace('"W', "\u201cW").replace('"', "\u201d")


def graph(document):
    return [
        (verb.lemma, verb.sent_idx, verb.tok_idx, verb.negated, [(p.gram_fct, p.lemma) for p in verb.ports])
        for verb in document.verbs
    ]


def test_typography_changes_the_text_alone(one, parser):
    straight, curly = one(STRAIGHT, "a.txt"), one(CURLY, "a.txt")
    assert [f"{verb.lemma}.{verb.frame}" for verb in curly.verbs] == ["lose.SD", "tell.SI", "be.S", "see.SD"]
    assert graph(curly) == graph(straight)
    assert "".join(curly.text.split()) == "".join(CURLY.split())


def test_a_dash_is_a_token_however_it_is_typed(one, parser):
    typed, printed = (one(f'"I know{dash}" she said.', "a.txt") for dash in ("--", "\u2014"))
    assert graph(typed) == graph(printed) and typed.verbs[0].lemma == "know"
    assert printed.text == typed.text.replace("--", "\u2014")


def test_typography_in_given_tokens(one, parser):
    text = one(CURLY, "a.txt").text
    rows = [
        [f"{n}\t{word}" + "\t_" * 8 for n, word in enumerate(line.split(), 1)] for line in text.split("\n")
    ]
    document = one("".join("\n".join(sentence) + "\n\n" for sentence in rows), "a.conllu")
    assert document.text == text
    assert graph(document) == graph(one(STRAIGHT, "a.txt"))


def test_a_given_lemma_with_a_curly_apostrophe(one):
    document = one(conllu("I/PRP/2/nsubj \u2019ve/VBP/0/root O\u2019Neil/NNP/2/dobj"))
    assert (document.verbs[0].lemma, document.ports[1].lemma) == ("have", "O'Neil")


@pytest.mark.parametrize(
    ("text", "sentences"),
    [
        ("Early life\nShe grew up on a farm.", ["Early life", "She grew up on a farm ."]),
        ("He died.\nLegacy\nHis books still sell.", ["He died .", "Legacy", "His books still sell ."]),
        ("Last year she met\nAnna in the old\ntown hall.", ["Last year she met Anna in the old town hall ."]),
        ("She went to\nParis with her two sons.", ["She went to Paris with her two sons ."]),
    ],
)
def test_headings_end_sentences_and_wrapped_lines_do_not(one, parser, text, sentences):
    assert one(text, "a.txt").text.split("\n") == sentences


def test_the_parser_forgets_all_but_the_first_words_that_it_saw(parser, monkeypatch):
    monkeypatch.setattr(parsing, "_KEPT_WORDS", 0)
    options = ReadOptions()
    sentences, offsets = parsing.parse_text("A  zorblatt sang.", options, "a")
    assert (sentences[0].tokens[1].form, offsets[1]) == ("zorblatt", (3, 10))
    assert "zorblatt" not in parsing._pipeline(options, "a").vocab.strings


def test_reparse_keeps_words_speakers_and_chains(parser):
    def sentence(words):
        return Sentence([Token(word, "x", "XX", "X", ner="X", speaker="Al") for word in words.split()])

    spans = [Span("e", range(2), head=0), Span("e", range(4, 5))]
    parsed = ParsedDocument("a", annotated=True, spans=spans)
    parsed.sentences = [sentence("The dog barked ."), sentence("It wanted food .")]
    parsing.reparse(parsed, ReadOptions(), "a")
    document = to_document(parsed, ReadOptions(), "a")
    assert frames(document) == ["bark S:dog", "want S:It D:food"]
    assert (len(document.edges), document.verbs[0].speaker, document.ports[0].ner) == (1, "Al", "O")


def test_require_parser(parser):
    parsing.require_parser(ReadOptions(), "a.txt")
    with pytest.raises(VerbmotifError, match="python -m spacy download no_such_model"):
        parsing.require_parser(ReadOptions(spacy_model="no_such_model"), "a.txt")
