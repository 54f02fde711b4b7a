"""A model's file: a zip of JSON, NumPy arrays and motif tables, with no pickle.

A stored model is read with today's feature code, so a feature with a new meaning needs a new name. A new field goes
last, with a default that means what its absence meant, so that older models keep their fingerprints.
"""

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
from verbmotif.learning.learners.ranker import Ranker
from verbmotif.learning.people.sureness import UNTRAINED
from verbmotif.learning.recipes import Recipe
from verbmotif.learning.resolver.background import Background
from verbmotif.learning.resolver.entity_stage import UNTRAINED_EDGES
from verbmotif.learning.resolver.model_parts import ModelParts
from verbmotif.learning.resolver.sureness import UNTRAINED_PORTS
from verbmotif.support.errors import InputError, VerbmotifError
from verbmotif.support.files import atomic_write
from verbmotif.support.hashing import hashed_fields

FORMAT = 3

_RECIPE = "feature_set one_hot motifs trees features_per_split min_leaf window seed triples boosted"
_RANKERS = {"joiner": UNTRAINED_EDGES, "people": UNTRAINED}
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, LookupError, TypeError, ValueError, NotImplementedError)


def fingerprint(model: ModelParts) -> str:
    manifest = _manifest(model) | {"format": 1, "background": [table.digest for table in model.background]}
    digest = hashlib.blake2b(json.dumps(manifest).encode(), digest_size=8)
    for array in _arrays(model).values():
        digest.update(array.tobytes())
    return digest.hexdigest()


def save(model: ModelParts, path: str | os.PathLike[str]) -> None:
    with (
        atomic_write(Path(path)) as partial,
        zipfile.ZipFile(partial, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
    ):
        archive.writestr("model.json", json.dumps(_manifest(model) | {"pretrained_at": model.pretrained_at}))
        archive.writestr("motifs2.parquet", model.motifs)
        if model.threads is not None:
            archive.writestr("threads.parquet", model.threads.to_parquet(index=False))
        seen = {} if model.seen is None else {"seen": model.seen}
        for name, array in (_arrays(model) | seen).items():
            with archive.open(f"{name}.npy", "w", force_zip64=True) as stream:
                np.save(stream, array, allow_pickle=False)


def load(path: str | os.PathLike[str]) -> ModelParts:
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


def _manifest(model: ModelParts) -> dict[str, Any]:
    """What format 1 lacks is there only if it is set, so that its models keep their fingerprints."""
    manifest = {
        "format": FORMAT,
        "recipe": hashed_fields(model.recipe, _RECIPE),
        "arguments": model.arguments,
        "threshold": model.threshold,
        "calibration": model.calibration,
        "background": list(map(asdict, model.background)),
        "relies_on": model.relies_on,
        "importance": model.importance.to_dict("list"),
        **_layout(model.encoder, model.forest),
    }
    for name, ranker in _rankers(model).items():
        calibrations = {"calibration": ranker.calibration, "edge_calibration": ranker.weights}
        manifest[name] = _layout(ranker.encoder, ranker.forest) | calibrations
    if model.pretrained_digest:
        manifest["pretrained_digest"] = model.pretrained_digest
    if model.tokenizer_digest:
        manifest["tokenizer_digest"] = model.tokenizer_digest
    if model.ports != "core":
        manifest["ports"] = model.ports
    if model.port_weights != list(UNTRAINED_PORTS):
        manifest["port_weights"] = model.port_weights
    return manifest


def _rankers(model: ModelParts) -> dict[str, Ranker]:
    return {name: ranker for name in _RANKERS if (ranker := getattr(model, name))}


def _layout(encoder: Encoder, forest: Forest) -> dict[str, Any]:
    return {
        "encoder": hashed_fields(encoder, "columns categories rates"),
        "columns": forest.columns,
        "roots": forest.roots.tolist(),
    }


def _arrays(model: ModelParts) -> dict[str, NDArray[Any]]:
    def of(forest: Forest, networks: Networks | None, prefix: str = "") -> dict[str, NDArray[Any]]:
        layers = hashed_fields(networks, "scaling hidden output") if networks else {}
        return {prefix + name: array for name, array in {"nodes": forest.nodes, **layers}.items()}

    arrays = of(model.forest, model.first_pass)
    for name, ranker in _rankers(model).items():
        arrays |= of(ranker.forest, ranker.networks, f"{name}_")
    return arrays


def _read(archive: zipfile.ZipFile, manifest: dict[str, Any]) -> ModelParts:
    recipe, encoder = Recipe(**manifest["recipe"]), Encoder(**manifest["encoder"])
    first_pass = None if recipe.one_hot else _networks(archive)
    _check_fit(len(encoder.names), first_pass.scaling.shape[1] if first_pass else manifest["columns"])
    seen = _array(archive, "seen") if "seen.npy" in archive.namelist() else None
    return ModelParts(
        recipe=recipe,
        arguments=manifest["arguments"],
        threshold=float(manifest["threshold"]),
        encoder=encoder,
        forest=_forest(archive, manifest, recipe),
        motifs=archive.read("motifs2.parquet"),
        threads=pd.read_parquet(io.BytesIO(archive.read("threads.parquet"))) if recipe.triples else None,
        importance=pd.DataFrame(manifest["importance"]),
        first_pass=first_pass,
        calibration=_weights(manifest["calibration"], UNCALIBRATED),
        background=tuple(Background(**table) for table in manifest["background"]),
        relies_on=tuple(manifest["relies_on"]),
        joiner=_ranker(archive, manifest, recipe, "joiner"),
        people=_ranker(archive, manifest, recipe, "people"),
        port_weights=_weights(manifest.get("port_weights", UNTRAINED_PORTS), UNTRAINED_PORTS),
        seen=None if seen is None else seen.reshape(-1, 3),
        pretrained_digest=manifest.get("pretrained_digest", ""),
        tokenizer_digest=manifest.get("tokenizer_digest", ""),
        pretrained_at=manifest.get("pretrained_at", ""),
        ports=manifest.get("ports", "core"),
    )


def _ranker(archive: zipfile.ZipFile, manifest: dict[str, Any], recipe: Recipe, name: str) -> Ranker | None:
    if (own := manifest.get(name)) is None:
        return None
    encoder, networks = Encoder(**own["encoder"]), _networks(archive, f"{name}_")
    _check_fit(len(encoder.names), networks.scaling.shape[1])
    return Ranker(
        encoder,
        networks,
        _forest(archive, own, recipe, f"{name}_"),
        _weights(own["calibration"], UNCALIBRATED),
        # A joiner of format 2 lacks the last, which are for people.
        _weights(own["edge_calibration"], _RANKERS[name][: len(own["edge_calibration"])]),
    )


def _array(archive: zipfile.ZipFile, name: str) -> Any:
    return np.load(io.BytesIO(archive.read(f"{name}.npy")), allow_pickle=False)


def _networks(archive: zipfile.ZipFile, prefix: str = "") -> Networks:
    return Networks(*(_array(archive, prefix + part.name) for part in fields(Networks)))


def _forest(archive: zipfile.ZipFile, manifest: dict[str, Any], recipe: Recipe, prefix: str = "") -> Forest:
    roots = np.array(manifest["roots"], np.int64)
    return Forest(_array(archive, f"{prefix}nodes"), roots, manifest["columns"], boosted=recipe.boosted)


def _weights(values: list[Any], like: tuple[float, ...]) -> list[float]:
    _check_fit(len(values), len(like))
    return list(map(float, values))


def _check_fit(*sizes: int) -> None:
    if len(set(sizes)) > 1:
        raise ValueError("its parts do not fit together")
