"""A result as a report for readers and journals, or as figures."""

import os
from importlib import import_module
from pathlib import Path
from typing import Any

from fourfold._core.document import Document
from fourfold._core.errors import InputError, shown
from fourfold._core.output import FIGURE_ENDINGS, ending_of, whole_file
from fourfold._results.base import Result
from fourfold._results.report import catalogue
from fourfold._results.report.assembly import Medium, report_document
from fourfold._results.report.bounding import bounded

# By ending: the module under `_render` that writes it, and what it can hold.
_REPORTS: dict[str, tuple[str, Medium]] = {
    ".html": ("page", "screen"),
    ".htm": ("page", "screen"),
    ".docx": ("word", "paper"),
    ".pdf": ("pdf", "paper"),
    ".xlsx": ("workbook", "sheets"),
    ".md": ("markdown", "text"),
    ".markdown": ("markdown", "text"),
    ".tex": ("latex", "text"),
}
_ON_A_SHEET = 6
_LARGEST_PAGE = 400_000


def save(result: Result, path: str | os.PathLike[str], figure: str | None = None, explain: bool = False) -> None:
    """Writes the report that the ending names; with `figure`, that one figure alone."""
    ending = ending_of(path)
    if figure is not None and ending not in FIGURE_ENDINGS:
        raise InputError(f"A figure can be saved as .svg, .png or .pdf, but not as {shown(os.fspath(path))}.")
    with whole_file(path, result.files) as draft:
        if figure is None and ending in _REPORTS:
            writer, medium = _REPORTS[ending]
            _write(report_document(result, medium, explain), writer, medium, draft)
            return
        from fourfold._render.plots.images import image

        sheet = catalogue.figures(result)[:_ON_A_SHEET] if figure is None else []
        figures = sheet or [catalogue.figure(result, figure)]
        draft.write_bytes(image(figures, ending[1:], dpi=300 if len(figures) == 1 else 200))


def _write(document: Document, writer: str, medium: Medium, path: Path) -> None:
    write = import_module(f"fourfold._render.{writer}").write
    # Escapes and other scripts take several bytes a letter, so only a written page tells its size.
    for tighter in 1, 3, 10, 100:
        write(document if medium == "sheets" else bounded(document, tighter), path)
        if medium != "screen" or path.stat().st_size < _LARGEST_PAGE:
            return


def plot(result: Result, kind: str | None = None, ax: Any = None) -> Any:
    """Draws one figure, by default the result's first, and returns its axes."""
    from matplotlib.axes import Axes

    from fourfold._render.plots.images import on_axes

    if ax is not None and not isinstance(ax, Axes):
        raise InputError(f"ax= takes one matplotlib Axes, but got a {type(ax).__name__}.")
    return on_axes(catalogue.figure(result, kind), ax)
