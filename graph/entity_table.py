"""The entities table: a row for each chain and for each port that stands alone, as the events table has them."""

import logging
import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import reduce
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from verbmotif.graph import entity_choice
from verbmotif.graph.cast import Found, anchor, corrected_cell
from verbmotif.graph.conditions import Condition
from verbmotif.graph.document import Port
from verbmotif.graph.document_set import DocumentSet, Numbers
from verbmotif.graph.entities import ID_SIGN, cast_of, lone_entity
from verbmotif.graph.entity_choice import (
    VALUES,
    EntityChoice,
    check_entity_condition,
    entity_keys,
    is_gold,
    meeting,
    stored_entities,
)
from verbmotif.graph.tables import ENTITIES, KEY_BITS, KINDS, Tables, keys
from verbmotif.support.cache import read_rows, write_rows
from verbmotif.support.errors import VerbmotifError, suggestion

Documents = TypeVar("Documents", bound=DocumentSet)
Mask = NDArray[np.bool_]

BETWEEN_ALIASES = "; "
_TEXT = pa.string()
_DESCRIBED = pa.schema(
    {"key": pa.int64()}
    | dict.fromkeys(("name", "aliases", "entity_type", "gender"), _TEXT)
    | {"main": pa.bool_(), "person": _TEXT}
)
COLUMNS = ["document", "entity", *_DESCRIBED.names[1:-1], "events", "person"]
_STORED = ["name", "aliases", "entityType", "gender", "main", "person"]
# Every word of a lone port's name stands in one of these.
_NAMING = ["tok", "lemma", "phrase", "predictedName", "predictedAliases"]
_TELLING = [*_NAMING, "pos", "upos", "ner", "semClass", "predictedGender", "predictedType"]

log = logging.getLogger("verbmotif")


def entity_table(documents: DocumentSet, chains: str | None, *, lone: bool = True) -> pa.Table:
    """`COLUMNS` and `key`, which is the graph's number for the entity. Conditions on entities are not applied."""
    return _table(documents, chains, lambda _, ports: np.full(len(ports), lone))


def persons(documents: DocumentSet, chains: str | None) -> pa.Table:
    """The rows of `entity_table` that have a `person`."""

    def may_be_persons(_: DocumentSet, ports: pa.Table) -> Mask:
        is_person = pc.or_(
            ports["personGender"].is_valid(), pc.equal(ports["entityType"].fill_null(""), "person")
        )
        return np.asarray(np.isin(ports["doc"], _read_otherwise(documents, chains)) | is_person, bool)

    def write(path: Path) -> None:
        table = _table(documents, chains, may_be_persons)
        write_rows(table.filter(pc.not_equal(table["person"], "")), path)

    with documents.open_cache(for_text=True) as cache:
        return read_rows(cache.file("persons", (documents.seq.tobytes(), chains), write))


def called(documents: DocumentSet, chains: str | None, names: Sequence[str]) -> pa.Table:
    """The rows of `entity_table` but for the lone ports that cannot have one of these names or ids."""

    def may_be_called(part: DocumentSet, ports: pa.Table) -> Mask:
        words = part.read("Port", _NAMING)
        cells = [pc.binary_join(words[n], " ") if n == "predictedAliases" else words[n] for n in _NAMING]
        text = pc.binary_join_element_wise(*cells, " ", null_handling="replace")
        found = np.zeros(len(ports), bool)
        for name in names:
            has = (pc.match_substring(text, word, ignore_case=True) for word in re.findall(r"\w+", name))
            found |= np.asarray(reduce(pc.and_, has, text.is_valid()), bool)
            found |= np.isin(ports["doc"], part.seq[part.catalog["name"] == name.rpartition(ID_SIGN)[0]])
        return found

    return _table(documents, chains, may_be_called)


def with_found(documents: DocumentSet, entities: pa.Table) -> pa.Table:
    """With the column by which a cast list finds each of these entities again."""
    wanted, cells = entities["key"].to_numpy(), dict[int, Any]()
    read = {"Port": ["tokIdx", "gramFct", "cast"], "Verb": ["sentIdx", "tokIdx"], "Sentence": ["tokens"]}
    for tables in (part.tables(read) for part in documents.numbered(wanted >> KEY_BITS).ranges()):
        ports = tables["Port"].filter(np.isin(keys(tables["Port"]), wanted))
        verbs = tables["Verb"].take(pc.index_in(keys(ports, "verb"), keys(tables["Verb"])))
        lines = tables["Sentence"]["tokens"].take(
            pc.index_in(keys(verbs, "sentIdx"), keys(tables["Sentence"]))
        )
        places = (lines, verbs["sentIdx"], verbs["tokIdx"], ports["tokIdx"], ports["gramFct"])
        anchors = map(anchor, *(column.to_pylist() for column in places))
        cells.update(
            zip(keys(ports).to_pylist(), zip(anchors, ports["cast"].to_pylist(), strict=True), strict=True)
        )

    def found(key: int, name: str, gender: str, kind: str, main: bool) -> str:
        own, cast = cells.get(key, ("", None))
        return str((cast and corrected_cell(cast_of(cast))) or Found(name, gender, kind, main, own))

    columns = (entities[name].to_pylist() for name in ("key", *Found._fields[:-1]))
    return entities.append_column("found", pa.array(map(found, *columns), _TEXT))


def stored_columns(
    documents: DocumentSet, chains: str | None, wanted: Numbers, column: str
) -> dict[int, Any]:
    """By their sorted keys, for those of these entities that have a row of their own."""
    gold = documents.where(documents.catalog["annotated"] & (chains != "predicted")).seq
    found: dict[int, Any] = {}
    for label in ENTITIES:
        if len(own := wanted[np.isin(wanted >> KEY_BITS, gold) == (label == "Entity")]):
            rows = documents.look_up(label, [column], own)
            found.update(zip(keys(rows).to_pylist(), rows[column].to_pylist(), strict=True))
    return found


def meeting_conditions(documents: Documents, where: Sequence[str], chains: str | None) -> Documents:
    """The documents that meet the conditions on their columns, and know which entities meet the others."""
    whole, documents = documents, documents.having(where)
    if not (conditions := [one for one in map(Condition.parse, where) if one.is_on_entity]):
        return documents
    for condition in conditions:
        check_entity_condition(condition)
    described = [entity_table(documents.numbered(_read_otherwise(documents, chains)), chains)]
    for one in (one for one in conditions if one.name not in VALUES):
        table = persons(whole, chains) if one.name == "person" else called(whole, chains, one.choices)
        described += [_having(table, one.name, value, whole, chains) for value in one.choices]
    table = pa.concat_tables(described)
    choice = EntityChoice(conditions, chains, table["key"].to_numpy(), meeting(table, conditions))
    return replace(documents, entities=choice)


def chosen_entities(documents: DocumentSet) -> Numbers:
    """The keys of those that meet the conditions."""
    choice = documents.entities
    assert choice

    def find() -> list[int]:
        parts = documents.scan(entity_choice.COLUMNS)
        return [
            key
            for own in parts
            for key in np.unique(entity_keys(own, choice.chains)[choice.ports(own)]).tolist()
        ]

    return np.asarray(documents.kept("entities", find, choice.conditions, choice.chains), np.int64)


def _having(entities: pa.Table, column: str, value: str, whole: DocumentSet, chains: str | None) -> pa.Table:
    """A mistyped name must not pass for somebody who does nothing, nor a short one for all that they do."""
    has = meeting(entities, [Condition(column, "=", value)])
    if not has.any():
        hint = name_hint(value, pa.concat_tables([entities, persons(whole, chains)]), column)
        raise VerbmotifError(f"no entity of {whole.owner} has the {column} {value!r}: {hint}")
    if column == "name" and len(others := entities.filter(~has & also_called(entities, value))):
        log.warning(
            "%r is also an alias of %s, whom this leaves out",
            value,
            ", ".join(others["name"].unique()[:3].to_pylist()),
        )
    return entities.filter(has)


def also_called(entities: pa.Table, name: str) -> Mask:
    aliases = pc.binary_join_element_wise("", entities["aliases"], "", BETWEEN_ALIASES)
    return np.asarray(
        pc.match_substring(aliases, f"{BETWEEN_ALIASES}{name}{BETWEEN_ALIASES}", ignore_case=True), bool
    )


def name_hint(typed: str, entities: pa.Table, column: str = "name") -> str:
    """The busiest entity that has these letters in its name, with any accents, or else a name like them."""
    entities = entities.sort_by([("events", "descending")])
    bare = _without_accents(pa.chunked_array([[typed]]))[0].as_py()
    alike = also_called(entities, typed) | np.asarray(
        pc.match_substring(_without_accents(entities[column]), bare), bool
    )
    if alike.any():
        return f"did you mean {entities[column][int(alike.argmax())]}?"
    proper = (name for name in entities[column].unique()[:20_000].to_pylist() if not name.islower())
    return suggestion(typed, proper, "`verbmotif entities` lists them")


def _without_accents(names: pa.ChunkedArray) -> pa.ChunkedArray:
    return pc.replace_substring_regex(pc.utf8_normalize(pc.utf8_lower(names), "NFKD"), r"\p{Mn}", "")


def _read_otherwise(documents: DocumentSet, chains: str | None) -> Numbers:
    """What a port's derived columns say of its entity holds for the document's usual chains, and not for these."""
    return documents.where(documents.catalog["annotated"] & (chains == "predicted")).seq


def _table(
    documents: DocumentSet, chains: str | None, wanted: Callable[[DocumentSet, pa.Table], Mask]
) -> pa.Table:
    """`wanted` says which of some documents' ports get a row if they stand alone."""
    described, events = [_DESCRIBED.empty_table()], [np.empty(0, np.int64)]
    for tables in documents.scan(entity_choice.COLUMNS) if len(documents) else ():
        part, entity = documents.numbered(tables["Document"]["doc"]), entity_keys(tables, chains)
        stored = stored_entities(tables | {label: part.read(label, _STORED) for label in ENTITIES}, chains)
        texts = [stored[name] for name in _STORED]
        texts[1] = pc.binary_join(texts[1], BETWEEN_ALIASES)
        filled = [column.fill_null("" if column.type == _TEXT else False) for column in texts]
        is_lone = wanted(part, tables["Port"]) & ~np.isin(entity, keys(stored))
        lone = _lone(part, tables, np.unique(entity[is_lone]), chains)
        described.append(
            rows := pa.concat_tables([pa.table([keys(stored), *filled], schema=_DESCRIBED), lone])
        )
        entity, key = np.sort(entity), rows["key"].to_numpy()
        events.append(entity.searchsorted(key, "right") - entity.searchsorted(key))
    table = (
        pa.concat_tables(described).append_column("events", pa.array(np.concatenate(events))).sort_by("key")
    )
    doc, first = np.divmod(table["key"].to_numpy(), 1 << KEY_BITS)
    names = pa.array(documents.catalog["name"].tolist(), _TEXT).take(documents.seq.searchsorted(doc))
    ids = pc.binary_join_element_wise(names, pa.array(first).cast(_TEXT), ID_SIGN)
    # One who is joined to nobody has an id all the same.
    is_single = pc.and_(pc.equal(table["person"], ""), pc.equal(table["entity_type"], "person"))
    person = pc.if_else(is_single, ids, table["person"])
    table = table.drop_columns("person").append_column("document", names).append_column("entity", ids)
    return (
        table.append_column("person", person).select([*COLUMNS, "key"]).filter(pc.greater(table["events"], 0))
    )


def _lone(part: DocumentSet, tables: Tables, wanted: Numbers, chains: str | None) -> pa.Table:
    if not len(wanted):
        return _DESCRIBED.empty_table()
    if len(wanted) > len(tables["Port"]) // 4:
        ports = (ports := part.read("Port", _TELLING)).filter(np.isin(keys(ports), wanted))
    else:
        ports = part.look_up("Port", _TELLING, wanted)
    fields = [KINDS["Port"].fields[name].field for name in _TELLING]
    cells = (ports[name].fill_null([] if name == "predictedAliases" else "").to_pylist() for name in _TELLING)
    rows = []
    for key, gold, *values in zip(
        keys(ports).to_pylist(), is_gold(ports, tables, chains).tolist(), *cells, strict=True
    ):
        one = lone_entity(Port("", **dict(zip(fields, values, strict=True))), predicted=not gold)
        rows.append(
            (key, one.name, BETWEEN_ALIASES.join(one.aliases), one.entity_type, one.gender, False, one.person)
        )
    return pa.table(list(map(list, zip(*rows, strict=True))), schema=_DESCRIBED)
