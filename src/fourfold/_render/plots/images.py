"""Figures as image files, the same bytes whatever the user's matplotlib settings."""

import io
import math
import re
import threading
import warnings
from collections.abc import Sequence
from typing import Any
from xml.etree import ElementTree

import matplotlib
from matplotlib.axes import Axes
from matplotlib.figure import Figure as Canvas

from fourfold._core.figures import Figure
from fourfold._render.plots.draw import WIDTH, draw, height
from fourfold._render.plots.lettering import Lettering

# matplotlib takes its SVG options from global settings only, so one thread at a time may borrow them.
_SETTINGS = threading.Lock()
_STYLE = {"font.size": 10.5, "text.color": "#1c2430", "svg.fonttype": "none", "pdf.fonttype": 42}
_TIMELESS: dict[str, dict[str, Any]] = {
    "svg": {"Date": None, "Creator": None, "Format": None, "Type": None},
    "pdf": {"CreationDate": None},
    "png": {},
}
_NOT_STYLE = ("backend", "interactive", "toolbar", "timezone", "date.epoch", "webagg", "tk.", "savefig.directory")


def on_axes(figure: Figure, ax: Axes | None) -> Axes:
    """Draws in the user's own matplotlib style, on a new pyplot figure if no axes are given."""
    own_figure = ax is None
    if ax is None:
        import matplotlib.pyplot as plt

        ax = plt.figure(figsize=(WIDTH * 1.15, height(figure.drawing) * 1.15 + 0.3), layout="constrained").subplots()
    letters = Lettering()
    draw(figure.drawing, ax, letters, own_figure)
    ax.set_title(letters(figure.title, 44), **letters.style)
    return ax


def image(figures: Sequence[Figure], kind: str, titled: bool = True, dpi: int = 200, salt: str = "fourfold") -> bytes:
    """One figure, or a sheet of several, as "svg", "png" or "pdf"."""
    columns = 1 if len(figures) == 1 else 3 if len(figures) in (3, 5, 6) or len(figures) > 8 else 2
    heights = [
        max(height(figure.drawing) for figure in figures[start : start + columns]) + 0.4 * titled
        for start in range(0, len(figures), columns)
    ]
    settings: Any = {key: value for key, value in matplotlib.rcParamsDefault.items() if not key.startswith(_NOT_STYLE)}
    buffer = io.BytesIO()
    with _SETTINGS, matplotlib.rc_context(settings | _STYLE | {"svg.hashsalt": salt}), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing from font")  # in SVG, where the viewer supplies them
        canvas = Canvas(figsize=(WIDTH * columns, sum(heights)), layout="constrained")
        panels = canvas.subfigures(
            math.ceil(len(figures) / columns), columns, squeeze=False, height_ratios=heights, wspace=0.05, hspace=0.03
        )
        for figure, panel in zip(figures, panels.flat, strict=False):
            letters = Lettering(by_viewer=kind == "svg")
            draw(figure.drawing, panel.subplots(), letters, own_figure=True)
            if titled:
                panel.suptitle(letters(figure.title, 44, 1), size="medium", **letters.bold)
        canvas.savefig(buffer, format=kind, dpi=dpi, metadata=_TIMELESS[kind])
    return buffer.getvalue()


def inline_svg(figure: Figure, name: str) -> str:
    """A small `<svg>` element that scales with a page and takes its font."""
    root = ElementTree.fromstring(image([figure], "svg", titled=False, salt=name))
    for parent in root.iter():
        parent[:] = [child for child in parent if not child.tag.endswith(("}style", "}metadata"))]
        parent.tag = parent.tag.rpartition("}")[2]
        parent.tail = None
        if parent.tag != "text":
            parent.text = None
        dropped = ("id",) if parent.tag == "g" else ("width", "height", "version") if parent.tag == "svg" else ()
        parent.attrib = {
            key.rpartition("}")[2]: _shortened(key, value) for key, value in parent.items() if key not in dropped
        }
    root.attrib |= {"role": "img", "aria-labelledby": name}
    return re.sub(r"<g>(<(?:text[^<]*</text|\w+ [^<]*/)>)</g>", r"\1", ElementTree.tostring(root, encoding="unicode"))


def _shortened(attribute: str, value: str) -> str:
    if attribute == "style":
        return re.sub(r"font-family:[^;]*;?", "", value).replace(": ", ":").replace("; ", ";")
    if attribute in ("d", "x", "y", "transform"):
        rounded = re.sub(r"\d+\.\d+", lambda number: f"{round(float(number[0]), 1):g}", value)
        return re.sub(r"\s*([MLCz])\s*", r"\1", rounded)
    return value
