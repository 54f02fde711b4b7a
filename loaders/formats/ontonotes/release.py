"""Read OntoNotes as the LDC releases it: trees from X.parse, chains from X.coref and names from X.name.

A .coref file without trees goes through spaCy. The other layers are skipped, so verbs have no speaker, and a sentence
with XX tags has no verbs. The release has no partitions: `--partition` needs the folders of CoNLL-2012.

The reader is tested on model-written files and five rewritten OntoGUM documents. Its accuracy on OntoNotes is unknown.
"""

import re
from collections.abc import Iterator
from difflib import SequenceMatcher
from itertools import accumulate, chain, islice

from verbmotif.graph.document import Document
from verbmotif.loaders import limits
from verbmotif.loaders.formats.ontonotes import treebank
from verbmotif.loaders.formats.ontonotes.markup import MarkedPart, plain, read_markup
from verbmotif.loaders.reading import NO_TREE, ReadOptions, ReadReport, Source
from verbmotif.loaders.sources.decoding import decode, read_lines
from verbmotif.loaders.syntax.constituency.constituents import is_flat
from verbmotif.loaders.syntax.constituency.function_tags import attach_by_function_tags, constituents_of
from verbmotif.loaders.syntax.constituency.penn_trees import Phrase, read_trees
from verbmotif.loaders.syntax.conversion import to_document
from verbmotif.loaders.syntax.english import PREPOSITIONS
from verbmotif.loaders.syntax.language import require_english
from verbmotif.loaders.syntax.lemmas import lemma
from verbmotif.loaders.syntax.parsing import parse_sentences
from verbmotif.loaders.syntax.trees import ParsedDocument, Sentence, Span, Token
from verbmotif.support.errors import InputError

_PATH = re.compile(r"(?:^|/)((?:bc|bn|mz|nw|pt|tc|wb)/[^/]+/\d+/)[^/]+$")
_TRACE = re.compile(r"\*(?:[A-Z?]+\*)?(?:-\d+)?|[-\[]TURN[-\]]")

# A line of .coref or .name, a tree's leaves or the like: each token's form, and whether it is a word.
Leaves = list[tuple[str, bool]]
# For each token of some marked-up lines, its place among the words. None if it is no word there.
Places = list[int | None]


def read_ontonotes(source: Source, options: ReadOptions, report: ReadReport) -> Iterator[Document]:
    """`source` is the .parse file, or a .coref file that has none. Each part is a document."""
    lines = _limited(source)
    first = next((line for line in lines if line[1].strip()), (1, ""))
    lines = chain([first], lines)
    trees: list[Phrase] = []
    if first[1].lstrip().startswith("("):
        trees = list(read_trees(source.name, lines))
        parts = _beside(source, "coref", options)
        leaves = [[(plain(leaf.leaf), not leaf.is_empty) for leaf in tree.leaves()] for tree in trees]
        sentences = [_sentence(tree) for tree in trees]
        treebank.check_english_trees([token for s in sentences for token in s.tokens], source.name, first[0])
    else:
        parts = read_markup(source.name, lines)
        if {mark.tag for part in parts for mark in part.marks} == {"ENAMEX"}:
            cause = "an OntoNotes .name file holds only names: it is read beside its .parse or .coref file"
            raise InputError(source.name, first[0], cause)
        leaves = [_guessed_leaves(words) for part in parts for _, words in part.sentences]
        numbers = [line for part in parts for line, _ in part.sentences]
        sentences = [
            Sentence([Token(form) for form, is_word in row if is_word], line)
            for row, line in zip(leaves, numbers, strict=True)
        ]
    name = _read_names(source, leaves, sentences, options, report) or _name_from_path(source)
    places = _align(f"{source.name}: {source.stem}.coref", parts, leaves) if parts else []
    for tree, sentence in zip(trees, sentences, strict=False):
        _attach(tree, sentence.tokens, name, report)
    for parsed in _documents(parts, places, sentences, name, report):
        if not trees and parsed.sentences:
            words = (token.form for sentence in parsed.sentences for token in sentence.tokens)
            require_english(words, options, source.name, parsed.line)
            parse_sentences(parsed.sentences, options, source.name)
            what = f"document(s) have no .parse file, and were parsed with {options.spacy_model}"
            report.tally(what, parsed.doc_id)
        yield from report.attempt(to_document, parsed, options, source.name)


def _limited(source: Source) -> Iterator[tuple[int, str]]:
    size = limits.LimitCounter(limits.TEXT_BYTES, source.name)
    for number, line in read_lines(source):
        size.add(len(line.encode()) + 1, number)
        yield number, line


def _beside(source: Source, layer: str, options: ReadOptions) -> list[MarkedPart]:
    name = f"{source.stem}.{layer}"
    if (content := source.sibling(name)) is None:
        return []
    file = f"{source.name}: {name}"
    return read_markup(file, enumerate(re.split("\r\n?|\n", decode(file, content, options)), 1))


def _name_from_path(source: Source) -> str:
    folders = _PATH.search(source.name.replace("\\", "/"))
    return (folders[1] if folders else source.folder) + source.stem


def _sentence(tree: Phrase) -> Sentence:
    words = [(plain(leaf.leaf), leaf.label) for leaf in tree.leaves() if not leaf.is_empty]
    return Sentence([Token(form, lemma(form, pos), pos) for form, pos in words], tree.line)


def _attach(tree: Phrase, tokens: list[Token], name: str, report: ReadReport) -> None:
    if not is_flat(constituents_of(tree), tokens):
        attach_by_function_tags(tokens, tree)
        return
    treebank.leave_unattached(tokens)
    if len(tokens) > 1:
        report.tally(NO_TREE, name)


def _guessed_leaves(words: list[str]) -> Leaves:
    """Without a tree, only its neighbours tell the number 0 from the 0 that stands for a missing "that"."""
    leaves = []
    for before, word, after in zip(["", *words], words, [*words[1:], "."], strict=False):
        counts = before.lower() in (*PREPOSITIONS, "", "$", "-") or after in ("%", "percent", *".,:-")
        leaves.append((plain(word), counts if word == "0" else not _TRACE.fullmatch(word)))
    return leaves


def _align(file: str, parts: list[MarkedPart], leaves: list[Leaves]) -> list[list[Places]]:
    """Each part's sentences, with the places of their tokens. A file may have traces or leave them out."""
    count = sum(len(part.sentences) for part in parts)
    spoken = [row for row in leaves if any(is_word for _, is_word in row)]
    if count not in (len(leaves), len(spoken)):
        raise InputError(file, None, f"it has {count} sentences, but its text has {len(leaves)}")
    rows = iter(leaves if count == len(leaves) else spoken)
    return [[_places(file, line, words, next(rows)) for line, words in part.sentences] for part in parts]


def _places(file: str, line: int, words: list[str], leaves: Leaves) -> Places:
    """The layers spell some tokens differently, so a stretch that differs fits if its length does."""
    written = [plain(word) for word in words]
    if len(written) < len(leaves) and not any(map(_TRACE.fullmatch, words)):
        leaves = [leaf for leaf in leaves if leaf[1]]
    forms = [form for form, _ in leaves]
    counts = accumulate(is_word for _, is_word in leaves)
    own = [count - 1 if is_word else None for count, (_, is_word) in zip(counts, leaves, strict=True)]
    if written == forms:
        return own
    places: Places = [None] * len(written)
    matcher = SequenceMatcher(None, written, forms)
    if matcher.ratio() < 0.5 and (len(forms) > 2 or len(forms) != len(written)):
        raise InputError(file, line, f"this is not the sentence that is due: {' '.join(forms)[:60]!r}")
    for _, start, end, first, last in matcher.get_opcodes():
        if end - start == last - first:
            places[start:end] = own[first:last]
        elif first < last:
            # One token against several, as in "well-known": all stand for the last.
            places[start:end] = [own[last - 1]] * (end - start)
    return places


def _through(places: list[Places], sentences: list[Sentence]) -> Places:
    """The places counted through all these sentences."""
    starts = accumulate((len(sentence.tokens) for sentence in sentences), initial=0)
    return [
        None if place is None else start + place
        for row, start in zip(places, starts, strict=False)
        for place in row
    ]


def _words(tokens: range, places: Places) -> range:
    found = [place for place in places[tokens.start : tokens.stop] if place is not None]
    return range(found[0], found[-1] + 1) if found else range(0)


def _matching(sentences: list[Sentence], places: list[list[Places]]) -> Iterator[list[Sentence]]:
    """Each part's sentences. A layer may have no line for a tree without words."""
    has_all = sum(map(len, places)) == len(sentences)
    rest = (sentence for sentence in sentences if has_all or sentence.tokens)
    return (list(islice(rest, len(rows))) for rows in places)


def _read_names(
    source: Source, leaves: list[Leaves], sentences: list[Sentence], options: ReadOptions, report: ReadReport
) -> str:
    """Give the tokens their entity types. Returns the document's name, if a .name file has it."""
    try:
        parts = _beside(source, "name", options)
        places = _align(f"{source.name}: {source.stem}.name", parts, leaves) if parts else []
    except InputError as error:
        report.warn(error.file, error.line, f"{error.cause}; the document is read without entity types")
        return ""
    for part, rows, own in zip(parts, places, _matching(sentences, places), strict=True):
        tokens, through = [token for sentence in own for token in sentence.tokens], _through(rows, own)
        for mark in part.marks:
            for place in _words(mark.tokens, through):
                tokens[place].ner = mark.attributes.get("type") or "O"
    return parts[0].name if parts else ""


def _documents(
    parts: list[MarkedPart],
    places: list[list[Places]],
    sentences: list[Sentence],
    name: str,
    report: ReadReport,
) -> Iterator[ParsedDocument]:
    if not parts:
        yield _document(name, "0", sentences)
    for part, rows, own in zip(parts, places, _matching(sentences, places), strict=True):
        parsed, through = _document(part.name or name, part.number, own), _through(rows, own)
        parsed.annotated = True
        for mark in part.marks:
            # APPOS joins the halves of one mention, "Al, the cook", and CoNLL-2012 leaves it out too.
            if mark.tag != "COREF" or mark.attributes.get("type", "").upper() == "APPOS":
                continue
            if not (words := _words(mark.tokens, through)):
                report.tally("mention(s) left out that hold no word, such as traces", parsed.doc_id)
                continue
            if any(mark.attributes.get(offset, "0") != "0" for offset in ("s_off", "e_off")):
                report.tally("mention(s) begin or end inside a token, and take all of it", parsed.doc_id)
            parsed.spans.append(Span(mark.attributes["id"], words))
        yield parsed


def _document(name: str, part: str, sentences: list[Sentence]) -> ParsedDocument:
    spoken = [sentence for sentence in sentences if sentence.tokens]
    doc_id, genre = treebank.part_id(name, part), treebank.genre_of(name)
    return ParsedDocument(doc_id, sentences[0].line, genre=genre, sentences=spoken)
