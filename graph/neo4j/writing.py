"""Documents as store/create.cypher takes them."""

import re
from functools import cache
from typing import Any

import pyarrow as pa

from verbmotif.graph.store.records import properties
from verbmotif.graph.store.tables import Tables, place, to_tables

# The columns that follow a part's properties, to say what it is joined to.
_JOINS = {"Port": ["verb"], "COREF": ["idx", "target"], "PREDICTED": ["idx", "target"]}


class _Unprinted(list[Any]):
    """The driver writes out every parameter for its debug log, even when that is off."""

    def __repr__(self) -> str:
        return f"<{len(self)} documents>"


@cache
def with_properties(query: str) -> str:
    """Every property is named, whether a batch has it or not, so that the server plans one query."""
    placed = place(to_tables([]), "", 0)

    def filled(label: re.Match[str]) -> str:
        names = properties(label[1], placed[label[1]]).column_names
        return f":{label[1]} {{{', '.join(f'`{name}`: part[{n}]' for n, name in enumerate(names))}}}"

    return re.sub(r":(\w+) \{\}", filled, query)


def nested(placed: Tables) -> list[dict[str, list[Any]]]:
    """For each document, its parts by their label."""
    documents: dict[int, dict[str, list[Any]]] = {
        seq: {label: [] for label in placed} for seq in placed["Document"]["doc"].to_pylist()
    }
    for label, table in placed.items():
        if len(table):
            columns = [*properties(label, table).columns, *(table[name] for name in _JOINS.get(label, ()))]
            parts = zip(*map(_values, columns), strict=True)
            for seq, part in zip(_values(table["doc"]), parts, strict=True):
                documents[seq][label].append(part)
    return _Unprinted(documents.values())


def _values(column: pa.ChunkedArray) -> list[Any]:
    return [None] * len(column) if column.null_count == len(column) else list(column.to_pylist())
