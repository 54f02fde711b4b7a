"""Draw a document's picture: a row for each port, with annotated edges and a model's as arcs beside it."""

from itertools import groupby
from pathlib import Path
from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import PathPatch
from matplotlib.path import Path as Curve

from verbmotif.graph.document import Edge
from verbmotif.motifs.browsing.verdicts import VERDICTS
from verbmotif.rendering import PAGE_ENDINGS, write_page
from verbmotif.report.document_picture import Picture
from verbmotif.report.figures import (
    BLUE,
    DPI,
    GREEN,
    IMAGES,
    INK,
    MUTED,
    PALE,
    house_style,
    label_text,
    save_image,
    svg,
)
from verbmotif.support.errors import VerbmotifError
from verbmotif.support.files import check_ending

# page.css has the same, as .c1 to .c8.
_CHAIN_COLOURS = ("#1d6fa5", "#c8551b", "#2e8555", "#9350a8", "#a37500", "#0e8a92", "#c2407a", "#6b5b45")
_VERDICT_LINES: dict[str, dict[str, Any]] = {
    "right": {"edgecolor": GREEN},
    "same entity": {"edgecolor": "#a37500", "linestyle": "-."},
    "wrong": {"edgecolor": "#c62828", "linestyle": "--"},
    "missed": {"edgecolor": MUTED, "linestyle": ":"},
    "predicted": {"edgecolor": BLUE},
}
# In points, from the left and from the top.
_ROW, _TOP, _VERB_X, _ROLE_X, _WORD_X, _ARCS_X, _ARCS_WIDTH = 16, 26, 92, 116, 130, 226, 92
# Matplotlib's limit for an image is 2**16 pixels a side. Below the least resolution, words cannot be read.
_LEAST_DPI, _MAX_PIXELS = 60, 65_000


def check_picture_path(path: Path) -> None:
    check_ending(path, (*PAGE_ENDINGS, *IMAGES))


@house_style()
def write_picture(picture: Picture, out: Path) -> None:
    """A page with the text and the diagram, or an image of the diagram."""
    suffix = out.suffix.lower()
    dpi = min(DPI, _MAX_PIXELS * 72 / _height(picture)) if suffix == ".png" else DPI
    if dpi < _LEAST_DPI:
        raise VerbmotifError(
            f"{len(picture.shown)} verbs are too many for a .png: lower --limit, or draw an .svg or .html file"
        )
    figure = _diagram(picture)
    if suffix in IMAGES:
        save_image(figure, out, dpi)
    else:
        colours = len(_CHAIN_COLOURS)
        write_page("picture", out, picture=picture, diagram=svg(figure), verdicts=VERDICTS, colours=colours)


def _height(picture: Picture) -> float:
    rows = sum(max(1, len(picture.document.verbs[idx].ports)) for idx in picture.shown)
    return _TOP + _ROW * (rows + 0.5)


def _diagram(picture: Picture) -> Figure:
    document = picture.document
    panels = ["annotated"] * document.annotated + ["predicted"] * bool(document.resolver)
    width, height = _ARCS_X + _ARCS_WIDTH * max(1, len(panels)), _height(picture)
    figure = Figure(figsize=(width / 72, height / 72))
    axes = figure.add_axes((0, 0, 1, 1), xlim=(0, width), ylim=(height, 0))
    axes.set_axis_off()
    heading: dict[str, Any] = {"color": MUTED, "size": 9, "va": "center"}
    axes.text(_VERB_X, _TOP / 2, "verb", ha="right", **heading)
    axes.text(_ROLE_X - 5, _TOP / 2, f"port ({picture.chains} chains)" if panels else "port", **heading)
    y_of = _draw_verbs(axes, picture, width)
    for place, panel in enumerate(panels):
        x = _ARCS_X + place * _ARCS_WIDTH
        least = picture.settings.min_probability if panel == "predicted" else 0
        axes.text(x - 3, _TOP / 2, f"{panel} ≥ {least:g}" if least else panel, **heading)
        axes.scatter([x] * len(y_of), list(y_of.values()), s=7, color=PALE, zorder=3)
        if panel == "annotated":
            for edge in (edge for edge in document.edges if edge.source in y_of):
                chain = picture.chain[edge.source]
                _draw_arc(axes, x, y_of, edge, f"chain-{chain}-edge-{edge.source}", edgecolor=_colour(chain))
        else:
            for edge, verdict in picture.judged:
                name = f"{verdict.replace(' ', '-')}-{edge.source}"
                _draw_arc(axes, x, y_of, edge, name, **_VERDICT_LINES[verdict])
    return figure


def _draw_verbs(axes: Axes, picture: Picture, width: float) -> dict[int, float]:
    """Returns the height of each port's row."""
    document, ports = picture.document, picture.document.ports
    of_verb = {idx: list(some) for idx, some in groupby(picture.ports, document.port_verbs.__getitem__)}
    y_of, top = {}, float(_TOP)
    for idx in picture.shown:
        rows = of_verb.get(idx, [])
        bottom = top + _ROW * max(1, len(rows))
        if not (idx - picture.shown.start) % 2:
            axes.fill(
                (0, width, width, 0), (top, top, bottom, bottom), color="#f2f5f8", linewidth=0, zorder=0
            )
        middle, name = (top + bottom) / 2, label_text(document.verbs[idx].label, 15)
        axes.text(_VERB_X, middle, name, ha="right", va="center_baseline", weight="bold")
        for row, port in enumerate(rows):
            y = y_of[port] = top + _ROW * (row + 0.5)
            chain, word = picture.chain.get(port), label_text(ports[port].tok or ports[port].lemma, 14)
            axes.plot((_VERB_X + 4, _ROLE_X - 6), (middle, y), color=PALE, linewidth=1)
            axes.text(
                _ROLE_X, y, ports[port].gram_fct, ha="center", va="center_baseline", color=MUTED, size=9
            )
            look: dict[str, Any] = {"color": INK}
            if chain:
                look = {"color": _colour(chain), "weight": "bold", "gid": f"chain-{chain}-port-{port}"}
            axes.text(_WORD_X, y, word, va="center_baseline", **look)
        top = bottom
    return y_of


def _draw_arc(axes: Axes, x: float, y_of: dict[int, float], edge: Edge, name: str, **line: Any) -> None:
    # An edge to a verb before the shown ones leaves at the top.
    start, end = y_of[edge.source], y_of.get(edge.target, _TOP)
    reach = x + min(_ARCS_WIDTH * 1.15, 4 + 3.2 * abs(start - end) ** 0.55)
    points = [(x, start), (reach, start), (reach, end), (x if edge.target in y_of else reach, end)]
    curve = Curve(points, [Curve.MOVETO, *[Curve.CURVE4] * 3])
    # Not add_patch, which works out each curve's extent for limits that are fixed here.
    axes.add_artist(PathPatch(curve, fill=False, linewidth=1.4, gid=name, **line))


def _colour(chain: int) -> str:
    return _CHAIN_COLOURS[(chain - 1) % len(_CHAIN_COLOURS)]
