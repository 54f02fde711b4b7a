"""A model's file: a zip of JSON, NumPy arrays and motif tables, with no pickle."""

import hashlib
import io
import json
import os
import zipfile
import zlib
from dataclasses import asdict, fields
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
from verbmotif.learning.resolver.learnt import Learnt
from verbmotif.support.errors import InputError, VerbmotifError
from verbmotif.support.files import atomic_write
from verbmotif.support.hashing import hashed_fields

FORMAT = 1

_RECIPE = "feature_set one_hot motifs trees features_per_split min_leaf window seed triples boosted"
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, LookupError, TypeError, ValueError, NotImplementedError)


def fingerprint(model: Learnt) -> str:
    manifest = _manifest(model) | {"format": 1, "background": [table.digest for table in model.background]}
    digest = hashlib.blake2b(json.dumps(manifest).encode(), digest_size=8)
    for array in _arrays(model).values():
        digest.update(array.tobytes())
    return digest.hexdigest()


def save(model: Learnt, path: str | os.PathLike[str]) -> None:
    with (
        atomic_write(Path(path)) as partial,
        zipfile.ZipFile(partial, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
    ):
        archive.writestr("model.json", json.dumps(_manifest(model)))
        archive.writestr("motifs2.parquet", model.motifs)
        if model.threads is not None:
            archive.writestr("threads.parquet", model.threads.to_parquet(index=False))
        for name, array in _arrays(model).items():
            with archive.open(f"{name}.npy", "w", force_zip64=True) as stream:
                np.save(stream, array, allow_pickle=False)


def load(path: str | os.PathLike[str]) -> Learnt:
    try:
        with zipfile.ZipFile(path) as archive:
            manifest = json.loads(archive.read("model.json"))
            if manifest["format"] <= FORMAT:
                return _read(archive, manifest)
    except FileNotFoundError:
        raise InputError(str(path), None, "no such model: make one with `verbmotif train`") from None
    except (*_DAMAGE, IsADirectoryError, VerbmotifError) as error:
        raise InputError(str(path), None, f"not a verbmotif model, or a damaged one ({error})") from None
    cause = f"a model of format {manifest['format']}, and this verbmotif reads up to {FORMAT}"
    raise InputError(str(path), None, f"{cause}: upgrade verbmotif")


def _manifest(model: Learnt) -> dict[str, Any]:
    return {
        "format": FORMAT,
        "recipe": hashed_fields(model.recipe, _RECIPE),
        "arguments": model.arguments,
        "threshold": model.threshold,
        "calibration": model.calibration,
        "background": list(map(asdict, model.background)),
        "relies_on": model.relies_on,
        "importance": model.importance.to_dict("list"),
        "encoder": hashed_fields(model.encoder, "columns categories rates"),
        "columns": model.forest.columns,
        "roots": model.forest.roots.tolist(),
    }


def _arrays(model: Learnt) -> dict[str, NDArray[Any]]:
    first_pass = hashed_fields(model.first_pass, "scaling hidden output") if model.first_pass else {}
    return {"nodes": model.forest.nodes, **first_pass}


def _read(archive: zipfile.ZipFile, manifest: dict[str, Any]) -> Learnt:
    def array(name: str) -> Any:
        return np.load(io.BytesIO(archive.read(f"{name}.npy")), allow_pickle=False)

    recipe, encoder = Recipe(**manifest["recipe"]), Encoder(**manifest["encoder"])
    first_pass = None if recipe.one_hot else Networks(*(array(part.name) for part in fields(Networks)))
    columns = first_pass.scaling.shape[1] if first_pass else manifest["columns"]
    if columns != len(encoder.names) or len(manifest["calibration"]) != len(UNCALIBRATED):
        raise ValueError("its parts do not fit together")
    roots = np.array(manifest["roots"], np.int64)
    return Learnt(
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
