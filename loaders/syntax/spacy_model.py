"""Find a spaCy pipeline, and fetch the usual one if it is not installed.

The fetching is tested against a local server, and not against GitHub.
"""

import json
import logging
import zipfile
from contextlib import suppress
from functools import cache
from importlib.metadata import version
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from verbmotif.loaders.reading import USUAL_PIPELINE
from verbmotif.support.files import cache_folder, scratch_folder
from verbmotif.support.hashing import hex_digest

_VERSION = "3.8.0"
_WHEEL = f"{USUAL_PIPELINE}-{_VERSION}-py3-none-any.whl"
_URL = f"https://github.com/explosion/spacy-models/releases/download/{USUAL_PIPELINE}-{_VERSION}/{_WHEEL}"
_SHA256 = "1932429db727d4bff3deed6b34cfc05df17794f4a52eeb26cf8928f7c1a0fb85"
_NO_MODEL = "the spaCy model {0!r} cannot be {1}: python -m spacy download {0}"

log = logging.getLogger("verbmotif")


@cache
def provide(model: str) -> str:
    """The reason why there is no such pipeline, or else "". It is looked for and fetched, but not loaded."""
    if _folder(model):
        return ""
    if model != USUAL_PIPELINE:
        return _NO_MODEL.format(model, "loaded")
    try:
        _fetch()
    except ValueError:
        return _NO_MODEL.format(model, "fetched, since what came has the wrong hash")
    except OSError as error:
        return (
            f"spaCy's English model cannot be fetched from GitHub ({error.strerror or type(error).__name__}): try "
            f"again with access to it, or take spacy-model-{model} from conda-forge, and give its folder "
            f"{_fetched().name} to --spacy-model"
        )
    return ""


def model_version(model: str) -> str:
    """It changes when the same text may get other trees. Empty if the pipeline is not there."""
    return _version(folder) if (folder := _folder(model)) else ""


@cache
def load(model: str) -> Any:
    """The pipeline, or the reason why there is none."""
    if cause := provide(model):
        return cause
    import spacy

    try:
        nlp = spacy.load(model if _is_installed(model) else _folder(model) or model)
    except (OSError, ValueError, ImportError, AttributeError):
        return _NO_MODEL.format(model, "loaded")
    parsers = [name for name in nlp.pipe_names if "token.dep" in nlp.get_pipe_meta(name).assigns]
    if not parsers:
        return f"the spaCy model {model!r} has no dependency parser: name another with --spacy-model"
    if "nsubj" not in (labels := nlp.pipe_labels.get(parsers[0], ["nsubj"])):
        cause = f"the spaCy model {model!r} has labels such as {labels[-1]!r}, in which no subject is known"
        return f"{cause}: parse into Universal Dependencies, and read the CoNLL-U"
    _use_numpy(nlp)
    return nlp


def _is_installed(model: str) -> bool:
    return model.isidentifier() and find_spec(model) is not None


def _folder(model: str) -> Path | None:
    """The one with its meta.json."""
    if _is_installed(model):
        return Path(getattr(find_spec(model), "origin", None) or model).parent
    folders = [Path(model), *[_fetched()] * (model == USUAL_PIPELINE)]
    return next((folder for folder in folders if (folder / "config.cfg").is_file()), None)


def _fetched() -> Path:
    return cache_folder() / f"{USUAL_PIPELINE}-{_VERSION}"


def _fetch() -> None:
    import pooch

    log.info("fetching spaCy's English model (13 MB) into %s, once", cache_folder())
    pooch.get_logger().setLevel(logging.WARNING)
    with scratch_folder(cache_folder()) as scratch:
        with zipfile.ZipFile(pooch.retrieve(_URL, _SHA256, _WHEEL, scratch, progressbar=True)) as wheel:
            wheel.extractall(scratch)
        # Another process may have been quicker.
        with suppress(OSError):
            (scratch / USUAL_PIPELINE / _fetched().name).rename(_fetched())


@cache
def _version(folder: Path) -> str:
    text = (folder / "meta.json").read_text("utf-8") if (folder / "meta.json").is_file() else "{}"
    about = json.loads(text)
    name = f"{about.get('lang', '')}_{about.get('name', folder.name)} {about.get('version', '')}"
    return f"spaCy {version('spacy')}, {name} ({hex_digest(text, 4)})"


def _use_numpy(nlp: Any) -> None:
    """spaCy multiplies matrices with BLIS, whose wheels have no fast kernel for many processors. NumPy's do."""
    from thinc.api import NumpyOps

    ops = NumpyOps(use_blis=False)
    for _, step in nlp.pipeline:
        for layer in step.model.walk() if hasattr(getattr(step, "model", None), "walk") else ():
            if type(layer.ops) is NumpyOps:
                layer.ops = ops
