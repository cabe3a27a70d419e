"""A document as a Word file, with real headings and tables."""

import io
import zipfile
from collections.abc import Iterator
from itertools import count
from pathlib import Path

import docx
from docx.document import Document as File
from docx.enum.style import WD_STYLE_TYPE
from docx.enum.text import WD_ALIGN_PARAGRAPH
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from docx.shared import Emu, Mm, Pt, RGBColor

from fourfold._core.document import Document, Figures, Heading, Lines, Notes, Paragraph, References, Summary, Table
from fourfold._core.errors import printable
from fourfold._core.figures import Figure
from fourfold._render.paper import Part, filled, parts

_TEXT_WIDTH = Mm(166)
_LINE = 100
_RULE = 'w:val="single" w:color="1C2430" w:sz="6"'
# Rules above, below and under the header, as journals set their tables.
_TABLE_STYLE = f"""
<w:style {nsdecls("w")} w:type="table" w:customStyle="1" w:styleId="Results">
  <w:name w:val="Results"/><w:basedOn w:val="TableNormal"/>
  <w:tblPr><w:tblBorders><w:top {_RULE}/><w:bottom {_RULE}/></w:tblBorders></w:tblPr>
  <w:tblStylePr w:type="firstRow">
    <w:rPr><w:b/></w:rPr><w:tcPr><w:tcBorders><w:bottom {_RULE}/></w:tcBorders></w:tcPr>
  </w:tblStylePr>
</w:style>"""


def write(document: Document, path: Path) -> None:
    file = _blank(printable(document.title))
    tables, figures = count(1), count(1)
    for block in document.blocks:
        match block:
            case Heading():
                file.add_heading(printable(block.text), 1)
            case Paragraph():
                file.add_paragraph(printable(block.text))
            case Summary():
                for text in block.texts:
                    file.add_paragraph(printable(text))
            case Lines():
                file.add_paragraph("\n".join(map(printable, block.lines)))
            case Notes():
                for text in block.texts:
                    _add_led(file, "Note. ", text)
            case References():
                for text in block.texts:
                    file.add_paragraph(printable(text), "List Number")
            case Table():
                for part in parts(block, _LINE):
                    _add_table(file, part, tables)
            case Figures():
                for figure in block.figures:
                    _add_figure(file, figure, next(figures))
    packed = io.BytesIO()
    file.save(packed)
    # python-docx stamps each member with the time of day; a bare ZipInfo has none.
    with zipfile.ZipFile(packed) as stamped, zipfile.ZipFile(path, "w") as timeless:
        for name in stamped.namelist():
            timeless.writestr(zipfile.ZipInfo(name), stamped.read(name), zipfile.ZIP_DEFLATED)


def _blank(title: str) -> File:
    file = docx.Document()
    file.core_properties.title, file.core_properties.author, file.core_properties.comments = title[:255], "", ""
    page = file.sections[0]
    page.page_width, page.page_height = Mm(210), Mm(297)
    page.left_margin = page.right_margin = page.top_margin = page.bottom_margin = Mm(22)
    styles = file.styles
    styles.element.append(parse_xml(_TABLE_STYLE))
    styles["Normal"].font.name = "Calibri"
    for name, size in (("Normal", 10.5), ("Title", 20), ("Heading 1", 14), ("Caption", 9.5), ("List Number", 9)):
        styles[name].font.size, styles[name].font.color.rgb = Pt(size), RGBColor(0x1C, 0x24, 0x30)
    styles["Caption"].font.bold = False
    for name in ("Normal", "Caption"):
        styles[name].paragraph_format.space_before, styles[name].paragraph_format.space_after = Pt(7), Pt(4)
    for name, alignment in (("Table Words", WD_ALIGN_PARAGRAPH.LEFT), ("Table Number", WD_ALIGN_PARAGRAPH.RIGHT)):
        style = styles.add_style(name, WD_STYLE_TYPE.PARAGRAPH)
        style.font.name, style.font.size = "Calibri", Pt(9)
        layout = style.paragraph_format
        layout.alignment, layout.line_spacing, layout.space_before, layout.space_after = alignment, 1, Pt(2), Pt(2)
    file.add_heading(title, 0)
    return file


def _add_led(file: File, lead: str, text: str, style: str = "Normal") -> None:
    paragraph = file.add_paragraph(style=style)
    paragraph.add_run(printable(lead)).bold = True
    paragraph.add_run(printable(text))


def _add_table(file: File, part: Part, numbers: Iterator[int]) -> None:
    _add_led(file, f"Table {next(numbers)}. ", part.caption, "Caption")
    file.paragraphs[-1].paragraph_format.keep_with_next = True
    table = file.add_table(0, len(part.header), "Results")
    table.autofit = False
    for column, width in zip(table.columns, filled(part.shares, _TEXT_WIDTH), strict=True):
        column.width = Emu(int(width))
    for i, texts in enumerate([part.header, *([cell.text for cell in row] for row in part.rows)]):
        for j, (cell, text) in enumerate(zip(table.add_row().cells, texts, strict=True)):
            paragraph = cell.paragraphs[0]
            paragraph.add_run(printable(text))
            # By id: python-docx searches every style for a name, each time.
            paragraph._p.style = "TableWords" if j < part.text_columns else "TableNumber"
            if not j and i < min(len(part.rows), 8):
                paragraph.paragraph_format.keep_with_next = True
    table.rows[0]._tr.get_or_add_trPr().append(parse_xml(f"<w:tblHeader {nsdecls('w')}/>"))


def _add_figure(file: File, figure: Figure, number: int) -> None:
    from fourfold._render.plots.draw import fitted
    from fourfold._render.plots.images import image

    width, _ = fitted(figure.drawing, 100, 215)
    paragraph = file.add_paragraph()
    paragraph.alignment, paragraph.paragraph_format.keep_with_next = WD_ALIGN_PARAGRAPH.CENTER, True
    picture = paragraph.add_run().add_picture(io.BytesIO(image([figure], "png", titled=False, dpi=300)), Mm(width))
    picture._inline.docPr.set("descr", printable(figure.title))
    _add_led(file, f"Figure {number}. {figure.title}. ", figure.caption, "Caption")
