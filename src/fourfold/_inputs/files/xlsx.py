"""What calamine does not tell of an xlsx file, taken from the XML inside it."""

import re
import zipfile
from collections.abc import Iterator
from xml.etree import ElementTree

from fourfold._core.errors import InputError
from fourfold._inputs.files.source import Source

MOST_CELLS = 100_000_000
_INDEX = ("workbook.xml", "_rels/workbook.xml.rels")
# A formula whose saved value is empty text has the type "str".
_UNSAVED = re.compile(
    rb"""<c (?![^>]*\bt="str")[^>]*?\br="([A-Z]{1,3})(\d{1,7})"[^>]*>\s*<f\b(?:[^>]*/>|[^<]*</f>)"""
    rb"\s*(?:<v\s*/>|<v></v>)?\s*</c>"
)


def cell_name(row: int, column: int) -> str:
    return f"{_letters(column)}{row + 1}"


def unsaved_formulas(source: Source, sheet: str) -> Iterator[tuple[int, int]]:
    """The row and column of each formula that was never calculated, as scripts write them. calamine has them empty."""
    if source.start(2) != b"PK":
        return
    with zipfile.ZipFile(source.path) as archive:
        part = _part_of(archive, sheet)
        content = archive.read(part) if part else b""
    if b"</f>" in content:
        yield from ((int(cell[2]) - 1, _width(cell[1]) - 1) for cell in _UNSAVED.finditer(content))


def _part_of(archive: zipfile.ZipFile, sheet: str) -> str | None:
    """The archive's member that holds a sheet; None in other formats, such as ods."""
    try:
        book, links = (ElementTree.fromstring(archive.read(f"xl/{part}")) for part in _INDEX)
    except (KeyError, ElementTree.ParseError):
        return None
    named = (each for each in book.iterfind("{*}sheets/*") if each.get("name") == sheet)
    ids = [value for each in named for key, value in each.items() if key.endswith("}id")]
    targets = (link.get("Target", "") for link in links if link.get("Id") in ids)
    parts = (target[1:] if target.startswith("/") else f"xl/{target}" for target in targets)
    return next((part for part in parts if part in archive.namelist()), None)


def refuse_vast_sheets(source: Source) -> None:
    """calamine holds the whole rectangle around a sheet's values, and ends the process if that does not fit."""
    if source.start(2) != b"PK":
        return
    with zipfile.ZipFile(source.path) as archive:
        for part in archive.infolist():
            if not re.fullmatch(r"xl/worksheets/[^/]*\.xml", part.filename) or part.flag_bits & 1:
                continue
            with archive.open(part) as sheet:
                stated = re.search(rb'dimension ref="(?:\w+:)?([A-Z]{1,3})(\d{1,7})"', sheet.read(4096))
            if stated and _width(stated[1]) * int(stated[2]) <= MOST_CELLS:
                continue
            # The stated size also counts cells that only have a format.
            filled = re.findall(rb'c r="([A-Z]{1,3})(\d{1,7})"[^>/]*><(?!/)', archive.read(part))
            width = max(map(_width, {letters for letters, _ in filled}), default=0)
            height = max((int(row) for _, row in filled), default=0)
            if width * height > MOST_CELLS:
                raise InputError(
                    f"A sheet reaches to cell {cell_name(height - 1, width - 1)}, past the limit of {MOST_CELLS:,}"
                    " cells. Delete stray cells, or save the table as CSV."
                )


def _width(letters: bytes) -> int:
    return sum((letter - 64) * 26**power for power, letter in enumerate(reversed(letters)))


def _letters(column: int) -> str:
    return (_letters(column // 26 - 1) if column >= 26 else "") + chr(ord("A") + column % 26)
