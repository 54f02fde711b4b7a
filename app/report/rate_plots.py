"""Ratios and rates with their intervals, as figures for a paper."""

import textwrap
from collections.abc import Hashable, Mapping
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, LogLocator, MaxNLocator, NullFormatter

from verbmotif.motifs.showing import FINDING, NO_FINDING
from verbmotif.motifs.statistics.rates import PER
from verbmotif.report.figures import BLUE, INK, MUTED, ORANGE, PALE, chart, house_style, label_text

_ROWS = 30
_ROLES = "S does it, D undergoes it, I receives"
_MOST_LABELS = 60
# The axis ends so many times beyond the ratios, however far an interval goes on.
_REACH = 4


@house_style()
def ratio_plot(compared: pd.DataFrame) -> Figure:
    """Of the first rows of `compare`, in the order of their ratios."""
    rows = compared.dropna(subset="ratio").head(_ROWS).sort_values("ratio", kind="stable")
    first, second = (_heading(compared.attrs, side) for side in ("first", "second"))
    longest = max(map(len, rows["item"]), default=0)
    figure, axes = chart(5.6 + min(longest, 60) / 14, 2.1 + 0.22 * len(rows), xscale="log")
    ratio, places, found = rows["ratio"].to_numpy(), np.arange(len(rows)), (rows["q"] < FINDING).to_numpy()
    colours = np.where(found, np.where(ratio > 1, ORANGE, BLUE), MUTED)
    reach = _REACH * np.exp(np.abs(np.log([2, *ratio])).max())
    ends = rows[["low", "high"]].clip(1 / reach, reach)
    widest = min(reach, 1.1 * np.exp(np.nanmax(np.abs(np.log([2, *ratio, *ends.to_numpy().flat])))))
    axes.axvline(1, color=PALE)
    axes.hlines(places, ends["low"], ends["high"], list(colours))
    for end, arrow in ("low", "<"), ("high", ">"):
        is_cut = (ends[end] != rows[end]).to_numpy()
        axes.scatter(
            ends[end][is_cut], places[is_cut], 14, list(colours[is_cut]), marker=arrow, clip_on=False
        )
    axes.scatter(
        ratio, places, 22, edgecolors=list(colours), facecolors=np.where(found, colours, "white"), zorder=3
    )
    axes.set_yticks(places, [label_text(item, 60) for item in rows["item"]])
    axes.tick_params("y", length=0, labelcolor=INK)
    axes.set(xlim=(1 / widest, widest), ylim=(-0.7, max(len(rows), 1) - 0.3))
    axes.xaxis.set_major_locator(LogLocator(subs=(1, 2, 5) if widest < 30 else (1,)))
    axes.xaxis.set_major_formatter(FuncFormatter(lambda value, _: f"{value:g}"))
    axes.xaxis.set_minor_formatter(NullFormatter())
    chance = (
        f"a hollow dot may be chance (q \N{GREATER-THAN OR EQUAL TO} {FINDING})"
        if found.any()
        else NO_FINDING
    )
    has_phrases = ", P follows a preposition" * any(".P" in item for item in rows["item"])
    axes.set_xlabel(f"ratio of rates, with its 95% interval\n{chance}\n{_ROLES}{has_phrases}")
    axes.set_title(f"← more with\n{second}", loc="left", color=BLUE, size=10)
    axes.set_title(f"more with →\n{first}", loc="right", color=ORANGE, size=10)
    return figure


def _heading(about: Mapping[Hashable, Any], side: str) -> str:
    """Within strata, the ratios may rest on only a part of the group."""
    size = "" if about["within"] else f"\n{about[f'{side}_total']:,} {about['unit']}"
    return textwrap.fill(label_text(about[side] or "all", 70), 36) + size


@house_style()
def trend_plot(rates: pd.DataFrame) -> Figure:
    """Of the rows of `trend`. Only numbers are joined by a line."""
    about, is_number = rates.attrs, pd.api.types.is_numeric_dtype(rates["value"])
    figure, axes = chart(
        7, 4, xlabel=label_text(about["by"]), ylabel=f"per {PER:,} {about['unit']}, with 95% interval"
    )
    places = rates["value"] if is_number else np.arange(len(rates))
    # A value with few documents must not flatten all the others.
    top = 1.05 * np.nanmax([rates["rate"].max(), min(rates["high"].max(), 3 * rates["rate"].max()), 1e-3])
    axes.vlines(places, rates["low"], rates["high"].clip(upper=top), PALE, linewidth=2)
    axes.plot(
        places,
        rates["rate"],
        "o-" if is_number else "o",
        color=BLUE,
        markersize=4,
        linewidth=1,
        clip_on=False,
    )
    axes.set(ylim=(0, top), title=label_text(about["item"], 70))
    if not is_number:
        shown = slice(None, None, 1 + len(rates) // _MOST_LABELS)
        upright = sum(len(value) + 2 for value in rates["value"]) > 70
        axes.set_xticks(places[shown], list(map(label_text, rates["value"][shown])), rotation=90 * upright)
        axes.set_xlim(-0.6, len(rates) - 0.4)
    elif pd.api.types.is_integer_dtype(rates["value"]):
        axes.xaxis.set_major_locator(MaxNLocator(integer=True, steps=[1, 2, 5, 10]))
        axes.ticklabel_format(axis="x", style="plain", useOffset=False)
    return figure
