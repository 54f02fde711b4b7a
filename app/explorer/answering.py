"""From an address to a page or a CSV file. The store is open just for that long."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from typing import Any, NamedTuple

import verbmotif
from verbmotif.explorer.address import Address
from verbmotif.explorer.fields import FIELDS, SETTINGS, name_fields_in_messages
from verbmotif.explorer.messages import message_parts
from verbmotif.explorer.visit import Visit
from verbmotif.rendering import environment

# By the tab that they stand under, which leads to the first.
TABS = {
    "Search": ("search",),
    "People": ("people", "person"),
    "Compare": ("groups", "trend"),
    "Motifs": ("motifs", "compare"),
    "Sketch": ("sketch", "similar"),
    "Schemas": ("schemas",),
    "Documents": ("documents", "document"),
    "Cypher": ("cypher",),
}
PAGES = tuple(page for pages in TABS.values() for page in pages)

log = logging.getLogger("verbmotif")


class Request(NamedTuple):
    db: str
    address: Address
    csv: bool = False
    failure: str | None = None  # of an earlier try, to be shown under the form


class Reply(NamedTuple):
    body: bytes
    status: int = 200
    mimetype: str = "text/html"


def prepare() -> None:
    """Do beforehand what the first page would have to wait for."""
    log.setLevel(logging.INFO)
    name_fields_in_messages()
    # The driver logs each lost connection, and the page tells the outcome.
    logging.getLogger("neo4j").setLevel(logging.CRITICAL)
    for name in (
        "ReadOnlyGraph",
        "find_verb",
        "top_motifs",
        "read_passage",
        "query",
        "compare",
        "entity_profile",
    ):
        getattr(verbmotif, name)
    for name in PAGES:
        import_module(f"verbmotif.explorer.pages.{name}")


def answer(request: Request) -> Reply:
    """A mistake in a form is no failure of the page: it comes back with the form, and says what to do."""
    address, error = request.address, request.failure
    page = import_module(f"verbmotif.explorer.pages.{address.page}")
    shown: dict[str, Any] = {"visit": None}
    with _logged() as records:
        try:
            with verbmotif.ReadOnlyGraph(request.db) as graph:
                visit = shown["visit"] = Visit(graph, request.db, address, shown)
                visit.choose_corpus()
                if request.csv and not error:
                    return Reply(_encoded(verbmotif.csv_text(page.table(visit))), mimetype="text/csv")
                if not error:
                    page.show(visit)
                if not error and "paging" in shown and shown["paging"].number > 1 and not shown.get("rows"):
                    log.warning("there is no page %d, so this is the first", shown["paging"].number)
                    address.drop("page")
                    page.show(visit)
        except verbmotif.VerbmotifError as found:
            error = str(found)
        except Exception as found:
            logging.getLogger(__name__.rpartition(".")[2]).exception(
                "a fault in verbmotif, at %s", address.link()
            )
            error = f"verbmotif failed on this, and the terminal has the details ({type(found).__name__}: {found})"
    said = {record.getMessage(): record.levelno for record in records}
    shown["warnings"] = [message for message, level in said.items() if level >= logging.WARNING]
    shown["basis"] = next((message for message in said if message.startswith("based on")), None)
    html = render(
        address.page, address=address, error=error, **(getattr(page, "form", _nothing)(address) | shown)
    )
    return Reply(_encoded(html), 400 if request.csv else 200)


def render(name: str, **values: Any) -> str:
    template = environment().get_template(f"{name}.html")
    return template.render(values, fields=FIELDS, settings=SETTINGS, tabs=TABS, message_parts=message_parts)


def _nothing(_: Address) -> dict[str, Any]:
    return {}


def _encoded(text: str) -> bytes:
    return text.encode(errors="replace")


@contextmanager
def _logged() -> Iterator[list[logging.LogRecord]]:
    records: list[logging.LogRecord] = []

    class Keeper(logging.Handler):
        def emit(self, record: logging.LogRecord) -> None:
            records.append(record)

    log.addHandler(handler := Keeper())
    try:
        yield records
    finally:
        log.removeHandler(handler)
