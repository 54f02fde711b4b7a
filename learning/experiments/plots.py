"""The two kinds of plot that the experiments need."""

from collections.abc import Mapping, Sequence

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

# Okabe and Ito's, which colour-blind readers can tell apart. The markers do the same in print.
_COLOURS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9")
_MARKERS = "os^Dv*"


def figure(title: str, columns: int = 1, height: float = 4.0) -> tuple[Figure, list[Axes]]:
    made = Figure(figsize=(2.5 + 4 * columns, height), layout="constrained")
    made.suptitle(title)
    panels = list(made.subplots(1, columns, squeeze=False)[0])
    for axes in panels:
        axes.spines[["top", "right"]].set_visible(False)
        axes.set_axisbelow(True)
    return made, panels


def lines(
    axes: Axes, x: pd.Series, series: Mapping[str, pd.Series], label: str, *, zoom: bool = False
) -> None:
    """Shares over `x`, on a scale from 0 to 1 unless `zoom`."""
    for (name, values), colour, marker in zip(series.items(), _COLOURS, _MARKERS, strict=False):
        axes.plot(x, values, label=name, color=colour, marker=marker, markersize=4)
    axes.set_xlabel(label)
    axes.grid(alpha=0.3)
    axes.legend(fontsize="small")
    if not zoom:
        axes.set_ylim(0, 1.02)


def reference(axes: Axes, value: float, name: str) -> None:
    axes.axhline(value, color="0.3", linestyle="--", linewidth=1, label=name)
    axes.legend(fontsize="small")


def bars(axes: Axes, names: Sequence[str], values: pd.Series, label: str, digits: int = 3) -> None:
    drawn = axes.barh(range(len(names)), values, color=_COLOURS[0])
    axes.bar_label(drawn, fmt=f"%.{digits}f", padding=2, fontsize="small")
    axes.set_yticks(range(len(names)), names, parse_math=False)
    axes.set_ylim(len(names) - 0.4, -0.6)
    axes.set_xlabel(label)
    axes.margins(x=0.15)
