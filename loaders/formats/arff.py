"""Write pair features as Weka's ARFF, plain or sparse.

A header lists every value of every category, so the batches wait in a temporary file until all are seen.
"""

import math
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
from numpy.typing import NDArray
from pandas.api.types import is_numeric_dtype

from verbmotif.support.errors import VerbmotifError
from verbmotif.support.files import atomic_write, scratch_folder

FORMAT = 1
# They name a pair and are no features. As string attributes, no classifier of Weka's can learn from them.
NAME_COLUMNS = ("Document", "Source", "Target")

_ESCAPES = {code: f"\\{code:03o}" for code in range(32)} | {ord("\\"): "\\\\", ord("'"): "\\'"}
_ROWS_PER_STEP = 20_000


def write_arff(batches: Iterable[pd.DataFrame], path: Path, *, sparse: bool) -> int:
    """Returns the number of rows. A category is one nominal attribute, or with `sparse` one for each value."""
    return write_arff_files({path: batches}, sparse=sparse)[path]


def write_arff_files(files: Mapping[Path, Iterable[pd.DataFrame]], *, sparse: bool) -> dict[Path, int]:
    """Several files with one header, as Weka demands of a training set and its test set."""
    header, rows = _Header(sparse), dict.fromkeys(files, 0)
    with ExitStack() as stack:
        partials = {path: stack.enter_context(atomic_write(path)) for path in files}
        waiting: dict[Path, list[Path]] = {path: [] for path in files}
        for path, batches in files.items():
            # Beside the result, since the system's temporary folder may be small or in memory.
            folder = stack.enter_context(scratch_folder(path.parent))
            for number, batch in enumerate(batches):
                header.add(batch, path)
                waiting[path].append(folder / f"{number}.parquet")
                batch.to_parquet(waiting[path][-1], index=False)
                rows[path] += len(batch)
            if not rows[path]:
                raise VerbmotifError(f"{path}: there is no pair to write: load more documents")
        for path, partial in partials.items():
            with partial.open("w", encoding="utf-8", newline="\n") as stream:
                stream.writelines(f"{line}\n" for line in header.lines())
                for part in waiting[path]:
                    with pa.OSFile(str(part)) as source:
                        stream.writelines(header.data(pd.read_parquet(source)))
    return rows


def _quote(text: str) -> str:
    return f"'{text.translate(_ESCAPES)}'"


def _number(value: float) -> str:
    if math.isinf(value):
        return "Infinity" if value > 0 else "-Infinity"
    return repr(float(value)).removesuffix(".0")


class _Header:
    def __init__(self, sparse: bool) -> None:
        self.sparse = sparse
        self.columns: list[str] = []
        self.categories: dict[str, set[str]] = {}
        self.numeric: set[str] = set()  # all other columns are flags

    def add(self, batch: pd.DataFrame, path: Path) -> None:
        self.columns = self.columns or list(batch.columns)
        if list(batch.columns) != self.columns:
            raise VerbmotifError(f"{path}: all batches must have the same columns")
        for name, column in batch.drop(columns=list(NAME_COLUMNS), errors="ignore").items():
            if not is_numeric_dtype(column):
                self.categories.setdefault(name, set()).update(column.dropna().unique())
            elif column.dtype not in ("int8", "bool") or not column.astype("int8").between(0, 1).all():
                self.numeric.add(name)

    def lines(self) -> Iterator[str]:
        yield f"% verbmotif pairs, format {FORMAT}. UTF-8: start Java with -Dfile.encoding=UTF-8."
        yield "@RELATION pairs"
        for name in self.columns:
            values = sorted(self.categories.get(name, ()))
            if name in NAME_COLUMNS:
                yield f"@ATTRIBUTE {_quote(name)} string"
            elif name not in self.categories:
                yield f"@ATTRIBUTE {_quote(name)} {'numeric' if name in self.numeric else '{0,1}'}"
            elif self.sparse:
                yield from (f"@ATTRIBUTE {_quote(f'{name}={value}')} {{0,1}}" for value in values)
            else:
                yield f"@ATTRIBUTE {_quote(name)} {{{','.join(map(_quote, values))}}}"
        yield "@DATA"

    def data(self, batch: pd.DataFrame) -> Iterator[str]:
        for start in range(0, len(batch), _ROWS_PER_STEP):
            part, columns, place = batch[start : start + _ROWS_PER_STEP], [], 0
            for name in self.columns:
                columns.append(self._cells(name, part[name], place))
                place += len(self.categories[name]) if name in self.categories else 1
            for cells in zip(*columns, strict=True):
                line = ",".join(filter(None, cells))
                yield f"{{{line}}}\n" if self.sparse else f"{line}\n"

    def _cells(self, name: str, column: pd.Series, place: int) -> NDArray[Any]:
        """`place` is the column's first attribute in a sparse file, which leaves empty cells out."""
        codes, values = pd.factorize(column)
        if self.sparse and name in self.categories:
            places = {value: place + offset for offset, value in enumerate(sorted(self.categories[name]))}
            cells = [*(f"{places[value]} 1" for value in values), ""]
        else:
            # A missing value has the code -1, and so takes the last cell.
            cells = [*map(_number if is_numeric_dtype(column) else _quote, values), "?"]
            if self.sparse:
                cells = ["" if cell == "0" else f"{place} {cell}" for cell in cells]
        return np.asarray(np.array(cells, object)[codes])
