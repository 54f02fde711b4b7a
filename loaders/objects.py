"""Documents from what a Python program holds: `Document`s, spaCy's `Doc`s and DataFrames."""

import sys
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any

import pandas as pd

from verbmotif.graph.document import Document
from verbmotif.loaders.formats.texts.columns import distinct
from verbmotif.loaders.formats.texts.rows import Row, Table
from verbmotif.loaders.inputs import finished
from verbmotif.loaders.pipeline.listing import Origin
from verbmotif.loaders.reading import ReadOptions, ReadReport
from verbmotif.loaders.syntax import lemmas
from verbmotif.loaders.syntax.parsing import require_parser
from verbmotif.loaders.syntax.pieces import Piece, RawText
from verbmotif.loaders.syntax.trees import ROOT, Parse, Sentence, Token
from verbmotif.support.errors import InputError


def is_object(given: object) -> bool:
    return isinstance(given, Document | pd.DataFrame) or _is_doc(given)


def _is_doc(given: object) -> bool:
    """Whoever holds a Doc has imported spaCy."""
    return (tokens := sys.modules.get("spacy.tokens")) is not None and isinstance(given, tokens.Doc)


def read_objects(
    objects: Iterable[tuple[int, Any]], options: ReadOptions, report: ReadReport
) -> Iterator[tuple[Origin, Piece]]:
    """Each object comes with its number, which messages give in place of a line. A DataFrame's rows have their own."""
    docs = Table("<Doc>", "doc", replace(options, text_column="text"), report)
    frames = Table("<DataFrame>", "row", options, report)
    for number, given in objects:
        file = f"<{type(given).__name__}>"
        try:
            pieces: Iterable[Piece]
            if isinstance(given, Document):
                # Here, since pydantic takes a tenth of a second to start, which every command would pay.
                from verbmotif.loaders.soundness import sound

                pieces = finished([sound(given, report, file, number)], options, report)
            elif isinstance(given, pd.DataFrame):
                pieces = finished(frames.read(_rows(given)), options, report)
            else:
                pieces = _of_doc(given, docs, number)
            for piece in pieces:
                if isinstance(piece, RawText):
                    require_parser(options, file)
                yield Origin(file), piece
        except InputError as error:
            report.fail(error)


def _rows(frame: pd.DataFrame) -> Iterator[Row]:
    """An index with a name is a column like any other."""
    if any(name is not None and name not in frame.columns for name in frame.index.names):
        frame = frame.reset_index(allow_duplicates=True)
    names = distinct(map(str, frame.columns))
    for number, cells in enumerate(frame.itertuples(index=False, name=None), 1):
        known = (None if cell is pd.NA or cell is pd.NaT else cell for cell in cells)
        yield Row(number, dict(zip(names, known, strict=True)))


def _of_doc(doc: Any, table: Table, number: int) -> Iterable[Piece]:
    """The keys of `user_data` are its columns. spaCy's own resolver leaves its chains in `spans`."""
    cells = {name: value for name, value in doc.user_data.items() if isinstance(name, str)}
    if chains := [spans for name, spans in doc.spans.items() if name.startswith("coref_clusters")]:
        cells["clusters"] = [[[span.start_char, span.end_char] for span in spans] for spans in chains]
    options, report = table.options, table.report
    piece = table.piece(Row(number, cells | {"text": doc.text}))
    if isinstance(piece, RawText) and not options.reparse and all(map(doc.has_annotation, ("DEP", "POS"))):
        return [replace(one, parser="") for one in piece.to_documents(_parse(doc), options, report)]
    return finished([piece], options, report)


def _parse(doc: Any) -> Parse:
    """spaCy makes tokens of line breaks and runs of spaces. Their dependents go to the next word above."""
    sentences, offsets = [], []
    for span in doc.sents:
        words = [word for word in span if not word.is_space]
        places = {word.i: place for place, word in enumerate(words)}
        tokens = []
        for word in words:
            head = next((places[above.i] for above in word.ancestors if above.i in places), ROOT)
            lemma = lemmas.mended(word.lemma_, word.text, word.tag_) or lemmas.lemma(word.text, word.tag_)
            label = "root" if head == ROOT else word.dep_
            feats, ner = str(word.morph), word.ent_type_ or "O"
            tokens.append(Token(word.text, lemma, word.tag_, word.pos_, head, label, feats=feats, ner=ner))
            offsets.append((word.idx, word.idx + len(word) - 1))
        sentences += [Sentence(tokens, automatic=True)] * bool(tokens)
    return sentences, offsets
