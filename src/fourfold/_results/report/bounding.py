"""A report cut to a size that stays readable, however many or long its groups and classes are."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from fourfold._core.document import Block, Document, Heading, Lines, Notes, Paragraph, Row, Summary, Table

MOST_MEMBERS = 100
_MOST_ROWS = 2 * MOST_MEMBERS  # a class has a second row for its intervals
_MOST_COLUMNS = 24
_MOST_CELLS = 3000
_LONGEST_CELL, _LONGEST_TEXT = 100, 2500
_SHORTEST_CELL = 36  # any interval fits


def bounded(document: Document, tighter: int = 1) -> Document:
    """`tighter` divides the room for tables and the length of each text in them."""
    blocks = _blocks(document.blocks, _MOST_CELLS // tighter, max(_LONGEST_CELL // tighter, _SHORTEST_CELL))
    return Document(_clipped(document.title, 2 * _LONGEST_CELL), tuple(blocks))


def _clipped(text: str, longest: int = _LONGEST_TEXT) -> str:
    return text if len(text) <= longest else f"{text[: longest * 2 // 3]}…{text[-(longest // 3) :]}"


def _blocks(blocks: Iterable[Block], room: int, longest: int) -> Iterator[Block]:
    tables_left_out = False
    for block in blocks:
        match block:
            case Table(role="matrix") if len(block.header) > _MOST_COLUMNS:
                yield Paragraph("The confusion matrix is too wide for a table here; the .xlsx report has it.", "muted")
            case Table() if room <= 0 and block.role != "metrics":
                if not tables_left_out:
                    yield Paragraph("Further tables are left out here; the .xlsx report holds them all.", "muted")
                tables_left_out = True
            case Table():
                table = _cut(block, longest)
                room -= sum(len(row.cells) + 2 * len(row.details) for row in table.rows)
                yield table
                if len(block.rows) > _MOST_ROWS or len(block.header) > _MOST_COLUMNS:
                    yield Paragraph("This table is cut short; the .xlsx report holds all of it.", "muted")
            case Heading() | Paragraph():
                yield replace(block, text=_clipped(block.text))
            case Notes() | Summary():
                yield replace(block, texts=tuple(map(_clipped, block.texts[:_MOST_ROWS])))
            case Lines():
                yield Lines(tuple(map(_clipped, block.lines[:_MOST_ROWS])))
            case _:
                yield block


def _cut(table: Table, longest: int) -> Table:
    rows = (
        Row(
            tuple(replace(cell, text=_clipped(cell.text, longest)) for cell in row.cells[:_MOST_COLUMNS]),
            tuple(_clipped(line, 4 * longest) for line in row.details[:_MOST_COLUMNS]),
        )
        for row in table.rows[:_MOST_ROWS]
    )
    header = tuple(_clipped(name, longest) for name in table.header[:_MOST_COLUMNS])
    return replace(table, caption=_clipped(table.caption, 2 * longest), header=header, rows=tuple(rows))
