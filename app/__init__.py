"""Verb motifs in coreference graphs. The names in `__all__` are the public API; all else may change."""

import lazy_loader

# Each name of __init__.pyi is imported on first use, so that a command starts with only what it needs.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
