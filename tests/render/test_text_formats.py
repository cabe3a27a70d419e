import csv
import io
import math
from html import escape

import numpy as np
import pytest
from markdown_it import MarkdownIt

from fourfold._core.document import Document
from fourfold._render import latex, markdown, notebook, page, records

MARKUP = [
    "</script><b>bold",
    "*a* _b_ `c` ~~d~~",
    "a|b",
    "[x](y) ![z](w)",
    "# title",
    "1. item",
    "- item",
    "&amp; \\",
    "---",
]


@pytest.mark.parametrize("label", MARKUP)
def test_markdown_shows_a_label_as_typed(document, label):
    parser = MarkdownIt().enable(["table", "strikethrough"])
    typed = escape(label, quote=False)
    assert parser.render(markdown.text(document(label))) == parser.render(markdown.text(document("QQ"))).replace(
        "QQ", typed
    )


def test_markdown_has_a_real_table_without_the_bars(document):
    assert "| malignant  |    89.3% | 83.1% to 93.4% |\n" in markdown.text(document())


def test_latex_escapes_every_special_character(document):
    written = latex.text(document(r"\input{x} 5% $a^b_c$ & #~ --"))
    assert r"\textbackslash{}input\{x\} 5\% \$a\textasciicircum{}b\_c\$ \& \#\textasciitilde{} -{}-" in written
    assert r"\input" not in written


def test_latex_splits_a_table_that_is_wider_than_the_page(wide_table):
    written = latex.text(Document("", (wide_table,)))
    assert written.count(r"\begin{tabular}") > 1
    assert all(cell.text in written for row in wide_table.rows for cell in row.cells)


@pytest.mark.parametrize("draw", [notebook.html, page.text])
def test_html_shows_a_label_as_typed(document, draw):
    written = draw(document('"></script><b>bold\x00'))
    assert "<b>" not in written
    assert "&lt;/script&gt;&lt;b&gt;bold\\x00" in written


def test_a_notebook_finds_no_maths_in_a_label(document):
    assert "$5$" not in notebook.html(document("$5$"))


def read(text):
    return list(csv.reader(io.StringIO(text, newline="")))


def test_csv_keeps_full_precision_and_leaves_gaps_empty():
    columns = {"a": np.array([0.1 + 0.2, math.nan, -math.inf]), "b": [None, math.nan, -2], "c": np.array([7, 7, 8])}
    assert records.csv_text(columns) == "a,b,c\n0.30000000000000004,,7\n,,7\n-inf,-2,8\n"


def test_csv_defuses_formulas_and_keeps_other_text():
    labels = ["=1+1", "+A1", "-2+3", "@x", " =1", "-1", 'a,"b"\nc']
    assert read(records.csv_text({"=head": labels})) == [
        [each] for each in ["'=head", "'=1+1", "'+A1", "'-2+3", "'@x", "' =1", "-1", 'a,"b"\nc']
    ]


def test_a_long_csv_reads_back_exactly():
    steps = np.random.default_rng(0).integers(0, 2, 70_000).cumsum() / 7
    assert [float(row[0]) for row in read(records.csv_text({"x": steps}))[1:]] == steps.tolist()
