"""Texts, parses and documents as a batch run keeps them: gzipped JSON, a record a line.

They are a cache, and promise nothing to another release. The fields go by name, so that a new one does no harm.
"""

import gzip
import json
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import fields
from itertools import islice
from pathlib import Path
from typing import Any, TypeVar, cast

from verbmotif.graph.document import Document, Edge, Mention, Port, Verb
from verbmotif.loaders.syntax.texts import Parse, Piece, RawText
from verbmotif.loaders.syntax.trees import Sentence, Token
from verbmotif.support.files import atomic_write

WORK_FOLDER = "motifs-work"
# It lists the files of resolved documents, which make the work folder an input.
INDEX = "documents.json"

T = TypeVar("T")
Columns = dict[str, list[Any]]

_PARTS = {"verbs": Verb, "edges": Edge, "predicted": Edge, "mentions": Mention}


def write_lines(path: Path, lines: Iterable[str]) -> None:
    with atomic_write(path) as partial, gzip.open(partial, "wt", compresslevel=1, encoding="ascii") as stream:
        stream.writelines(f"{line}\n" for line in lines)


def read_lines(path: Path) -> Iterator[str]:
    with gzip.open(path, "rt", encoding="ascii") as stream:
        yield from stream


def pack(file: str, piece: Piece) -> str:
    """`file` is where the piece was read."""
    record = {field.name: getattr(piece, field.name) for field in fields(piece)}
    if isinstance(piece, Document):
        record |= {name: _columns(record[name], kind) for name, kind in _PARTS.items()}
        record["verbs"]["ports"] = [len(verb.ports) for verb in piece.verbs]
        record["ports"] = _columns(piece.ports, Port)
    return json.dumps([file, record])


def unpack(line: str) -> tuple[str, Piece]:
    file, record = json.loads(line)
    if "verbs" not in record:
        return file, RawText(**record)
    ports, verbs = iter(_records(record.pop("ports"), Port)), record["verbs"]
    verbs["ports"] = [list(islice(ports, count)) for count in verbs["ports"]]
    verbs["verb_rels"] = map(tuple, verbs["verb_rels"])
    return file, Document(**record | {name: _records(record[name], kind) for name, kind in _PARTS.items()})


def read_documents(path: Path) -> Iterator[tuple[str, Document]]:
    """The first line of a file of documents is the report of making them."""
    return cast(Iterator[tuple[str, Document]], map(unpack, islice(read_lines(path), 1, None)))


def kept_documents(folder: Path) -> list[Path] | None:
    """The files of resolved documents, if this is a run's work folder, or its `--out` and holds none of its inputs."""
    for work in folder, folder / WORK_FOLDER:
        if work.resolve().name == WORK_FOLDER and (work / INDEX).is_file():
            index = json.loads((work / INDEX).read_bytes())
            return (
                [work / name for name in index["files"]]
                if work == folder or index["apart_from_inputs"]
                else None
            )
    return None


def pack_parse(parse: Parse) -> str:
    sentences, offsets = parse
    tokens = [token for sentence in sentences for token in sentence.tokens]
    return json.dumps([[len(sentence.tokens) for sentence in sentences], _columns(tokens, Token), offsets])


def unpack_parse(line: str) -> Parse:
    lengths, columns, offsets = json.loads(line)
    tokens = iter(_records(columns, Token))
    return [Sentence(list(islice(tokens, length)), automatic=True) for length in lengths], offsets


def _columns(records: Sequence[Any], kind: Any) -> Columns:
    return {field.name: [getattr(record, field.name) for record in records] for field in fields(kind)}


def _records(columns: Columns, kind: type[T]) -> list[T]:
    # A field that was added since comes last, and so keeps its default.
    return list(map(kind, *columns.values()))
