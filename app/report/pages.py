"""Fill a template and write it. Jinja escapes all text, and the page's policy lets only our own script run."""

import base64
import hashlib
from functools import cache
from importlib.metadata import version
from importlib.resources import files
from pathlib import Path
from typing import Any

import jinja2
from markupsafe import Markup

from verbmotif.support.errors import VerbmotifError
from verbmotif.support.files import atomic_write


def check_page_path(path: Path) -> None:
    if path.suffix.lower() not in (".html", ".htm") or path.is_dir():
        raise VerbmotifError(f"{path}: --out must be a file that ends in .html")


def write_page(name: str, out: Path, **values: Any) -> None:
    script = template_text(f"{name}.js")
    page = (
        environment()
        .get_template(f"{name}.html")
        .render(
            values,
            style=Markup(template_text("page.css")),
            script=Markup(script),
            script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        )
    )
    with atomic_write(out) as partial:
        partial.write_text(page, encoding="utf-8", newline="\n")


def template_text(name: str) -> str:
    return files("verbmotif.report").joinpath("templates", name).read_text("utf-8")


@cache
def environment(*packages: str) -> jinja2.Environment:
    """For the report's templates, and those of other `packages` that extend them."""
    made = jinja2.Environment(
        loader=jinja2.ChoiceLoader([jinja2.PackageLoader(name) for name in (*packages, "verbmotif.report")]),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    made.filters["number"] = "{:,}".format
    made.filters["percent"] = "{:.1%}".format
    made.policies["json.dumps_kwargs"] = {"separators": (",", ":"), "ensure_ascii": False}
    made.globals["version"] = version("verbmotif")
    return made
