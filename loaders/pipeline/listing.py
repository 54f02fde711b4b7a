"""A document that the pipeline has made, as a row of a catalog, and which of several with one id is taken."""

from collections.abc import Collection, Iterable
from typing import NamedTuple

from verbmotif.loaders.reading import ReadReport
from verbmotif.support.errors import InputError

_MIXED = (
    "document(s) have other arguments than the first, since GraphML has no trees to propagate in: "
    "--arguments basic reads all alike"
)


class Origin(NamedTuple):
    """Where a document was read."""

    shown: str  # its file, as messages name it
    input: str | None = None  # the real path of the folder or file that the user named
    file: str | None = None  # the path below that


class Listing(NamedTuple):
    name: str
    genre: str
    annotated: bool
    arguments: str
    port_set: str
    resolver: str
    verbs: int
    fingerprint: int
    digest: str
    checksum: str
    key: str  # of all that it was made from, which the graph keeps as `madeFrom`
    named_by_file: bool = False
    has_text: bool = False
    notes: str = ""  # the report on making it, as JSON
    origin: Origin = Origin("")
    words: str = ""  # a hash of a raw text that has no annotation


# What the catalog of a store or a batch folder has of it.
CATALOGUED = Listing._fields[: Listing._fields.index("key")]


def copies(listings: Iterable[Listing], report: ReadReport, *, drop: bool | None) -> set[str]:
    """The ids to leave out: by default of raw texts with the words of an earlier id, else of all repeated stories."""
    found, firsts = set(), dict[object, str]()
    for listing in sorted(listings, key=lambda listing: listing.name) if drop is not False else ():
        key = listing.fingerprint if drop else listing.words
        if key != "" and (first := firsts.setdefault(key, listing.name)) != listing.name:
            found.add(listing.name)
            what = "duplicate(s) count once, under the first id; --keep-duplicates counts each"
            report.tally(what, f"{listing.name} is a copy of {first}")
    return found


class DuplicateCheck:
    """The first document with an id is taken, if it has the arguments and ports of the others."""

    def __init__(
        self, report: ReadReport, *, mixes: bool, arguments: str | None = None, ports: str | None = None
    ) -> None:
        """If it `mixes`, nobody has chosen the arguments, and GraphML may keep its own beside inputs with trees."""
        self._report, self._mixes, self._kinds = report, mixes, {"arguments": arguments, "ports": ports}
        self._seen: dict[str, tuple[str, str]] = {}

    @property
    def names(self) -> Collection[str]:
        return self._seen.keys()

    def admits(self, listing: Listing) -> bool:
        name, file = listing.name, listing.origin.shown
        for what, its in ("arguments", listing.arguments), ("ports", listing.port_set):
            self._kinds[what] = others = self._kinds[what] or its
            if its != others and what == "arguments" and self._mixes:
                self._report.tally(_MIXED, name)
            elif its != others:
                cause = f"document {name!r} has {its} {what}, and the others {others} ones"
                self._report.fail(InputError(file, None, f"{cause}: give it another --corpus or --out"))
                return False
        if name not in self._seen:
            self._seen[name] = file, listing.checksum
            return True
        first, checksum = self._seen[name]
        if checksum == listing.checksum:
            self._report.warn(file, None, f"document {name!r} repeats the one in {first}, and counts once")
        else:
            cause = f"left out: document {name!r} has the id of another document in {first}"
            self._report.fail(InputError(file, None, f"{cause}; rename one, or give each its own corpus"))
        return False
