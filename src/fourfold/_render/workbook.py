"""A document as an Excel workbook: its words on the first sheet, and each table on a sheet of its own."""

import io
import math
import re
from datetime import datetime
from functools import cache
from pathlib import Path
from typing import Any

import xlsxwriter

from fourfold._core.document import Block, Cell, Document, Heading, Lines, Notes, Paragraph, References, Summary, Table
from fourfold._core.errors import printable

_PROSE_WIDTH = 110
_NUMBER = re.compile(r"[-+−]?[\d,]+(?:\.(?P<decimals>\d+))?(?P<percent>%?)")


def write(document: Document, path: Path) -> None:
    packed = io.BytesIO()
    with xlsxwriter.Workbook(packed, {"in_memory": True}) as book:
        book.set_properties({"title": printable(document.title), "created": datetime(2000, 1, 1)})
        look = cache(lambda **properties: book.add_format({"valign": "top", **properties}))
        first = book.add_worksheet("Summary")
        first.set_column(0, 0, _PROSE_WIDTH)
        first.hide_gridlines(2)
        first.write_string(0, 0, printable(document.title), look(bold=True, font_size=14))
        place = 2
        for block in document.blocks:
            place += isinstance(block, Heading)
            for text in _prose(block):
                first.write_string(place, 0, printable(text), look(text_wrap=True, bold=isinstance(block, Heading)))
                first.set_row(place, min(15 * math.ceil(len(text) / _PROSE_WIDTH) + 6, 409))
                place += 1
            if isinstance(block, Table):
                number, caption = len(book.worksheets()), block.caption or block.role.capitalize()
                sheet = book.add_worksheet(_sheet_name(number, caption))
                _fill(sheet, block, look)
                pointer = f"Table {number}. {printable(caption)}"
                first.write_url(place, 0, f"internal:'{sheet.name}'!A1", string=pointer)
                place += 1
    path.write_bytes(packed.getvalue())


def _sheet_name(number: int, caption: str) -> str:
    """Excel's rules: 31 characters, few marks, and no two alike."""
    name = " ".join([str(number), *re.findall(r"[\w’]+", caption.partition(". ")[0].replace("'", "’"))])
    whole_words = name if len(name) <= 31 else name[:32].rpartition(" ")[0]
    return whole_words if " " in whole_words else name[:31].strip()


def _prose(block: Block) -> list[str]:
    match block:
        case Heading() | Paragraph():
            return [block.text]
        case Summary():
            return list(block.texts)
        case Lines():
            return list(block.lines)
        case Notes():
            return [f"Note. {text}" for text in block.texts]
        case References():
            return [f"[{i}] {text}" for i, text in enumerate(block.texts, 1)]
    return []


def _fill(sheet: Any, table: Table, look: Any) -> None:
    """Text is only ever written with `write_string`, which never makes a formula or a link of it."""
    header, rows = table.grid()
    sheet.write_string(0, 0, printable(table.caption), look(bold=True))
    sheet.freeze_panes(2, 1)
    for j, name in enumerate(header):
        side = "left" if j < table.text_columns else "right"
        sheet.write_string(1, j, printable(name), look(bold=True, bottom=1, align=side))
        sheet.set_column(j, j, min(max([len(name), *(len(row[j].text) for row in rows)]) + 3, 60))
        for i, row in enumerate(rows, 2):
            cell = row[j]
            if cell.value is not None and math.isfinite(cell.value):
                sheet.write_number(i, j, cell.value, look(num_format=_number_format(cell), align=side))
            elif cell.text:
                sheet.write_string(i, j, printable(cell.text), look(align=side))
    if any(row.details for row in table.rows):
        sheet.write_string(1, len(header), "Meaning and formula", look(bold=True, bottom=1, align="left", indent=2))
        sheet.set_column(len(header), len(header), _PROSE_WIDTH)
    for i, details in enumerate((row.details for row in table.rows), 2):
        if details:
            muted = look(font_color="#59636F", align="left", indent=2)
            sheet.write_string(i, len(header), printable("  ".join(details)), muted)


def _number_format(cell: Cell) -> str:
    """Shows the full value with the digits of its text."""
    if cell.text.startswith("<"):  # a tiny p-value
        return "0.0E+00"
    number = _NUMBER.match(cell.text)
    if not number or "e" in cell.text[number.end() :][:1]:
        return "0.00E+00" if number else "General"
    return "#,##0" + ("." + "0" * len(number["decimals"]) if number["decimals"] else "") + number["percent"]
