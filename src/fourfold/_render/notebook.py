"""A document as a small piece of HTML that takes its colours from the notebook around it."""

from html import escape

from fourfold._core.document import Block, Cell, Document, Heading, Lines, Notes, Paragraph, Table
from fourfold._core.errors import printable

_RULE = "1px solid rgba(128,128,128,.45)"
_CAPTION = "caption-side:top;text-align:left;color:inherit;font-weight:bold"
_TONES = {"muted": ";opacity:.7", "good": ";font-weight:bold"}
_WIDEST_NUMBER = 32


def html(document: Document) -> str:
    title = f"<p><strong>{_text(document.title)}</strong></p>" if document.title else ""
    # The classes keep a notebook's MathJax from reading a label with dollar signs as maths.
    return (
        '<div class="fourfold tex2jax_ignore mathjax_ignore" style="max-width:56em">'
        f"{title}{''.join(map(_block, document.blocks))}</div>"
    )


def _text(words: str) -> str:
    return escape(printable(words)).replace("$", "<span>$</span>")


def _block(block: Block) -> str:
    match block:
        case Heading():
            return f"<h4>{_text(block.text)}</h4>"
        case Paragraph():
            return f"<p>{_text(block.text)}</p>"
        case Lines():
            return '<pre style="white-space:pre-wrap">' + "\n".join(map(_text, block.lines)) + "</pre>"
        case Notes():
            return "".join(f"<p><strong>Note.</strong> {_text(note)}</p>" for note in block.texts)
        case Table():
            return _table(block)
    return ""


def _table(table: Table) -> str:
    header, rows = table.grid()
    sides = ["left" if i < table.text_columns else "right" for i in range(len(header))]
    head = "".join(f'<th style="{_style(side)}">{_text(name)}</th>' for name, side in zip(header, sides, strict=True))
    body = [
        "".join(
            f'<td style="{_style(side, cell)}">{_text(cell.text)}</td>' for side, cell in zip(sides, row, strict=True)
        )
        for row in rows
    ]
    caption = f'<caption style="{_CAPTION}">{_text(table.caption)}</caption>' if table.caption else ""
    return (
        f'<div style="overflow-x:auto"><table style="border-collapse:collapse;margin:.8em 0">{caption}'
        f'<thead><tr style="border-bottom:{_RULE}">{head}</tr></thead>'
        f"<tbody>{''.join(f'<tr>{row}</tr>' for row in body)}</tbody></table></div>"
    )


def _style(side: str, cell: Cell | None = None) -> str:
    style = f"text-align:{side};padding:.2em .7em"
    if cell is None:
        return style
    if side == "right" and len(cell.text) <= _WIDEST_NUMBER:
        style += ";white-space:nowrap"
    return style + ";padding-left:1.7em" * cell.text.startswith(" ") + _TONES.get(cell.tone, "")
