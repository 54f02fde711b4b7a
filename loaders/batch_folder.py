"""The documents that `run` or `motifs batch` keeps in its `--out`, as a corpus that needs no store."""

import json
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, suppress
from dataclasses import dataclass, replace
from functools import partial
from itertools import groupby
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from verbmotif.graph.document import Document
from verbmotif.graph.document_set import DocumentSet, Numbers
from verbmotif.graph.packing import packed_names, unpacked
from verbmotif.graph.tables import KEY_BITS, Columns, Tables, keys, schema_of
from verbmotif.loaders.syntax.pieces import UnreadPart
from verbmotif.support import cache
from verbmotif.support.errors import InputError
from verbmotif.support.files import atomic_write
from verbmotif.support.outputs import WORK_FOLDER

_CATALOG, _COUNTS = "documents.parquet", "counts"
FORMER_CATALOG = "documents.json"
_NOTE = b"verbmotif.documents"


@dataclass(frozen=True, eq=False)
class BatchFolder(DocumentSet):
    """The catalog also has each document's `checksum` and `input`, and its `pack` and `row` in the cache."""

    work: Path
    edition: str  # of the whole corpus, of which this may be a selection

    @classmethod
    def of(cls, catalog: pd.DataFrame, work: Path, remembered: Mapping[str, Any]) -> "BatchFolder":
        edition = cache.key_of(catalog[["name", "checksum"]].to_numpy().tolist())
        return cls(catalog, work.parent.name, work, edition, remembered=remembered)

    @property
    def owner(self) -> str:
        return "the input"

    @property
    def verbs_per_read(self) -> int:
        return 200_000

    def read(self, label: str, columns: Collection[str] | None = None) -> pa.Table:
        return self.tables({label: columns})[label]

    def tables(self, columns: Columns) -> Tables:
        columns = {"Document": ["annotated"]} | dict(columns)
        names, parts = packed_names(columns), []
        places = zip(
            self.catalog["pack"].tolist(), self.catalog["row"].tolist(), self.seq.tolist(), strict=True
        )
        for pack, run in groupby(places, key=lambda place: place[0]):
            _, rows, seq = zip(*run, strict=True)
            (found,) = cache.rows_at(((self.work / pack, row) for row in rows), ["key", *names])
            parts.append(unpacked(found, columns, seq))
        return {
            label: pa.concat_tables([schema_of(label, own).empty_table(), *(part[label] for part in parts)])
            for label, own in columns.items()
        }

    def look_up(self, label: str, columns: Collection[str], wanted: Numbers) -> pa.Table:
        parts = [schema_of(label, columns).empty_table()]
        for part in self.numbered(wanted >> KEY_BITS).ranges():
            found = part.read(label, columns)
            parts.append(found.filter(pc.is_in(keys(found), pa.array(wanted))))
        return pa.concat_tables(parts).drop_columns(["verb"] * (label == "Port"))

    def uses(self, lemmas: Sequence[str], most: int) -> Numbers:
        found = np.empty(0, np.int64)
        for part in self.ranges():
            if len(found) < most:
                verbs = part.read("Verb", ["lemma"])
                found = np.append(
                    found, verbs["doc"].filter(pc.is_in(verbs["lemma"], pa.array(lemmas, pa.string())))
                )
        return found

    def inputs(self) -> set[str]:
        return set(self.catalog["input"].dropna())

    def open_cache(self, *, for_text: bool = False) -> AbstractContextManager[cache.Cache]:
        return cache.open_cache(counts_folder(self.work), "documents", (self.edition, cache.code_version()))

    def save(self, places: Sequence[tuple[Path, int]], *, apart: bool) -> None:
        """`places` are those of the documents' rows by now. A folder that is `apart` holds none of its inputs."""
        catalog = self.catalog.assign(pack=[path.name for path, _ in places], row=[row for _, row in places])
        note = json.dumps({"apart": apart, "remembered": dict(self.remembered)})
        table = pa.Table.from_pandas(catalog, preserve_index=False).replace_schema_metadata({_NOTE: note})
        with atomic_write(self.work / _CATALOG) as partial:
            cache.write_rows(table, partial)


def counts_folder(work: Path) -> Path:
    return work / _COUNTS


def is_batch_folder(folder: Path) -> bool:
    return _catalog_in(folder) is not None


def open_batch_folder(folder: Path) -> BatchFolder:
    if not (path := _catalog_in(folder)):
        cause = (
            f"it keeps no documents: name the --out folder of `run` or `motifs batch`, with its {WORK_FOLDER}"
        )
        raise InputError(str(folder), None, cause)
    found = BatchFolder.of(
        cache.read_rows(path).to_pandas(), path.parent.resolve(), _note(path)["remembered"]
    )
    return replace(found, catalog=found.catalog.astype({"pack": "category"}))


def catalog_as_input(folder: Path) -> Path | None:
    """A work folder stands for its documents. So does its `--out`, unless the inputs lie there too."""
    if not (path := _catalog_in(folder)) and _was_input(folder):
        cause = "an earlier verbmotif wrote this folder: run that command again, and then this one"
        raise InputError(str(folder), None, cause)
    return path if path and (path.parent == folder or _note(path)["apart"]) else None


def is_catalog(path: Path) -> bool:
    return path.name == _CATALOG and path.parent.resolve().name == WORK_FOLDER


def pieces(catalog: Path) -> Iterator[UnreadPart]:
    for part in open_batch_folder(catalog.parent).ranges(5000):
        content = repr(part.catalog[["name", "checksum"]].to_numpy().tolist())
        yield replace(UnreadPart.of(partial(_documents, part), content), size=part.verbs * 800)


def _documents(part: BatchFolder, *_: object) -> Iterator[Document]:
    return part.documents()


def _was_input(folder: Path) -> bool:
    """Whether an earlier release would have taken the folder for its documents."""
    with suppress(OSError, ValueError, KeyError):
        work = folder if folder.name == WORK_FOLDER else folder / WORK_FOLDER
        return json.loads((work / FORMER_CATALOG).read_text())["apart_from_inputs"] or work == folder
    return False


def _catalog_in(folder: Path) -> Path | None:
    paths = (folder / _CATALOG, folder / WORK_FOLDER / _CATALOG)
    return next((path for path in paths if is_catalog(path) and path.is_file()), None)


def _note(path: Path) -> dict[str, Any]:
    try:
        return dict(json.loads(pq.read_schema(path).metadata[_NOTE]))
    except (pa.ArrowException, KeyError, TypeError, ValueError):
        raise InputError(str(path), None, "damaged: run the command that wrote its folder again") from None
