"""Verb motifs in coreference graphs. The names in `__all__` are the public API; all else may change."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from verbmotif._public import *  # noqa: F403


def __getattr__(name: str) -> Any:
    # On first use, so that the command line starts without pandas and scikit-learn.
    if name == "__all__" or (not name.startswith("_") and name not in _PACKAGES):
        public = import_module("verbmotif._public")
        if name == "__all__" or name in public.__all__:
            return getattr(public, name)
    raise AttributeError(f"module 'verbmotif' has no attribute {name!r}")


def __dir__() -> list[str]:
    return list(__getattr__("__all__"))


# `from verbmotif import cypher` asks here before it imports the package.
_PACKAGES = {"api", "cli", "cypher", "graph", "learning", "loaders", "motifs", "report", "support"}
