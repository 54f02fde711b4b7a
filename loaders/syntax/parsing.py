"""Parse text that has no syntax with spaCy. The parser never sees a mention."""

import re
from collections.abc import Iterator
from functools import cache
from typing import Any

from verbmotif.loaders.reading import ReadOptions
from verbmotif.loaders.syntax.trees import ROOT, Sentence, Token
from verbmotif.support.errors import InputError

# spaCy needs about 1 GB for 100,000 characters at once.
_MAX_CHUNK = 10_000
_BATCH_TOKENS = 10_000
_PARAGRAPH_BREAK = re.compile(r"\n[^\S\n]*\n")
_WORD = re.compile(r"[^\s\x00-\x1f\ufffe\uffff]{1,200}")


def parse_sentences(sentences: list[Sentence], options: ReadOptions, file: str) -> None:
    """Give tags, lemmas and trees to sentences whose tokens and boundaries are fixed."""
    nlp = _pipeline(options, file)
    from spacy.tokens import Doc

    def unparsed(sentence: Sentence) -> Any:
        words = [token.form or "_" for token in sentence.tokens]
        return Doc(nlp.vocab, words=words, sent_starts=[place == 0 for place in range(len(words))])

    batch = min(64, 1 + _BATCH_TOKENS // max(len(sentence.tokens) for sentence in sentences))
    for sentence, parsed in zip(sentences, nlp.pipe(map(unparsed, sentences), batch_size=batch), strict=True):
        tokens = _tokens(parsed[:])
        for token, given in zip(tokens, sentence.tokens, strict=True):
            token.form, token.speaker, token.lemma = given.form, given.speaker, given.lemma or token.lemma
            token.ner = token.ner if given.ner == "O" else given.ner
        sentence.tokens, sentence.enhanced = tokens, None


def parse_text(text: str, options: ReadOptions, file: str) -> tuple[list[Sentence], list[tuple[int, int]]]:
    """The sentences, and each token's first and last character. A blank line always ends a sentence."""
    nlp = _pipeline(options, file)
    sentences, offsets = [], []
    for parsed, places in nlp.pipe(_chunks(text), as_tuples=True, batch_size=8):
        sentences += [Sentence(_tokens(sentence)) for sentence in parsed.sents]
        offsets += [(places[token.idx], places[token.idx + len(token) - 1]) for token in parsed]
    return sentences, offsets


def _chunks(text: str) -> Iterator[tuple[str, list[int]]]:
    """Paragraphs with single spaces, since spaCy makes tokens of other space, and each character's origin."""
    words: list[str] = []
    places: list[int] = []
    end = 0
    for word in _WORD.finditer(text):
        full = len(places) > _MAX_CHUNK and (words[-1][-1] in ".!?" or len(places) > 2 * _MAX_CHUNK)
        if words and (full or _PARAGRAPH_BREAK.search(text, end, word.start())):
            yield " ".join(words), places
            words, places = [], []
        words.append(word[0])
        places += range(word.start(), word.end() + 1)
        end = word.end()
    if words:
        yield " ".join(words), places


def _tokens(sentence: Any) -> list[Token]:
    return [
        Token(
            token.text,
            token.lemma_,
            token.tag_,
            token.pos_,
            head=ROOT if token.head.i == token.i else token.head.i - sentence.start,
            label="root" if token.dep_ == "ROOT" else token.dep_,
            feats=str(token.morph),
            ner=token.ent_type_ or "O",
        )
        for token in sentence
    ]


def _pipeline(options: ReadOptions, file: str) -> Any:
    loaded = _load(options.spacy_model)
    if isinstance(loaded, str):
        raise InputError(file, None, f"it has no syntax and must be parsed, but {loaded}")
    return loaded


@cache
def _load(model: str) -> Any:
    """The pipeline, or the reason why there is none."""
    try:
        import spacy
    except ImportError:
        return f"spaCy, the extra [text], is missing: pip install spacy && python -m spacy download {model}"
    try:
        nlp = spacy.load(model)
    except (OSError, ValueError, ImportError, AttributeError):
        return f"the spaCy model {model!r} cannot be loaded: python -m spacy download {model}"
    if not any("token.dep" in nlp.get_pipe_meta(name).assigns for name in nlp.pipe_names):
        return f"the spaCy model {model!r} has no dependency parser: name another with --spacy-model"
    return nlp
