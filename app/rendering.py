"""The templates of the explorer and the report. Jinja escapes all text, and a page may run only our own script."""

import base64
import gzip
import hashlib
import math
from functools import cache
from importlib.metadata import version
from importlib.resources import files
from pathlib import Path
from typing import Any

import jinja2
from markupsafe import Markup

from verbmotif.graph.entities import ID_SIGN
from verbmotif.motifs import showing
from verbmotif.support.files import atomic_write
from verbmotif.support.wording import counted

PAGE_ENDINGS = (".html", ".htm")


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
    return files("verbmotif").joinpath("templates", name).read_text("utf-8")


def _figure(value: float) -> str:
    """To about three digits."""
    if math.isnan(value):
        return ""
    return (
        f"{value:,.0f}" if value >= 100 or not value else f"{value:#.3g}" if value >= 0.1 else f"{value:.2g}"
    )


@cache
def environment() -> jinja2.Environment:
    made = jinja2.Environment(
        loader=jinja2.FunctionLoader(template_text),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    made.filters["number"] = "{:,}".format
    made.filters["counted"] = counted
    made.filters["figure"] = _figure
    made.filters["packed"] = lambda text: base64.b64encode(gzip.compress(text.encode(), 6, mtime=0)).decode()
    made.filters["percent"] = "{:.1%}".format
    made.policies["json.dumps_kwargs"] = {"separators": (",", ":"), "ensure_ascii": False}
    made.globals |= {"version": version("verbmotif"), "showing": showing, "id_sign": ID_SIGN}
    return made
