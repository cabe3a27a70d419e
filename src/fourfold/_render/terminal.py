"""A document as lines of text that fit a terminal."""

import os
import shutil
import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from fourfold._core.document import Bar, Cell, Document, Heading, Lines, Notes, Paragraph, Table
from fourfold._core.errors import printable

_Span = tuple[str, str]  # text and its style
_Line = list[_Span]

_GAP = 2
_BAR = 15
_NARROWEST_WORDS = 12
_STYLES = {"plain": "", "good": "green", "bad": "red", "unsure": "yellow", "muted": "dim"}
_IN_ASCII = {
    "─": "-",
    "━": "=",
    "●": "o",
    "·": ".",
    "•": "*",
    "−": "-",
    "–": "-",
    "—": "-",
    "×": "x",
    "÷": "/",
    "≥": ">=",
    "≤": "<=",
    "∞": "inf",
    "√": "sqrt",
    "²": "^2",
    "±": "+/-",
    "≈": "~",
    "→": "->",
    "…": "...",
    "’": "'",
    "“": '"',
    "”": '"',
    "β": "beta",
    "α": "alpha",
    "Σ": "sum",
}


def text(document: Document, width: int = 80) -> str:
    """Plain lines, none wider than `width`, with no line break at the end."""
    return _plain(_Layout(width, printable).document(document))


def show(document: Document) -> None:
    """Prints to standard output, in colour if that is a terminal."""
    stream = sys.stdout
    encoding = getattr(stream, "encoding", None) or "utf-8"
    on_terminal = stream.isatty()
    width = max(40, min(shutil.get_terminal_size().columns, 100)) if on_terminal else 80
    lines = _Layout(width, lambda words: _encodable(printable(words), encoding)).document(document)
    if not on_terminal or os.environ.get("NO_COLOR"):
        print(_plain(lines))
        return
    from rich.console import Console
    from rich.text import Text

    Console(file=stream).print(Text("\n").join(Text.assemble(*line) for line in lines), soft_wrap=True)


def _plain(lines: list[_Line]) -> str:
    return "\n".join("".join(words for words, _ in line).rstrip() for line in lines)


def _encodable(words: str, encoding: str) -> str:
    if words.isascii():
        return words
    known = (each if each.encode(encoding, "ignore") else _IN_ASCII.get(each, each) for each in words)
    return "".join(known).encode(encoding, "backslashreplace").decode(encoding)


def _width(words: str) -> int:
    if words.isascii():
        return len(words)
    from rich.cells import cell_len

    return cell_len(words)


def _longest_word(words: str) -> int:
    return max(map(_width, words.split()), default=0)


def _wrapped(words: str, width: int) -> list[str]:
    """Breaks at spaces, and inside a word only if that word is wider than a line. `textwrap` cannot count columns."""
    if _width(words) <= width:
        return [words]
    lines: list[str] = []
    for word in words.split():
        if lines and _width(lines[-1]) + 1 + _width(word) <= width:
            lines[-1] += " " + word
        elif _width(word) <= width:
            lines.append(word)
        else:
            from rich.cells import chop_cells

            lines += chop_cells(word, width)
    return lines or [""]


@dataclass(slots=True)
class _Column:
    header: str
    cells: list[Cell]
    left: bool
    width: int
    least: int
    """The width below which a number, or a short word, would break."""
    bar: int

    @property
    def room(self) -> int:
        return self.width + (self.bar + (_GAP if self.width else 0) if self.bar else 0)


@dataclass(frozen=True, slots=True)
class _Layout:
    width: int
    clean: Callable[[str], str]

    def document(self, document: Document) -> list[_Line]:
        parts = [self.prose(document.title, "bold")] if document.title else []
        for block in document.blocks:
            match block:
                case Heading():
                    parts.append(self.prose(block.text, "bold underline"))
                case Paragraph():
                    parts.append(self.prose(block.text, _STYLES[block.tone]))
                case Lines():
                    parts.append([line for each in block.lines for line in self.kept(each)])
                case Notes():
                    parts.append([line for each in block.texts for line in self.prose(each, "", "Note: ", "yellow")])
                case Table():
                    parts.append(self.table(block))
        return [line for part in parts if part for line in [[], *part]][1:]

    def prose(self, words: str, style: str = "", lead: str = "", lead_style: str = "") -> list[_Line]:
        lines = _wrapped(self.clean(words), self.width - len(lead))
        return [[(" " * len(lead), "") if i else (lead, lead_style), (line, style)] for i, line in enumerate(lines)]

    def kept(self, line: str) -> list[_Line]:
        """A line that keeps its indent when it has to wrap."""
        words = line.lstrip(" ")
        return self.prose(words, lead=" " * min(len(line) - len(words), self.width // 2))

    def table(self, table: Table) -> list[_Line]:
        lines = self.prose(table.caption, "bold") if table.caption else []
        count = max([len(table.header), *(len(row.cells) for row in table.rows)])
        if not count:
            return lines
        for i, part in enumerate(self.split([self.column(table, i) for i in range(count)])):
            lines += [[]] if i else []
            if any(column.header for column in part):
                lines += self.row(part, [Cell(column.header) for column in part], header=True)
                lines.append([(self.clean("─") * _span(part), "dim")])
            for cells in zip(*(column.cells for column in part), strict=True):
                lines += self.row(part, cells)
        return lines

    def column(self, table: Table, i: int) -> _Column:
        header = self.clean(table.header[i]) if i < len(table.header) else ""
        given = (row.cells[i] if i < len(row.cells) else Cell("") for row in table.rows)
        cells = [Cell(self.clean(cell.text), tone=cell.tone, bar=cell.bar) for cell in given]
        texts = [cell.text for cell in cells]
        left = i < table.text_columns
        widest = max(map(_width, texts), default=0)
        most = (self.width - _GAP) // 2
        # An interval reads best on one line; a sentence in a cell may wrap.
        body = widest if not left and widest <= 24 else max([_NARROWEST_WORDS, *map(_longest_word, texts)])
        width = max(widest, _width(header))
        least = min(width, most, max(body, min(_longest_word(header), 20)))
        return _Column(header, cells, left, width, least, _BAR if any(cell.bar for cell in cells) else 0)

    def split(self, columns: list[_Column]) -> list[list[_Column]]:
        """Narrows the columns to fit; failing that, deals them into several tables that each repeat the first."""
        spare = self.width - sum(column.least + _GAP for column in columns) + _GAP
        bars = [column for column in columns if column.bar]
        room = min(_BAR, spare // len(bars) - _GAP) if bars else 0
        for column in bars:
            column.bar = room if room >= 9 else 0
        first, *rest = [column for i, column in enumerate(columns) if column.room or not i]
        if spare < 0:
            first.least = max(first.least, min(first.width, self.width // 4))
        parts, used = [[first]], first.least
        for column in rest:
            if used + _GAP + column.least > self.width and len(parts[-1]) > 1:
                parts.append([first])
                used = first.least
            parts[-1].append(column)
            used += _GAP + column.least
        for part in parts:
            for column in part:
                column.width = min(column.width, self.width)
            while _span(part) > self.width:
                max(part, key=lambda column: (column.width - column.least, column.width)).width -= 1
        return parts

    def row(self, columns: Sequence[_Column], cells: Sequence[Cell], header: bool = False) -> list[_Line]:
        stacks = [_wrapped(cell.text, max(column.width, 2)) for column, cell in zip(columns, cells, strict=True)]
        height = max(map(len, stacks))
        lines: list[_Line] = [[] for _ in range(height)]
        for place, (column, cell, stack) in enumerate(zip(columns, cells, stacks, strict=True)):
            blanks = [""] * (height - len(stack))
            for i, words in enumerate(blanks + stack if header else stack + blanks):
                padding = (" " * (column.width - _width(words)), "")
                span = (words, "dim" if header else _STYLES[cell.tone])
                lines[i] += [(" " * _GAP if place else "", ""), *((span, padding) if column.left else (padding, span))]
                if column.bar:
                    lines[i].append((" " * _GAP if column.width else "", ""))
                    lines[i] += self.bar(None if i else cell.bar, column.bar)
        return lines

    def bar(self, bar: Bar | None, width: int) -> _Line:
        if bar is None:
            return [(" " * width, "")]
        low, value, high = (round(place * (width - 1)) for place in (bar.low, bar.value, bar.high))
        low, high = min(low, value), max(high, value)
        mark = "━" * (value - low) + "●" + "━" * (high - value)
        track = self.clean("·")
        return [(track * low, "dim"), (self.clean(mark), "cyan"), (track * (width - 1 - high), "dim")]


def _span(columns: Sequence[_Column]) -> int:
    return sum(column.room + _GAP for column in columns) - _GAP
