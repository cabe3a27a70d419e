"""A document as GitHub-flavoured Markdown."""

import re
from pathlib import Path

from fourfold._core.document import Block, Document, Heading, Lines, Notes, Paragraph, References, Summary, Table
from fourfold._core.errors import printable

# Whatever could open markup, maths, an entity or a bare link. An underscore inside a word opens nothing.
_MARKUP = re.compile(r"[\\`*\[\]<>|~$&#@{]|(?<![^\W_])_|_(?![^\W_])|:(?=//|\w+:)|(?<=www)\.")
_LIST_OR_RULE = re.compile(r"^(\d+(?=[.)](?: |$))|(?=[-+=]))")


def text(document: Document) -> str:
    parts = [f"# {_escaped(document.title)}" if document.title else "", *map(_block, document.blocks)]
    return "\n\n".join(part for part in parts if part)


def write(document: Document, path: Path) -> None:
    path.write_bytes((text(document) + "\n").encode())


def _escaped(words: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", printable(words).strip())


def _prose(words: str) -> str:
    return _LIST_OR_RULE.sub(r"\1\\", _escaped(words))


def _block(block: Block) -> str:
    match block:
        case Heading():
            return f"## {_escaped(block.text)}"
        case Paragraph():
            return _prose(block.text)
        case Lines():
            return "\n".join(f"    {printable(line)}".rstrip() for line in block.lines)
        case Notes():
            return "\n>\n".join(f"> **Note.** {_escaped(note)}" for note in block.texts)
        case Table():
            return _table(block)
        case Summary():
            return "\n\n".join(map(_prose, block.texts))
        case References():
            return "\n".join(f"{i}. {_prose(each)}" for i, each in enumerate(block.texts, 1))
    return ""


def _table(table: Table) -> str:
    header, rows = table.grid()
    lines = [[_escaped(name) for name in header], *([_escaped(cell.text) for cell in row] for row in rows)]
    widths = [max(3, *map(len, column)) for column in zip(*lines, strict=True)]
    left = [i < table.text_columns for i in range(len(widths))]
    lines.insert(
        1, [":" + "-" * (n - 1) if is_left else "-" * (n - 1) + ":" for n, is_left in zip(widths, left, strict=True)]
    )
    body = "\n".join(
        "| "
        + " | ".join(each.ljust(widths[i]) if left[i] else each.rjust(widths[i]) for i, each in enumerate(line))
        + " |"
        for line in lines
    )
    return f"**{_escaped(table.caption)}**\n\n{body}" if table.caption else body
