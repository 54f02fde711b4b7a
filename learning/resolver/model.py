"""A trained model and its file: a zip of JSON, NumPy arrays and motif tables, with no pickle."""

import hashlib
import io
import json
import os
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field, fields
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from verbmotif.learning.learners.calibration import UNCALIBRATED
from verbmotif.learning.learners.encoding import Encoder
from verbmotif.learning.learners.forest import Forest
from verbmotif.learning.learners.network import Networks
from verbmotif.learning.recipes import Recipe
from verbmotif.learning.resolver.background import Background
from verbmotif.motifs.table import MotifTable
from verbmotif.support.errors import InputError, VerbmotifError
from verbmotif.support.files import atomic_write, scratch_folder
from verbmotif.support.hashing import hashed_fields

FORMAT = 1

_RECIPE = "feature_set one_hot motifs trees features_per_split min_leaf window seed triples boosted"
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, LookupError, TypeError, ValueError, NotImplementedError)


@dataclass(frozen=True, kw_only=True, eq=False)
class Model:
    """Scores candidate pairs. `save`, `load`, `threshold`, `importance` and `fingerprint` are public."""

    recipe: Recipe
    arguments: str
    threshold: float  # the least probability for a predicted link
    encoder: Encoder = field(repr=False)
    forest: Forest = field(repr=False)
    motifs: bytes = field(repr=False)  # the training corpus's 2-way table, as a Parquet file
    importance: pd.DataFrame = field(repr=False)  # feature and importance, the greatest first
    first_pass: Networks | None = field(default=None, repr=False)
    threads: pd.DataFrame | None = field(default=None, repr=False)  # its 3-way motifs, as `gold_threads`
    calibration: list[float] = field(default_factory=lambda: list(UNCALIBRATED), repr=False)
    background: tuple[Background, ...] = ()
    relies_on: tuple[str, ...] = ()  # the optional input that the training corpus had, such as "text"

    @cached_property
    def fingerprint(self) -> str:
        """The same text for the same model, before and after saving."""
        manifest = self._manifest() | {"format": 1, "background": [table.digest for table in self.background]}
        digest = hashlib.blake2b(json.dumps(manifest).encode(), digest_size=8)
        for array in self._arrays().values():
            digest.update(array.tobytes())
        return digest.hexdigest()

    def save(self, path: str | os.PathLike[str]) -> None:
        with (
            atomic_write(Path(path)) as partial,
            zipfile.ZipFile(partial, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
        ):
            archive.writestr("model.json", json.dumps(self._manifest()))
            archive.writestr("motifs2.parquet", self.motifs)
            if self.threads is not None:
                archive.writestr("threads.parquet", self.threads.to_parquet(index=False))
            for name, array in self._arrays().items():
                with archive.open(f"{name}.npy", "w", force_zip64=True) as stream:
                    np.save(stream, array, allow_pickle=False)

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> "Model":
        try:
            with zipfile.ZipFile(path) as archive:
                manifest = json.loads(archive.read("model.json"))
                if manifest["format"] <= FORMAT:
                    return cls._read(archive, manifest)
        except FileNotFoundError:
            raise InputError(str(path), None, "no such model: make one with `verbmotif train`") from None
        except (*_DAMAGE, IsADirectoryError, VerbmotifError) as error:
            raise InputError(str(path), None, f"not a verbmotif model, or a damaged one ({error})") from None
        cause = f"a model of format {manifest['format']}, and this verbmotif reads up to {FORMAT}"
        raise InputError(str(path), None, f"{cause}: upgrade verbmotif")

    @contextmanager
    def motif_table(self) -> Iterator[MotifTable]:
        with scratch_folder() as folder:
            path = folder / "motifs2.parquet"
            path.write_bytes(self.motifs)
            yield MotifTable.open(path)

    def _manifest(self) -> dict[str, Any]:
        return {
            "format": FORMAT,
            "recipe": hashed_fields(self.recipe, _RECIPE),
            "arguments": self.arguments,
            "threshold": self.threshold,
            "calibration": self.calibration,
            "background": list(map(asdict, self.background)),
            "relies_on": self.relies_on,
            "importance": self.importance.to_dict("list"),
            "encoder": hashed_fields(self.encoder, "columns categories rates"),
            "columns": self.forest.columns,
            "roots": self.forest.roots.tolist(),
        }

    def _arrays(self) -> dict[str, NDArray[Any]]:
        first_pass = hashed_fields(self.first_pass, "scaling hidden output") if self.first_pass else {}
        return {"nodes": self.forest.nodes, **first_pass}

    @classmethod
    def _read(cls, archive: zipfile.ZipFile, manifest: dict[str, Any]) -> "Model":
        def array(name: str) -> Any:
            return np.load(io.BytesIO(archive.read(f"{name}.npy")), allow_pickle=False)

        recipe, encoder = Recipe(**manifest["recipe"]), Encoder(**manifest["encoder"])
        first_pass = None if recipe.one_hot else Networks(*(array(part.name) for part in fields(Networks)))
        columns = first_pass.scaling.shape[1] if first_pass else manifest["columns"]
        if columns != len(encoder.names) or len(manifest["calibration"]) != len(UNCALIBRATED):
            raise ValueError("its parts do not fit together")
        roots = np.array(manifest["roots"], np.int64)
        return cls(
            recipe=recipe,
            arguments=manifest["arguments"],
            threshold=float(manifest["threshold"]),
            encoder=encoder,
            forest=Forest(array("nodes"), roots, manifest["columns"], boosted=recipe.boosted),
            motifs=archive.read("motifs2.parquet"),
            threads=pd.read_parquet(io.BytesIO(archive.read("threads.parquet"))) if recipe.triples else None,
            importance=pd.DataFrame(manifest["importance"]),
            first_pass=first_pass,
            calibration=list(map(float, manifest["calibration"])),
            background=tuple(Background(**table) for table in manifest["background"]),
            relies_on=tuple(manifest["relies_on"]),
        )
