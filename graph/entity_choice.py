"""Which entities meet conditions such as `gender=female`, read from the columns of the tables that hold no text."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import ArrayLike, NDArray

from verbmotif.graph.conditions import Condition
from verbmotif.graph.lexicon import ENTITY_TYPES
from verbmotif.graph.names import FEMALE, MALE
from verbmotif.graph.tables import ENTITIES, KEY_BITS, Columns, Tables, keys
from verbmotif.support.errors import VerbmotifError

# The columns that have few values. `name` and `person` are text.
VALUES = {"gender": (FEMALE, MALE), "main": ("true", "false"), "entity_type": ENTITY_TYPES}
COLUMNS: Columns = {
    "Document": ["annotated"],
    "Port": ["entity", "predictedEntity", "entityType", "personGender"],
    **dict.fromkeys(ENTITIES, ("entityType", "gender", "main")),
}


@dataclass(frozen=True, eq=False)
class EntityChoice:
    """An entity is a whole chain here, also where --min-probability cuts it."""

    conditions: Sequence[Condition]
    chains: str | None
    # The keys of the entities for which those columns are not enough, and whether each meets all.
    described: NDArray[np.int64]
    met: NDArray[np.bool_]

    @property
    def only_in(self) -> NDArray[np.int64] | None:
        """The `seq` of the documents that have such entities, if a name tells that."""
        is_named = any(one.name not in VALUES and one.sign == "=" for one in self.conditions)
        return self.described[self.met] >> KEY_BITS if is_named else None

    def ports(self, tables: Tables) -> NDArray[np.bool_]:
        """For each port, whether its entity meets the conditions. The tables have `COLUMNS`."""
        ports, entity, stored = (
            tables["Port"],
            entity_keys(tables, self.chains),
            stored_entities(tables, self.chains),
        )
        # A port that stands alone has no row there, and speaks for itself.
        kind = pc.coalesce(ports["entityType"], pc.if_else(ports["personGender"].is_valid(), "person", None))
        lone = self._meet(ports["personGender"], pa.repeat(False, len(ports)), kind)
        meets = self._meet(stored["gender"], stored["main"], stored["entityType"])
        return _replaced(_replaced(lone, entity, keys(stored), meets), entity, self.described, self.met)

    def _meet(self, gender: pa.Array, main: pa.Array, kind: pa.Array) -> NDArray[np.bool_]:
        """An entity that is not `described` has no name that the conditions speak of."""
        columns = {"gender": gender, "main": main, "entity_type": kind}
        nameless = dict.fromkeys(("name", "person"), pa.nulls(len(kind), pa.bool_()))
        return meeting(pa.table(columns | nameless), self.conditions)


def _replaced(
    values: NDArray[np.bool_], entity: ArrayLike, known: ArrayLike, theirs: ArrayLike
) -> NDArray[np.bool_]:
    """With `theirs` for the ports whose entity is `known`."""
    place = pc.index_in(pa.array(entity), pa.array(np.asarray(known), pa.int64()))
    return np.asarray(pc.coalesce(pa.array(theirs, pa.bool_()).take(place), values), bool)


def entity_keys(tables: Tables, chains: str | None) -> NDArray[np.int64]:
    """For each port, the number that the graph has as its `entity` or `predictedEntity`."""
    ports = tables["Port"]
    first = pc.if_else(is_gold(ports, tables, chains), ports["entity"], ports["predictedEntity"])
    return np.asarray(
        keys(ports.append_column("first", pc.coalesce(first, ports["idx"]).fill_null(0)), "first")
    )


def stored_entities(tables: Tables, chains: str | None) -> pa.Table:
    """The rows of both entity tables that are of the chosen chains."""
    return pa.concat_tables(
        tables[label].filter(is_gold(tables[label], tables, chains) == (label == "Entity"))
        for label in ENTITIES
    )


def is_gold(rows: pa.Table, tables: Tables, chains: str | None) -> NDArray[np.bool_]:
    annotated = tables["Document"]["doc"].filter(tables["Document"]["annotated"])
    return np.isin(rows["doc"], annotated) & (chains != "predicted")


def meeting(entities: pa.Table, conditions: Sequence[Condition]) -> NDArray[np.bool_]:
    """In any letter case. `!=` is all the others, so also those that have no value."""
    meets = np.ones(len(entities), bool)
    for condition in conditions:
        cells = entities[condition.name].combine_chunks().dictionary_encode(null_encoding="encode")
        values = pc.utf8_lower(cells.dictionary.cast(pa.string())).fill_null("")
        among = np.asarray(pc.is_in(values, pc.utf8_lower(pa.array(condition.choices))), bool)
        meets &= (among == (condition.sign == "="))[cells.indices]
    return meets


def check_entity_condition(condition: Condition) -> None:
    if condition.name not in (*VALUES, "name", "person"):
        raise VerbmotifError(
            f"an entity has no column {condition.name!r}: it has {', '.join(VALUES)}, name and person"
        )
    if condition.sign not in ("=", "!="):
        raise VerbmotifError(f"{condition}: an entity's {condition.name} takes = or !=")
    allowed = VALUES.get(condition.name)
    if allowed and (wrong := [value for value in condition.choices if value.lower() not in allowed]):
        raise VerbmotifError(
            f"an entity's {condition.name} is never {wrong[0]!r}: it may be {', '.join(allowed)}"
        )
