"""The console: named queries and the user's own Cypher, which runs in the API's sandbox."""

from collections.abc import Hashable
from functools import partial
from typing import Any

import pandas as pd

import verbmotif
from verbmotif.cypher import parameters
from verbmotif.explorer.address import Address
from verbmotif.explorer.visit import Visit
from verbmotif.support.cells import flat, json_or_text

_ROWS, _CSV_ROWS = 500, 1_000_000
# In characters: of a cell, and of all cells of a page.
_CELL, _PAGE = 600, 2_000_000


def form(address: Address) -> dict[str, Any]:
    """What the form needs, even if the query fails."""
    named = verbmotif.named_queries().to_dict("records")
    return {"named": named, "schema": verbmotif.graph_schema().to_dict("records"), "takes": _takes(address)}


def show(visit: Visit) -> None:
    address, query = visit.address, _query(visit.address)
    visit.shown["lacking"] = [
        name for name, default in _takes(address).items() if default == "?" and not address.text(f"p.{name}")
    ]
    if not query or visit.shown["lacking"]:
        return
    if address.text("view") == "graph":
        from verbmotif.explorer.drawing import draw

        network = verbmotif.query_network(visit.graph, query, limit=_ROWS, **_arguments(visit))
        visit.shown.update(
            drawing=draw(network, partial(_node_link, address)), most_rows=_ROWS, cut=network.graph["cut"]
        )
        ran = network.graph
    else:
        found = verbmotif.query(visit.graph, query, limit=_ROWS + 1, **_arguments(visit))
        rows, ran = _texts(found.head(_ROWS)), found.attrs
        visit.shown.update(columns=list(found.columns), rows=rows, cut=len(rows) < len(found))
    if _is_named(query):
        visit.shown.update(cypher=ran["cypher"], console=address.in_console(ran["cypher"], ran["parameters"]))
    given_flags = {"param": [f"{name}={value}" for name, value in _given(address).items()]}
    visit.shown["command"] = visit.command("query", [query], given_flags | _settings(visit))


def table(visit: Visit) -> pd.DataFrame:
    found = verbmotif.query(visit.graph, _query(visit.address), limit=_CSV_ROWS + 1, **_arguments(visit))
    if len(found) > _CSV_ROWS:
        raise verbmotif.QueryError(
            f"the result has more than {_CSV_ROWS:,} rows: `verbmotif query` writes any number"
        )
    return found


def _query(address: Address) -> str:
    return address.text("query").replace("\r\n", "\n").strip()


def _is_named(query: str) -> bool:
    return query in set(verbmotif.named_queries()["name"])


def _takes(address: Address) -> dict[str, str]:
    """The query's parameters with their defaults, of which ? stands for none."""
    query, usages = _query(address), verbmotif.named_queries().set_index("name")["parameters"]
    if query not in usages:
        return {name: "" for name in parameters(query) if name != "corpus"}
    takes = dict(usage.split("=") for usage in usages[query].split())
    return takes | (
        {"window": address.text("window")} if "window" in takes and address.text("window") else {}
    )


def _given(address: Address) -> dict[str, str]:
    """As typed. The window of the settings stands in for one that is left empty."""
    takes = _takes(address)
    carried = {"window": takes["window"]} if address.text("window") and takes.get("window") else {}
    return carried | {name: text for name in takes if (text := address.text(f"p.{name}"))}


def _settings(visit: Visit) -> dict[str, Any]:
    chains = ["chains", "min-probability"] if _is_named(_query(visit.address)) else []
    return {"corpus": visit.corpus} | visit.address.keywords(chains)


def _arguments(visit: Visit) -> dict[str, Any]:
    address = visit.address
    address.value("timeout")  # A mistake in it is to be told, where `time_limit` would pass over it.
    typed = str if _is_named(_query(address)) else json_or_text
    values = {name: typed(text) for name, text in _given(address).items()}
    return _settings(visit) | {"parameters": values, "timeout": address.time_limit, "sandbox": True}


def _texts(found: pd.DataFrame) -> list[list[tuple[str, bool]]]:
    """As many rows as fit on a page: each cell's text, and whether it is a number."""
    rows, room = [], _PAGE
    for row in found.itertuples(index=False):
        cells = [(_text(value), type(value) in (int, float)) for value in row]
        if (room := room - sum(len(text) + 20 for text, _ in cells)) < 0:
            break
        rows.append(cells)
    return rows


def _text(value: Any) -> str:
    value = str(value).lower() if isinstance(value, bool) else flat(value)
    text = (
        ""
        if value is None
        else f"{value:.6g}"
        if isinstance(value, float) and abs(value) < 1e5
        else str(value)
    )
    return text if len(text) <= _CELL else f"{text[:_CELL]}…"


def _node_link(address: Address, node: Hashable, own: dict[str, Any]) -> str | None:
    if own.get("label") == "Document" and "name" in own:
        return address.link("document", name=own["name"], corpus=own.get("corpus"))
    verb = (
        node
        if _query(address) == "verb-network"
        else own.get("verbLabel")
        if own.get("label") == "Verb"
        else None
    )
    return address.link("sketch", verb=verb) if verb else None
