"""A document as a PDF on A4 paper."""

import io
import re
from collections.abc import Iterator
from functools import cache
from html import escape
from itertools import count, groupby
from pathlib import Path
from typing import Any

from reportlab import platypus
from reportlab.lib.enums import TA_RIGHT
from reportlab.lib.pagesizes import A4
from reportlab.lib.styles import ParagraphStyle
from reportlab.lib.units import mm
from reportlab.pdfbase.cidfonts import UnicodeCIDFont
from reportlab.pdfbase.pdfmetrics import registerFont, registerFontFamily
from reportlab.pdfbase.ttfonts import TTFError, TTFont
from reportlab.pdfgen.canvas import Canvas

from fourfold._core.document import (
    Block,
    Document,
    Figures,
    Heading,
    Lines,
    Notes,
    Paragraph,
    References,
    Summary,
    Table,
)
from fourfold._core.errors import printable
from fourfold._core.figures import Figure
from fourfold._render import fonts
from fourfold._render.paper import Part, filled, parts
from fourfold._render.plots.draw import fitted
from fourfold._render.plots.images import image

_MARGIN = 18 * mm
_TEXT_WIDTH = A4[0] - 2 * _MARGIN - 12  # reportlab's frame pads each side by 6 points
_LINE = 98
_FONT = "fourfold"
_INK, _GREY, _RULE = "#1c2430", "#59636f", "#dde2e8"
_SHADES = {"good": "#e0eff8", "bad": "#fdeee3"}
_RIGHT_TO_LEFT = re.compile(r"[\u0590-\u065f\u066e-\u06ef]+(?: [\u0590-\u065f\u066e-\u06ef]+)*")
# Fonts that PDF viewers supply themselves, by the encoding that tells which characters each has.
_EAST_ASIAN = {
    "gb2312": "STSong-Light",
    "shift_jis": "HeiseiKakuGo-W5",
    "euc_kr": "HYGothic-Medium",
    "gbk": "STSong-Light",
}


def _style(size: float, **more: Any) -> ParagraphStyle:
    usual: dict[str, Any] = {"fontName": _FONT, "fontSize": size, "leading": size * 1.4, "textColor": _INK}
    return ParagraphStyle("", **usual | more)


_TITLE = _style(16, spaceAfter=8)
_HEADING = _style(12, spaceBefore=16, spaceAfter=3)
_BODY = _style(9, spaceBefore=6)
_CAPTION = _style(8.5, spaceBefore=11, spaceAfter=4)
_SMALL = _style(7.5, spaceBefore=3, textColor=_GREY)
_WORDS, _NUMBER = _style(8), _style(8, alignment=TA_RIGHT)


def write(document: Document, path: Path) -> None:
    _register()
    tables, figures = count(1), count(1)
    story: list[platypus.Flowable] = [_paragraph(_TITLE, lead=document.title)]
    for block in document.blocks:
        story += _flowables(block, tables, figures)
    margins: dict[str, Any] = {f"{side}Margin": _MARGIN for side in ("left", "right", "top", "bottom")}
    title = printable(document.title)
    file = platypus.SimpleDocTemplate(str(path), pagesize=A4, title=title, author="", invariant=True, **margins)
    file.build(story, onFirstPage=_number_page, onLaterPages=_number_page)


def _flowables(block: Block, tables: Iterator[int], figures: Iterator[int]) -> list[platypus.Flowable]:
    match block:
        case Heading():
            return [platypus.CondPageBreak(50 * mm), _paragraph(_HEADING, lead=block.text)]
        case Paragraph():
            return [_paragraph(_BODY, block.text)]
        case Summary():
            return [_paragraph(_BODY, text) for text in block.texts]
        case Lines():
            return [platypus.Paragraph("<br/>".join(map(_markup, block.lines)), _BODY)]
        case Notes():
            return [_paragraph(_BODY, text, "Note. ") for text in block.texts]
        case References():
            return [_paragraph(_SMALL, f"{i}. {text}") for i, text in enumerate(block.texts, 1)]
        case Table():
            shaded = block.role == "matrix"
            return [each for part in parts(block, _LINE) for each in _table(part, next(tables), shaded)]
        case Figures():
            cells = [_figure(figure, next(figures)) for figure in block.figures]
            pairs = [[*cells[i : i + 2], []][:2] for i in range(0, len(cells), 2)]
            layout: list[Any] = [("VALIGN", (0, 0), (-1, -1), "TOP"), ("LEFTPADDING", (0, 0), (0, -1), 0)]
            return [platypus.Table([pair], [_TEXT_WIDTH / 2] * 2, style=layout, spaceBefore=8) for pair in pairs]
    return []


def _table(part: Part, number: int, shaded: bool) -> list[platypus.Flowable]:
    styles = [_WORDS if i < part.text_columns else _NUMBER for i in range(len(part.header))]
    header = [_paragraph(style, lead=name) for style, name in zip(styles, part.header, strict=True)]
    rows = [[_paragraph(style, cell.text) for style, cell in zip(styles, row, strict=True)] for row in part.rows]
    layout: list[Any] = [
        ("VALIGN", (0, 1), (-1, -1), "TOP"),
        *((f"{side}PADDING", (0, 0), (-1, -1), 2) for side in ("TOP", "BOTTOM", "LEFT", "RIGHT")),
        ("LINEBELOW", (0, 1), (-1, -1), 0.3, _RULE),
        ("LINEABOVE", (0, 0), (-1, 0), 0.8, _INK),
        ("LINEBELOW", (0, 0), (-1, 0), 0.5, _INK),
        ("LINEBELOW", (0, -1), (-1, -1), 0.8, _INK),
    ]
    for i, row in enumerate(part.rows if shaded else [], 1):
        layout += [
            ("BACKGROUND", (j, i), (j, i), _SHADES[cell.tone]) for j, cell in enumerate(row) if cell.tone in _SHADES
        ]
    return [
        platypus.CondPageBreak(45 + 16 * min(len(rows), 8)),
        _paragraph(_CAPTION, part.caption, f"Table {number}. "),
        platypus.Table([header, *rows], filled(part.shares, _TEXT_WIDTH), style=layout, repeatRows=1, spaceAfter=4),
    ]


def _figure(figure: Figure, number: int) -> list[platypus.Flowable]:
    size = fitted(figure.drawing, 74 * mm, 205 * mm)  # at this width, three rows of figures fit a page
    png = io.BytesIO(image([figure], "png", titled=False, dpi=200))
    picture = platypus.Image(png, *size)
    return [picture, _paragraph(_SMALL, figure.caption, f"Figure {number}. {figure.title}. ")]


def _number_page(canvas: Canvas, _: object) -> None:
    canvas.setFont(_FONT, 7.5)
    canvas.setFillColor(_GREY)
    canvas.drawCentredString(A4[0] / 2, 10 * mm, str(canvas.getPageNumber()))


def _paragraph(style: ParagraphStyle, text: str = "", lead: str = "") -> platypus.Paragraph:
    return platypus.Paragraph((f"<b>{_markup(lead)}</b>" if lead else "") + _markup(text), style)


def _markup(text: str) -> str:
    pieces = ["&nbsp;" * (len(text) - len(text.lstrip(" ")))]
    # reportlab sets every line from left to right. No-break spaces keep a reversed phrase on one line, in order.
    in_order = _RIGHT_TO_LEFT.sub(lambda phrase: phrase[0][::-1].replace(" ", "\N{NO-BREAK SPACE}"), printable(text))
    for font, letters in groupby(in_order, _font_for):
        run = escape("".join(each if font else fonts.spelled(each) for each in letters), quote=False)
        pieces.append(run if font in (None, _FONT) else f'<font name="{font}">{run}</font>')
    return "".join(pieces)


@cache
def _register() -> None:
    registerFont(TTFont(_FONT, fonts.REGULAR))
    registerFont(TTFont(f"{_FONT}-bold", fonts.BOLD))
    registerFontFamily(_FONT, normal=_FONT, bold=f"{_FONT}-bold")


@cache
def _font_for(character: str) -> str | None:
    if fonts.is_covered(character):
        return _FONT
    for font in fonts.fallbacks(character):
        if name := _embedded(font.fname):
            return name
    for encoding, name in _EAST_ASIAN.items():
        if character.encode(encoding, "ignore"):
            registerFont(UnicodeCIDFont(name))
            return name
    return None


@cache
def _embedded(path: str) -> str | None:
    name = f"{_FONT}-{Path(path).stem.encode().hex()}"
    try:
        registerFont(TTFont(name, path))
    except TTFError:  # reportlab embeds TrueType outlines only
        return None
    return name
