"""The report's charts, as SVG. They do without pyplot, so a notebook's own figures and settings stay as they are."""

import io
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import matplotlib.style
import pandas as pd
from markupsafe import Markup
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import FancyArrowPatch

from verbmotif.graph.document import ROLES
from verbmotif.motifs.settings import LETTERS, SHAPES
from verbmotif.support.files import atomic_write

INK, MUTED, PALE, BLUE, ORANGE, GREEN = "#1f2933", "#66727f", "#c3cbd4", "#1d6fa5", "#c8551b", "#2e8555"
IMAGES = (".png", ".svg", ".pdf")
DPI = 150

_STYLE = {
    "font.size": 10,
    "font.sans-serif": ["Helvetica", "Arial", "Liberation Sans", "DejaVu Sans"],
    "text.color": INK,
    "text.parse_math": False,  # a token may have dollar signs
    "axes.edgecolor": PALE,
    "axes.labelcolor": MUTED,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "xtick.color": MUTED,
    "ytick.color": MUTED,
    "legend.frameon": False,
    "svg.fonttype": "none",
    "svg.hashsalt": "verbmotif",  # the same file from the same corpus
}
_NO_METADATA = dict.fromkeys(("Creator", "Date", "Format", "Type"))
_DISTANCES_SHOWN = 20
_FEATURES_SHOWN = 15


@contextmanager
def house_style() -> Iterator[None]:
    with matplotlib.style.context(["default", _STYLE]):
        yield


def svg(figure: Figure) -> Markup:
    """For inlining. Matplotlib escapes the text in it."""
    stream = io.StringIO()
    with warnings.catch_warnings():
        # The browser draws the text, in fonts of its own.
        warnings.filterwarnings("ignore", "Glyph .* missing from font|Matplotlib currently does not support")
        figure.savefig(stream, format="svg", metadata=_NO_METADATA, transparent=True)
    text = stream.getvalue()
    return Markup(text[text.index("<svg") :])


@house_style()
def save_image(figure: Figure, out: Path, dpi: float = DPI) -> None:
    """In the format that the file's name ends in."""
    with atomic_write(out) as partial:
        figure.savefig(partial, format=out.suffix.lower()[1:], dpi=dpi)


@house_style()
def distance_chart(edges: pd.Series, window: int) -> Markup:
    last = max(_DISTANCES_SHOWN, window + 1)
    shown = edges.groupby(edges.index.to_series().clip(upper=last)).sum()
    figure, axes = chart(5.6, 2.8, xlabel="distance in verbs", ylabel="edges")
    within = (shown.index >= 1) & (shown.index <= window)
    for part, colour, label in ((within, BLUE, "links"), (~within, PALE, "outside the window")):
        if part.any():
            axes.bar(shown.index[part], shown[part], color=colour, label=label)
    ticks = list(range(0, last - last // 20, last // 10))
    axes.set_xticks([*ticks, last], [*map(str, ticks), f"{last}+"])
    if len(shown):
        axes.legend()
    return svg(figure)


@house_style()
def role_chart(links: dict[str, int]) -> Markup:
    roles = [role for role in ROLES if role * 2 in links]
    counts = [[links[earlier + later] for later in roles] for earlier in roles]
    figure, axes = chart(3.6, 2.8, xlabel="role at the later verb", ylabel="role at the earlier verb")
    most = max(1, *links.values())
    axes.pcolormesh(counts, cmap="Blues", vmin=-0.08 * most, vmax=1.15 * most, edgecolors="white")
    for row, of_row in enumerate(counts):
        for column, count in enumerate(of_row):
            colour = "white" if count > most / 2 else INK
            axes.text(column + 0.5, row + 0.5, f"{count:,}", ha="center", va="center", color=colour)
    middles = [place + 0.5 for place in range(len(roles))]
    axes.set(xticks=middles, yticks=middles, xticklabels=roles, yticklabels=roles)
    axes.invert_yaxis()
    axes.spines[:].set_visible(False)
    axes.tick_params(length=0)
    return svg(figure)


@house_style()
def shape_drawing(shape: str) -> Markup:
    figure = Figure(figsize=(2.2, 1.0))
    axes = figure.add_axes((0, 0, 1, 1), xlim=(-0.35, 2.35), ylim=(-0.3, 0.85))
    axes.set_axis_off()
    for place, letter in enumerate(LETTERS):
        circle = {"boxstyle": "circle,pad=0.45", "facecolor": "white", "edgecolor": INK}
        axes.text(place, 0, letter, ha="center", va="center", size=12, style="italic", bbox=circle)
    for pair in SHAPES[shape]:
        later, earlier = map(LETTERS.index, pair)
        bend = f"arc3,rad={0.55 if later - earlier == 2 else 0}"
        arrow: dict[str, Any] = {"arrowstyle": "-|>", "mutation_scale": 13, "shrinkA": 13, "shrinkB": 13}
        axes.add_patch(FancyArrowPatch((later, 0), (earlier, 0), connectionstyle=bend, color=BLUE, **arrow))
    return svg(figure)


@house_style()
def threshold_chart(thresholds: pd.DataFrame, chosen: float) -> Markup:
    figure, axes = chart(4.8, 3.6, xlabel="least score for a link", ylim=(0, 1.02))
    for measure, label, colour in (
        ("precision", "precision", BLUE),
        ("recall", "recall", ORANGE),
        ("f1", "F1", INK),
    ):
        # Where the model picks nothing, it has no precision.
        known = thresholds[(thresholds["link_recall"] > 0) | (measure != "precision")]
        axes.plot(known["threshold"], known[f"link_{measure}"], "o-", markersize=3, color=colour, label=label)
    axes.axvline(chosen, color=MUTED, linestyle=":", label="the model's threshold")
    figure.legend(loc="outside upper center", ncols=4, fontsize=9, handlelength=1.5, columnspacing=1.2)
    return svg(figure)


@house_style()
def importance_chart(importance: pd.DataFrame) -> Markup:
    top = importance.head(_FEATURES_SHOWN)[::-1]
    figure, axes = chart(4.8, 3.6, xlabel="importance")
    axes.barh(
        range(len(top)), top["importance"], color=BLUE, tick_label=list(map(label_text, top["feature"]))
    )
    axes.tick_params("y", length=0, labelcolor=INK, labelsize=9)
    axes.margins(y=0.01)
    return svg(figure)


def label_text(text: str, longest: int = 32) -> str:
    """Corpus text as a short label. XML allows no control characters."""
    shown = "".join(character if character.isprintable() else "\ufffd" for character in text)
    return shown if len(shown) <= longest else shown[: longest - 1] + "…"


def chart(width: float, height: float, **settings: Any) -> tuple[Figure, Axes]:
    figure = Figure(figsize=(width, height), layout="constrained")
    return figure, figure.add_subplot(**settings)
