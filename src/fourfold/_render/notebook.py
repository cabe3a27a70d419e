"""A document as a small piece of HTML that takes its colours from the notebook around it."""

from html import escape

from fourfold._core.document import Block, Document, Heading, Lines, Notes, Paragraph, Table
from fourfold._core.errors import printable

_RULE = "1px solid rgba(128,128,128,.45)"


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
    styles = [
        f"text-align:{'left' if i < table.text_columns else 'right'};padding:.2em .7em" for i in range(len(header))
    ]
    head = "".join(f'<th style="{style}">{_text(name)}</th>' for name, style in zip(header, styles, strict=True))
    body = []
    for row, cells in zip(table.rows, rows, strict=True):
        texts = [_text(cell.text) for cell in cells]
        if row.details:
            texts[0] = f"<details><summary>{texts[0]}</summary>{'<br>'.join(map(_text, row.details))}</details>"
        body.append("".join(f'<td style="{style}">{each}</td>' for each, style in zip(texts, styles, strict=True)))
    caption = f'<caption style="caption-side:top;text-align:left;color:inherit">{_text(table.caption)}</caption>'
    return (
        f'<table style="border-collapse:collapse;margin:.8em 0">{caption if table.caption else ""}'
        f'<thead><tr style="border-bottom:{_RULE}">{head}</tr></thead>'
        f"<tbody>{''.join(f'<tr>{row}</tr>' for row in body)}</tbody></table>"
    )
