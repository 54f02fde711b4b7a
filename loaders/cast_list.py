"""The cast list: the entities table after a user has edited it, and its corrections as a step after the pipeline."""

import os
import re
import unicodedata
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from verbmotif.graph.cast import Correction, Found, read_found, with_corrections, written_person
from verbmotif.graph.document import Document
from verbmotif.graph.entities import ENTITY_ID
from verbmotif.graph.entity_choice import VALUES
from verbmotif.graph.names import FEMALE, MALE, full_name
from verbmotif.graph.packing import unpacked
from verbmotif.graph.tables import CONTENT, to_documents
from verbmotif.loaders.formats.texts import columns, values
from verbmotif.loaders.pipeline.listing import Origin
from verbmotif.loaders.pipeline.running import FinishedDocument, Pipeline, rows_of
from verbmotif.loaders.reading import ReadOptions, ReadReport
from verbmotif.loaders.side_tables import read_side_table
from verbmotif.support.errors import InputError
from verbmotif.support.table_files import as_typed

_ANY = "*"
# Such as 1.5E+10, 03-Mar and 9:30 AM.
_SPREADSHEET_VALUE = re.compile(r"[^\w*]*(?:[^\W\d]{3}\W+)?\d(?:[^\w*]|\d|[^\W\d]{1,3}(?![^\W\d]))*")
_TRUTH = dict.fromkeys(("true", "1", "yes", "y", "x", "wahr", "vrai", "verdadero"), "true") | dict.fromkeys(
    ("false", "0", "no", "n", "falsch", "faux", "falso"), "false"
)
_SPELLINGS = {
    "gender": {"f": FEMALE, "woman": FEMALE, "m": MALE, "man": MALE},
    "main": _TRUTH,
    "entity_type": {"organisation": "organization"},
}


class _Row(NamedTuple):
    """None stands for a column that the table lacks."""

    line: int
    document: str | None
    entity: str | None
    name: str | None
    entity_type: str | None
    gender: str | None
    main: str | None
    person: str | None
    found: str | None


class CastList:
    """It is read at once, so that a mistake in it costs no parsing."""

    def __init__(self, path: str | os.PathLike[str]) -> None:
        self.path, self._file, self._notes = Path(os.path.realpath(path)), str(path), ReadReport()
        rows = list(self._rows(Path(path)))
        persons = self._persons(rows)
        self.corrections = [one for row in rows for one in self._corrections(row, persons.get(row.line))]
        lines = {one.line for one in self.corrections}
        self._edited = {row.line: row for row in rows if row.line in lines}

    def beyond(self, found: Iterable[str]) -> list[dict[str, Any]]:
        """The edited rows that a new list with these cells under `found` would lose, with what each says."""
        listed = {one for cell in found for one in read_found(cell)}
        rows = {}
        for one in self.corrections:
            if one.is_general or one.found not in listed:
                row = self._edited[one.line]
                rows[one.line] = row._asdict() | {
                    "found": row.found or row.name,
                    "person": one.values.get("person"),
                }
        return list(rows.values())

    def applied(self, documents: list[FinishedDocument], pipeline: Pipeline) -> list[FinishedDocument]:
        """Only the documents that it speaks of are made again. Each row that fits nothing goes to the report."""
        wanted = self._by_document({listing.name for listing, _ in documents})
        spoken_of, fitting = [one for one in documents if one.listing.name in wanted], set[int]()

        def corrected() -> Iterator[tuple[Origin, Document]]:
            for rows in rows_of(spoken_of):
                for document in to_documents(unpacked(rows, CONTENT)):
                    document, fit = with_corrections(document, wanted[document.doc_id])
                    fitting.update(map(id, fit))
                    yield Origin(self._file), document

        made = {one.listing.name: one for bundle in pipeline.run(corrected()) for one in bundle}
        pipeline.report.merge(self._notes)
        for one in (one for one in self.corrections if id(one) not in fitting):
            cause = f"this row changes nothing: no entity in {one.documents!r} is found as {one.found.name!r}"
            pipeline.report.warn(one.file, one.line, cause)
        return [_in_place_of(one, made.get(one.listing.name, one)) for one in documents]

    def _by_document(self, names: Collection[str]) -> dict[str, list[Correction]]:
        wanted = defaultdict(list)
        for one in self.corrections:
            # A spreadsheet makes 1.1 of the id 1.10, but leaves 1.10#7 alone.
            own = ENTITY_ID.fullmatch(self._edited[one.line].entity or "")
            if (
                own
                and _is_respelled(own[1], one.documents)
                and (one.documents not in names or _is_same_number(own[1], one.documents))
            ):
                wanted[own[1]].append(one)
            elif one.is_general and one.documents not in names:
                pattern = re.compile(".*".join(map(re.escape, one.documents.split(_ANY))), re.DOTALL)
                for name in filter(pattern.fullmatch, names):
                    wanted[name].append(one)
            else:
                wanted[one.documents].append(one)
        return wanted

    def _rows(self, path: Path) -> Iterator[_Row]:
        def is_header(cells: list[str]) -> bool:
            return columns.column(cells, "name", ()) is not None

        # Not with the input's --encoding, since verbmotif wrote this file.
        grid, rows = read_side_table(path, ReadOptions(), self._notes, is_header)
        if not is_header(grid.names):
            fix = "write one with `verbmotif entities --out cast.csv`"
            raise InputError(
                self._file, grid.line, f"a cast list has a column 'name', and this has none: {fix}"
            )
        names = [columns.column(grid.names, name, ()) for name in _Row._fields[1:]]
        if (named := _Row(0, *names)).entity and not named.found:
            cause = "the column 'found' is missing, which tells your edits from the rest"
            raise InputError(self._file, grid.line, f"{cause}: write the list again, and keep it")
        for line, cells in rows:
            row = _Row(line, *(name and as_typed(values.label(cells.get(name))) for name in names))
            yield row._replace(**{name: self._value(row, name) for name in VALUES if getattr(row, name)})

    def _value(self, row: _Row, column: str) -> Any:
        typed = getattr(row, column).casefold()
        if (value := _SPELLINGS[column].get(typed, typed)) not in VALUES[column]:
            cause = f"{column} is {getattr(row, column)!r}, but must be {', '.join(VALUES[column])} or empty"
            raise InputError(self._file, row.line, cause)
        return value

    def _persons(self, rows: Sequence[_Row]) -> dict[int, str]:
        """By line, an id that lasts for the rows that say who they are by an entity's id, which an edit would shift."""
        of_entity, persons = {row.entity: row for row in reversed(rows)}, dict[int, str]()
        for row in rows:
            joined = self._joined(row, of_entity)
            last = joined[-1]
            is_own, name = last.person == last.entity and bool(last.entity), last.name or ""
            # Its own id tells one with a full name from their namesakes.
            is_apart = is_own and any(map(_default_person, read_found(last.found or "")))
            # A person's full name needs no id: it joins its bearers, also after it has been changed.
            joins = _default_person(Found(name, entity_type=last.entity_type or "person"))
            if len(joined) > 1 or is_apart or (is_own and _ANY in (row.document or "") and not joins):
                typed = "" if ENTITY_ID.fullmatch(last.person or "") else last.person
                person = typed or full_name(name) * (not is_apart) or f"{name} ({last.entity})"
                persons |= dict.fromkeys((one.line for one in joined), person)
        return persons

    def _joined(self, row: _Row, of_entity: dict[str | None, _Row]) -> list[_Row]:
        """The row, the one whose entity it has as its person, and so on. A circle ends at its first line."""
        joined = [row]
        while ENTITY_ID.fullmatch(person := joined[-1].person or "") and person != joined[-1].entity:
            if person not in of_entity:
                cause = f"person is {person!r}, and no row has that under 'entity'"
                raise InputError(
                    self._file, joined[-1].line, f"{cause}: keep its row and that column, or type a name"
                )
            if of_entity[person] in joined:
                return [*joined, min(joined[joined.index(of_entity[person]) :])]
            joined.append(of_entity[person])
        return joined

    def _corrections(self, row: _Row, person: str | None) -> Iterator[Correction]:
        if not (cell := row.found or row.name):
            raise InputError(self._file, row.line, "this row names nobody: fill in found, or name")
        own = ENTITY_ID.fullmatch(row.entity or "")
        documents = row.document or (own[1] if own else _ANY)
        for found in read_found(cell):
            if edits := _edits(row, found) | ({"person": person} if person else {}):
                yield Correction(self._file, row.line, documents, found, edits, _ANY in documents)


def _edits(row: _Row, found: Found) -> dict[str, Any]:
    """The cells that differ from what was found."""
    edits: dict[str, Any] = {
        name: cell
        for name in ("gender", "entity_type")
        if (cell := getattr(row, name)) is not None and cell != getattr(found, name)
    }
    if row.main and ((row.main == "true") != found.main or not found.anchor):
        edits["main"] = row.main == "true"
    if (name := _plain(row.name or "")) not in ("", _plain(found.name)) and not _is_respelled(
        found.name, name
    ):
        edits["name"] = name
    usual = row.entity, _default_person(found), full_name(row.name or ""), written_person(row.found or "")
    if row.person and row.person not in usual:
        edits["person"] = _plain(row.person)
    return edits


def _plain(typed: str) -> str:
    """Two names that look alike must be alike, or they would join nobody."""
    return " ".join(unicodedata.normalize("NFC", typed).split())


def _default_person(found: Found) -> str:
    return full_name(found.name) if found.entity_type == "person" else ""


def _is_respelled(written: str, saved: str) -> bool:
    """Whether a spreadsheet has taken the text for a number, a date or a truth value."""
    if written.casefold() in ("true", "false"):
        return saved.casefold() in _TRUTH
    return bool(re.search(r"\d", written) and _SPREADSHEET_VALUE.fullmatch(saved))


def _is_same_number(one: str, other: str) -> bool:
    try:
        return float(one) == float(other.replace(",", "."))
    except ValueError:
        return False


def _in_place_of(old: FinishedDocument, new: FinishedDocument) -> FinishedDocument:
    kept = {name: getattr(old.listing, name) for name in ("origin", "named_by_file", "words")}
    return FinishedDocument(new.listing._replace(**kept), new.place)
