"""A figure's numbers on matplotlib axes."""

import math
from typing import Any

import matplotlib
import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from matplotlib.ticker import FuncFormatter, MaxNLocator, NullLocator

from fourfold._core.figures import Axis, Curves, Drawing, Forest, Grid, Series
from fourfold._render.plots.lettering import Lettering

WIDTH = 4.6  # inches; a phone or a journal's column shows this at about three quarters of its size

# Okabe and Ito's colours, which stay apart for colour-blind readers. Dashes and markers keep them apart in grey.
_COLOURS = ("#0072B2", "#D55E00", "#009E73", "#222222", "#CC79A7", "#E69F00", "#56B4E9", "#777777")
_DASHES = ((), (4, 1.5), (1, 1.2), (5, 1.2, 1, 1.2), (8, 2), (2.2, 2.2), (4, 1, 1, 1, 1, 1), (1, 3))
_MARKERS = "osD^vPX*"
_GUIDES = ((4, 3), (1, 2), ())
_INK, _GREY, _FAINT = "#1c2430", "#6b7480", "#e4e8ec"
_PLAQUE = {"facecolor": "white", "edgecolor": "none", "pad": 1.5}
_LEGEND_LINE = 0.21


def height(drawing: Drawing) -> float:
    """Inches that suit the drawing at `WIDTH`."""
    match drawing:
        case Forest():
            sections = {row.section for row in drawing.rows} - {""}
            return 0.85 + _row_height(drawing) * (len(drawing.rows) + len(sections))
        case Curves():
            labels = [series.label for series in drawing.series if series.label]
            return 3.4 + _LEGEND_LINE * math.ceil(len(labels) / _legend_columns(labels))
        case Grid():
            return 3.2 if len(drawing.rows) == 2 else 4.3


def fitted(drawing: Drawing, widest: float, tallest: float) -> tuple[float, float]:
    """The drawing's width and height within a box, in the box's units."""
    scale = min(widest / WIDTH, tallest / height(drawing))
    return scale * WIDTH, scale * height(drawing)


def draw(drawing: Drawing, ax: Axes, letters: Lettering, own_figure: bool) -> None:
    """On a figure of its own the legend goes under the axes, where it hides nothing."""
    ax.spines[["top", "right"]].set_visible(False)
    ax.spines[["left", "bottom"]].set_color(_GREY)
    ax.tick_params(color=_GREY, length=3)
    ax.set_axisbelow(True)
    match drawing:
        case Curves():
            _curves(drawing, ax, letters, own_figure)
        case Forest():
            _forest(drawing, ax, letters)
        case Grid():
            _grid(drawing, ax, letters)


def _scale(ax: Axes, side: str, axis: Axis, letters: Lettering) -> None:
    ticks = ax.xaxis if side == "x" else ax.yaxis
    ticks.set_label_text(letters(axis.label, 48), **letters.style)
    if axis.log:
        ax.set(**{f"{side}scale": "log"})
        ticks.set_minor_locator(NullLocator())
        ticks.set_major_formatter("{x:g}")
    else:
        ticks.set_major_locator(MaxNLocator(6, steps=[1, 2, 5, 10]))
    if axis.percent:
        ticks.set_major_formatter(FuncFormatter(lambda value, _: f"{100 * value + 0:.10g}%".replace("-", "−")))
    low, high = ticks.get_view_interval() if ax.has_data() else (0, 1)
    low, high = (low if axis.low is None else axis.low), (high if axis.high is None else axis.high)
    margin = 0 if axis.log else 0.02 * (high - low)
    if low < high:
        ax.set(**{f"{side}lim": (low - margin, high + margin)})


def _curves(curves: Curves, ax: Axes, letters: Lettering, own_figure: bool) -> None:
    drawn = [(_series(series, ax), series.label) for series in curves.series]
    ax.autoscale_view()
    _scale(ax, "x", curves.x, letters)
    _scale(ax, "y", curves.y, letters)
    ax.grid(color=_FAINT, linewidth=0.7)
    handles = [artist for artist, label in drawn if label]
    labels = [letters(label, 52, 1) for _, label in drawn if label]
    if not handles:
        return
    blank = [""] * len(labels)  # set afterwards, since a legend drops or measures some labels as it is made
    if own_figure:
        place: dict[str, Any] = {"loc": "outside lower center", "ncols": _legend_columns(labels), "frameon": False}
        legend = ax.figure.legend(handles, blank, fontsize="small", handlelength=2.6, **place)
    else:
        legend = ax.legend(handles, blank, fontsize="small", handlelength=2.6)
    for text, label in zip(legend.get_texts(), labels, strict=True):
        text.set(text=label, **letters.style)


def _legend_columns(labels: list[str]) -> int:
    return 2 if max(map(len, labels), default=0) <= 23 else 1


def _series(series: Series, ax: Axes) -> Artist:
    place = series.look % len(_COLOURS)
    colour, dashes, marker = _COLOURS[place], _DASHES[place], _MARKERS[place]
    x, y = series.x, series.y
    if series.shape == "guide":
        return ax.plot(x, y, color=_GREY, linewidth=1, dashes=_GUIDES[series.look % len(_GUIDES)], zorder=1.8)[0]
    if series.shape == "bins":
        fill = matplotlib.colors.to_rgba(colour, 0.12 if dashes else 0.3)
        look: dict[str, Any] = {"facecolor": fill, "edgecolor": colour, "linestyle": (0, dashes) if dashes else "-"}
        return ax.stairs(y, x, fill=True, linewidth=1.5, **look)
    if series.shape == "points":
        if series.low:
            ax.vlines(x, series.low, series.high, color=colour, linewidth=1)
        return ax.plot(x, y, marker, color=colour, markeredgecolor="white", markersize=7, zorder=3)[0]
    if series.low:
        ax.fill_between(x, series.low, series.high, color=colour, alpha=0.14, linewidth=0)
    return ax.plot(x, y, color=colour, linewidth=1.8, dashes=dashes)[0]


def _row_height(forest: Forest) -> float:
    return 0.34 if any(len(row.label) > 22 for row in forest.rows) else 0.25


def _forest(forest: Forest, ax: Axes, letters: Lettering) -> None:
    places, place, section = [], 0.0, ""
    beside = ax.get_yaxis_transform()
    for row in forest.rows:
        if row.section != section:
            section = row.section
            words = letters(section, 34, 1)
            ax.text(
                0.01, place + 0.15, words, transform=beside, va="center", size="small", bbox=_PLAQUE, **letters.bold
            )
            place += 1
        places.append(place)
        words = letters(row.text)
        ax.text(1.03, place, words, transform=beside, va="center", size="small", **letters.style)
        place += 1
    rows = np.array([(row.value, row.low, row.high, row.look) for row in forest.rows], dtype=float).reshape(-1, 4)
    value, low, high, looks = rows.T
    y = np.array(places)
    for look in sorted({row.look for row in forest.rows}):
        mine, colour = looks == look, _COLOURS[look % len(_COLOURS)]
        ax.hlines(y[mine], low[mine], high[mine], color=colour, linewidth=1.8)
        ax.plot(value[mine], y[mine], _MARKERS[look % len(_MARKERS)], color=colour, markersize=5, clip_on=False)
    if forest.guide is not None:
        ax.plot([forest.guide] * 2, [-0.6, place - 0.4], color=_GREY, linewidth=1, dashes=_GUIDES[0], zorder=1.8)
    ax.autoscale_view()
    _scale(ax, "x", forest.axis, letters)
    ax.xaxis.set_major_locator(MaxNLocator(4, steps=[1, 2, 2.5, 5, 10]))
    labels = [letters(row.label, 22) for row in forest.rows]
    ax.set_yticks(places, labels, size="small", linespacing=1.0, **letters.style)
    ax.set_ylim(place - 0.4, -0.6)
    ax.tick_params(axis="y", length=0)
    ax.spines["left"].set_visible(False)
    ax.grid(False)
    ax.grid(axis="x", color=_FAINT, linewidth=0.7)


def _grid(grid: Grid, ax: Axes, letters: Lettering) -> None:
    shades = np.nan_to_num(np.array(grid.shades))
    count = len(grid.columns)
    size = "medium" if count <= 4 else "small" if count <= 7 else "x-small" if count <= 10 else "xx-small"
    square = np.array([(-0.5, -0.5), (0.5, -0.5), (0.5, 0.5), (-0.5, 0.5)])
    filled = np.argwhere(shades > 0)
    colours = matplotlib.colormaps["Blues"](0.08 + 0.8 * shades[shades > 0])
    ax.add_collection(PolyCollection([square + cell[::-1] for cell in filled], facecolors=colours, edgecolors="white"))
    ax.set_facecolor("#f7f9fb")
    for i, texts in enumerate(grid.texts):
        for j, text in enumerate(texts):
            if text:
                ink = "white" if shades[i, j] > 0.66 else _INK
                ax.text(j, i, text, ha="center", va="center", color=ink, size=size, in_layout=False, **letters.style)
    lines = 2 if count <= 8 else 1
    rows = [letters(label, 14, lines) for label in grid.rows]
    ax.set_yticks(range(len(rows)), rows, size=size, **letters.style)
    upright = count <= 3 or max(map(len, grid.columns)) * count <= 36
    columns = [letters(label, 14, lines if upright else 1) for label in grid.columns]
    slant: dict[str, Any] = {} if upright else {"rotation": 45, "ha": "right", "rotation_mode": "anchor"}
    ax.set_xticks(range(count), columns, size=size, **slant, **letters.style)
    ax.set(xlim=(-0.5, count - 0.5), ylim=(len(rows) - 0.5, -0.5), xlabel="Predicted", ylabel="Actual")
    ax.tick_params(length=0)
    ax.spines[:].set_visible(False)
    ax.grid(False)
