import io
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from rich.cells import cell_len

from fourfold._core.document import Bar, Cell, Document, Notes, Row, Table
from fourfold._render import terminal

WORDS = st.text("ab 病é\n\x1b[]", max_size=120)


class Terminal(io.StringIO):
    def isatty(self):
        return True


def test_a_table_is_aligned_and_its_bar_shows_the_interval():
    rows = (Row((Cell("Recall"), Cell("50.0%"), Cell("", bar=Bar(0.2, 0.5, 0.8)))), Row((Cell("F1"), Cell("1"))))
    assert terminal.text(Document("", (Table("", ("Metric", "Estimate", ""), rows),))).splitlines() == [
        "Metric  Estimate",
        "─────────────────────────────────",
        "Recall     50.0%  ···━━━━●━━━━···",
        "F1             1",
    ]


@settings(derandomize=True, max_examples=60, deadline=None)
@given(WORDS, st.lists(WORDS, min_size=1, max_size=9), st.sampled_from([60, 80]))
def test_no_line_is_too_wide_and_no_number_is_cut(name, header, width):
    numbers = [f"12,345,67{i}" for i in range(len(header))]
    row = Row((Cell(name), *(Cell(number, bar=Bar(0, 0.5, 1)) for number in numbers)), (name,))
    shown = terminal.text(Document(name, (Table(name, (name, *header), (row,)), Notes((name,)))), width)
    assert max(map(cell_len, shown.splitlines())) <= width
    assert all(number in shown for number in numbers)
    assert "\x1b" not in shown


def test_each_part_of_a_wide_table_names_its_rows(wide_table):
    shown = terminal.text(Document("", (wide_table,)))
    assert shown.count("row 2") == shown.count("Class") > 1


@pytest.mark.parametrize(
    ("stream", "no_colour", "coloured"), [(Terminal, "", True), (Terminal, "1", False), (io.StringIO, "", False)]
)
def test_colour_is_for_terminals_that_want_it(document, monkeypatch, stream, no_colour, coloured):
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setenv("NO_COLOR", no_colour)
    monkeypatch.setattr(sys, "stdout", stream())
    terminal.show(document("[red]x :smile:"))
    assert ("\x1b[" in sys.stdout.getvalue()) == coloured
    assert "[red]x :smile:" in sys.stdout.getvalue()


def test_an_ascii_stream_gets_stand_ins(document, monkeypatch):
    monkeypatch.setattr(sys, "stdout", io.TextIOWrapper(io.BytesIO(), "ascii", write_through=True))
    terminal.show(document("病"))
    shown = sys.stdout.buffer.getvalue().decode()
    assert "\\u75c5" in shown
    assert "............o=." in shown
    assert "= 1 / 2" in shown
