"""A trained model and its file: a zip of JSON, NumPy arrays and a motif table, with no pickle."""

import hashlib
import io
import json
import os
import tempfile
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field
from functools import cached_property
from pathlib import Path

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from verbmotif.graph.errors import InputError
from verbmotif.graph.files import atomic_write
from verbmotif.learning.encoding import Encoder
from verbmotif.learning.features import pair_features
from verbmotif.learning.forest import Forest
from verbmotif.learning.pairs import Candidates
from verbmotif.motifs.probability import motif_probability
from verbmotif.motifs.table import MotifTable

FORMAT = 1


@dataclass(frozen=True, kw_only=True)
class Recipe:
    """How a model is trained."""

    feature_set: str
    one_hot: bool  # else categories become rates of links
    motifs: bool  # whether the motif probability is a feature
    trees: int
    features_per_split: int | float
    min_leaf: int
    window: int
    seed: int


@dataclass(frozen=True, kw_only=True, eq=False)
class Model:
    """A forest that scores candidate pairs. `save` and `load` are its public methods."""

    recipe: Recipe
    arguments: str
    threshold: float  # the least score for a predicted link
    encoder: Encoder = field(repr=False)
    forest: Forest = field(repr=False)
    motifs: bytes = field(repr=False)  # the training corpus's 2-way table, as a Parquet file

    importance: pd.DataFrame = field(repr=False)  # feature and importance, the greatest first

    @cached_property
    def fingerprint(self) -> str:
        """The same text for the same model, before and after saving."""
        digest = hashlib.blake2b(self.forest.nodes.tobytes() + self.motifs, digest_size=8)
        digest.update(json.dumps([asdict(self.recipe), self.threshold, asdict(self.encoder)]).encode())
        return digest.hexdigest()

    def save(self, path: str | os.PathLike[str]) -> None:
        manifest = {
            "format": FORMAT,
            "recipe": asdict(self.recipe),
            "arguments": self.arguments,
            "threshold": self.threshold,
            "encoder": asdict(self.encoder),
            "importance": self.importance.to_dict("list"),
            "roots": self.forest.roots.tolist(),
        }
        with (
            atomic_write(Path(path)) as partial,
            zipfile.ZipFile(partial, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
        ):
            archive.writestr("model.json", json.dumps(manifest))
            archive.writestr("motifs2.parquet", self.motifs)
            with archive.open("nodes.npy", "w", force_zip64=True) as stream:
                np.save(stream, self.forest.nodes, allow_pickle=False)

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> "Model":
        try:
            with zipfile.ZipFile(path) as archive:
                manifest = json.loads(archive.read("model.json"))
                if manifest["format"] > FORMAT:
                    cause = f"a model of format {manifest['format']}, and this verbmotif reads up to {FORMAT}"
                    raise InputError(str(path), None, f"{cause}: upgrade verbmotif")
                encoder = Encoder(**manifest["encoder"])
                nodes = np.load(io.BytesIO(archive.read("nodes.npy")), allow_pickle=False)
                return cls(
                    recipe=Recipe(**manifest["recipe"]),
                    arguments=manifest["arguments"],
                    threshold=manifest["threshold"],
                    encoder=encoder,
                    forest=Forest(nodes, np.array(manifest["roots"], np.int64), len(encoder.names)),
                    importance=pd.DataFrame(manifest["importance"]),
                    motifs=archive.read("motifs2.parquet"),
                )
        except FileNotFoundError:
            raise InputError(str(path), None, "no such model: make one with `verbmotif train`") from None
        except (zipfile.BadZipFile, zlib.error, EOFError, KeyError, TypeError, ValueError) as error:
            raise InputError(str(path), None, f"not a verbmotif model, or a damaged one ({error})") from None

    @contextmanager
    def motif_table(self) -> Iterator[MotifTable]:
        with tempfile.TemporaryDirectory(prefix="verbmotif-") as folder:
            path = Path(folder, "motifs2.parquet")
            path.write_bytes(self.motifs)
            yield MotifTable.open(path)

    def score(self, candidates: Candidates, motif_counts: pd.DataFrame) -> NDArray[np.float64]:
        features = model_features(self.recipe, candidates, motif_counts)
        return self.forest.predict(self.encoder.transform(features))


def model_features(recipe: Recipe, candidates: Candidates, motif_counts: pd.DataFrame) -> pd.DataFrame:
    features = pair_features(recipe.feature_set, candidates)
    if recipe.motifs:
        features["MotifProbability"] = motif_probability(motif_counts)
    return features
