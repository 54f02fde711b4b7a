"""The command line. Each module adds its commands to `main`, and imports the API only when one runs."""

import pkgutil
from importlib import import_module

from verbmotif.cli.groups import main

for _module in pkgutil.walk_packages(__path__, f"{__name__}."):
    import_module(_module.name)

__all__ = ["main"]
