"""A document as one HTML file that needs nothing else."""

from importlib.resources import files
from pathlib import Path

import jinja2
from markupsafe import Markup

from fourfold._core.document import Bar, Document
from fourfold._core.errors import printable
from fourfold._core.figures import Figure
from fourfold._render.page import explorer

_LONGEST_WORD = 20
"""A longer word, such as a column's name with underscores, may break, or it would push the numbers out of sight."""


def text(document: Document) -> str:
    environment = jinja2.Environment(
        loader=jinja2.FunctionLoader(_source),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=lambda value: printable(value) if type(value) is str else value,
    )
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    environment.globals |= {"source": lambda name: Markup(_source(name)), "svg": _svg, "places": _places}
    environment.globals |= {"kind": lambda block: type(block).__name__, "explorer": explorer}
    environment.globals["has_long_word"] = lambda words: any(len(each) > _LONGEST_WORD for each in words.split())
    return environment.get_template("page.html").render(document=document)


def write(document: Document, path: Path) -> None:
    path.write_bytes(text(document).encode())


def _source(name: str) -> str:
    return files(__name__).joinpath(name).read_text(encoding="utf-8")


def _svg(figure: Figure, name: str) -> Markup:
    from fourfold._render.plots.images import inline_svg

    return Markup(inline_svg(figure, name))


def _places(bar: Bar) -> str:
    """CSS variables for a bar, in percent of its track."""
    return f"--l:{bar.low:.1%};--v:{bar.value:.1%};--h:{bar.high:.1%}"
