"""Read texts from JSON: an object a line, or a list of objects."""

import io
import re
from collections.abc import Iterator
from typing import Any

from verbmotif.loaders import limits
from verbmotif.loaders.formats.json_stream import DECODER, json_error, json_values
from verbmotif.loaders.formats.raw_text import has_body, unescaped
from verbmotif.loaders.formats.texts.rows import Row, Table
from verbmotif.loaders.reading import ReadOptions, ReadReport, Source
from verbmotif.loaders.sources.archives import BUFFER
from verbmotif.loaders.sources.decoding import read_blocks, text_fault, unchecked_lines
from verbmotif.loaders.syntax.pieces import Piece
from verbmotif.support.errors import InputError

# A list, or an object that goes on with a key on its second line.
_NOT_BY_LINE = re.compile(r'\s*+(?:\[|\{[^\n]*+\n\s*+")')
_ARTICLE = {"id", "url", "title", "text"}


def read_json(source: Source, options: ReadOptions, report: ReadReport) -> Iterator[Piece]:
    start = io.StringIO(
        source.stream.peek(BUFFER).decode(source.encoding, errors="replace"), newline=None
    ).read()
    rows = (_streamed if _NOT_BY_LINE.match(start) else _by_line)(source)
    return Table(source.name, source.stem, options, report).read(_articles_tidied(rows, source.name, report))


def _by_line(source: Source) -> Iterator[Row | InputError]:
    for number, line in unchecked_lines(source, limits.JSON_BYTES.most):
        if line is None:
            yield limits.JSON_BYTES.error(source.name, number)
        elif line.strip():
            yield text_fault(source, number, line) or _parsed(source.name, number, line)


def _parsed(file: str, number: int, line: str) -> Row | InputError:
    try:
        return _row(file, number, DECODER.decode(line))
    except (RecursionError, ValueError) as error:
        return json_error(error, file, number, is_line=True)


def _streamed(source: Source) -> Iterator[Row | InputError]:
    try:
        for line, value, _ in json_values(source.name, read_blocks(source)):
            yield _row(source.name, line, value)
    except InputError as error:
        yield InputError(error.file, error.line, f"{error.cause}; the rest of the file is not read")


def _row(file: str, line: int, value: Any) -> Row | InputError:
    if isinstance(value, dict):
        return Row(line, value)
    return InputError(
        file, line, f'a row must be an object such as {{"text": ...}}, but is {str(value)[:60]}'
    )


def _articles_tidied(
    rows: Iterator[Row | InputError], file: str, report: ReadReport
) -> Iterator[Row | InputError]:
    """WikiExtractor's JSON gives the same documents as its `<doc>` files, whose texts start with the title."""
    for row in rows:
        if not isinstance(row, Row) or not _is_article(row.cells):
            yield row
            continue
        cells = {name: unescaped(cell) for name, cell in row.cells.items()}
        title, text = cells["title"], cells["text"]
        if has_body(title, text, f"{file}:{row.line}", report):
            yield Row(
                row.line, cells | {"text": text if text.startswith(f"{title}\n") else f"{title}\n\n{text}"}
            )


def _is_article(cells: dict[str, Any]) -> bool:
    return (
        cells.keys() - {"revid"} == _ARTICLE
        and all(isinstance(cell, str) for cell in cells.values())
        and ("revid" in cells or "curid=" in cells["url"])
    )
