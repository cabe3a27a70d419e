import math

import pytest

from fourfold._core.document import (
    Bar,
    Cell,
    Document,
    Figures,
    Heading,
    Highlight,
    Lines,
    Notes,
    Paragraph,
    References,
    Row,
    Summary,
    Table,
)
from fourfold._core.figures import Axis, Curves, Figure, Forest, Grid, Interval, Series


def _figures(label):
    share = Axis(label, 0, 1, percent=True)
    series = (
        Series(label, (0, 0.2, 1), (0, 0.8, 1), low=(0, 0.7, 1), high=(0, 0.9, 1)),
        Series("Chance", (0, 1), (0, 1), "guide"),
        Series("Cut", (0.2,), (0.8,), "points", 1, (0.7,), (0.9,)),
        Series("Counts", (0, 0.5, 1), (0.2, 0.1), "bins", 2),
    )
    rows = (
        Interval(label, 0.8, 0.7, 0.9, "80.0%", label),
        Interval("Other", math.nan, math.nan, math.nan, "undefined", label),
    )
    grid = Grid((label, "no"), (label, "no"), ((0.9, 0.1), (math.nan, math.nan)), (("9", "1"), ("0", "0")))
    drawings = (Curves(share, share, series), Forest(share, rows, 0.5), grid)
    return tuple(Figure(label, f"About {label}", drawing) for drawing in drawings)


def _document(label="malignant", figures=False):
    cells = (Cell(label), Cell("89.3%", 125 / 140), Cell("83.1% to 93.4%"), Cell("", bar=Bar(0.83, 0.89, 0.93)))
    rows = (Row(cells, (f"Meaning of {label}",)), Row((Cell("Odds ratio"), Cell("∞", math.inf))))
    blocks = (
        Summary((f"About {label}",), (Highlight(label, "89.3%", "83.1% to 93.4%"),)),
        Heading(label),
        Paragraph(label),
        Lines((label, "  = 1 ÷ 2")),
        Table(label, (label, "Estimate", "95% interval", ""), rows, role="metrics"),
        Notes((label,)),
        Figures(_figures(label) if figures else ()),
        References((label,)),
    )
    return Document(label, blocks)


@pytest.fixture
def document():
    """Makes a document with one block of each kind, and a label in every place that takes text."""
    return _document


@pytest.fixture
def figures():
    return _figures


@pytest.fixture
def wide_table():
    header = ("Class", *(f"Predicted as class {i}" for i in range(14)))
    rows = tuple(Row((Cell(f"row {i}"), *(Cell(f"1,{i}00,0{j:02}") for j in range(14)))) for i in range(3))
    return Table("Wide", header, rows)
