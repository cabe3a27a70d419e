"""Results on standard output and in files, and progress on standard error."""

import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import partial
from importlib import import_module
from typing import TYPE_CHECKING, Any

import click

from fourfold._core.errors import InputError, option, printable
from fourfold._core.output import FIGURE_ENDINGS, check_folder, ending_of
from fourfold.cli.options import FORMATS

if TYPE_CHECKING:
    from fourfold._core.document import Document
    from fourfold._results.base import Result

STATUS = {"pass": 0, "fail": 1, "inconclusive": 3}


@dataclass(frozen=True)
class Display:
    """The options that only the command line has."""

    format: str | None = None
    everything: bool = False
    explain: bool = False
    outputs: Sequence[str] = ()
    curve: str | None = None
    at: Sequence[str] | None = None
    figure: str | None = None

    @classmethod
    def taken_from(cls, options: dict[str, Any]) -> "Display":
        from fourfold._inputs.values import choice

        chosen = options.pop("format", None)
        display = cls(
            format=chosen and choice("format", chosen, FORMATS),
            everything=options.pop("all", False),
            explain=options.pop("explain", False),
            outputs=options.pop("output", ()),
            curve=options.pop("curve", None),
            at=options.pop("at", None),
            figure=options.pop("figure", None),
        )
        display._check()
        return display

    def _check(self) -> None:
        """Before a long evaluation, not after it."""
        if self.at and not self.curve:
            raise InputError(f"{option('at')} gives the points of a curve. Name it with {option('curve')}.")
        endings = {ending_of(path) for path in self.outputs}
        if self.figure and endings.isdisjoint(FIGURE_ENDINGS):
            raise InputError(f"A figure needs an .svg, .png or .pdf file, as in {option('output', 'figure.svg')}.")
        for path in self.outputs:
            check_folder(path)

    def emit(
        self, document: Callable[[], "Document"], content: Callable[[], Any], columns: Callable[[], Mapping[str, Any]]
    ) -> None:
        """Prints whichever of the three forms the format needs."""
        if self.format == "json":
            from fourfold._results.export import json_text

            _write(json_text(content()))
        elif self.format == "csv":
            from fourfold._render.records import csv_text

            _write(csv_text(columns()))
        elif self.format in ("markdown", "latex"):
            _write(import_module(f"fourfold._render.{self.format}").text(document()) + "\n")
        else:
            from fourfold._render import terminal

            terminal.show(document())

    def show(self, result: "Result") -> int:
        """Prints the result, writes its reports, and gives the exit status."""
        from fourfold._analyses.requirements import worst
        from fourfold._results.export import as_columns, save, save_csv

        curve = None if self.curve is None else result.curve_table(self.curve, self.at)
        for path in self.outputs:
            ending = ending_of(path)
            if curve is not None and ending == ".csv":
                save_csv(curve, path, result.files)
            else:
                save(result, path, self.figure if ending in FIGURE_ENDINGS else None, self.explain)
        if curve is None:
            self.emit(
                lambda: self._document(result), lambda: self._content(result), lambda: as_columns(result.records())
            )
        else:
            self._show_curve(curve)
        if curve is not None or self.format == "csv":
            for check in result.checks:
                click.echo(printable(repr(check)), err=True)
        for path in self.outputs[::-1]:
            # Last of all that the command prints, where it is seen.
            click.get_current_context().call_on_close(
                partial(click.echo, f"Wrote {click.format_filename(path)}", err=True)
            )
        return STATUS[worst(check.verdict for check in result.checks)]

    def _document(self, result: "Result") -> "Document":
        from fourfold._results.context import View
        from fourfold._results.documents.explanation import worked_out

        view = View(everything=self.everything)
        document = result.document(view)
        return replace(document, blocks=(*document.blocks, *worked_out(result, view))) if self.explain else document

    def _content(self, result: "Result") -> Any:
        from fourfold._results.documents.explanation import record

        explained = {"explanations": [record(each, result) for each in result.chosen_metrics()]} if self.explain else {}
        return result.to_dict() | explained

    def _show_curve(self, columns: Mapping[str, Any]) -> None:
        """A curve is CSV unless it is short and a person is looking."""
        from fourfold._core.estimate import to_json
        from fourfold._results.documents.score import curve_document

        short = len(next(iter(columns.values()))) <= 100 and sys.stdout.isatty()
        replace(self, format=self.format or ("text" if short else "csv")).emit(
            lambda: curve_document(self.curve or "", columns),
            lambda: {
                name: [to_json(v) if isinstance(v, float) else v for v in values.tolist()]
                for name, values in columns.items()
            },
            lambda: columns,
        )


def _write(text: str) -> None:
    """Formats for programs are UTF-8 everywhere."""
    click.echo(text.encode("utf-8", "replace"), nl=False)


@contextmanager
def progress_bar() -> Iterator[None]:
    """Shows how far a long read has come, on a terminal only."""
    if not sys.stderr.isatty():
        yield
        return
    from rich.console import Console
    from rich.progress import Progress

    from fourfold._inputs.files.engine import PROGRESS

    bar = Progress(console=Console(stderr=True), transient=True, redirect_stdout=False)
    task = bar.add_task("Reading", total=1)

    def advance(done: float) -> None:
        bar.start()
        bar.update(task, completed=done)

    hook = PROGRESS.set(advance)
    try:
        yield
    finally:
        PROGRESS.reset(hook)
        if bar.live.is_started:
            bar.stop()
