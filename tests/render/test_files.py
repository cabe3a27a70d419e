import time

import docx
import openpyxl
import pypdf
import pytest

from fourfold._core.document import Document
from fourfold._render import pdf, word, workbook

AWKWARD = "=1+1 <b>&amp; $5^$ \x00 Ωж"
SHOWN = AWKWARD.replace("\x00", "\\x00")


def test_word_has_real_tables_and_pictures(document, tmp_path):
    word.write(document(AWKWARD, figures=True), tmp_path / "a.docx")
    file = docx.Document(tmp_path / "a.docx")
    assert [cell.text for cell in file.tables[0].rows[1].cells] == [SHOWN, "89.3%", "83.1% to 93.4%"]
    assert len(file.inline_shapes) == 3


def test_pdf_has_the_text_as_typed_and_the_pictures(document, tmp_path):
    pdf.write(document(AWKWARD, figures=True), tmp_path / "a.pdf")
    pages = pypdf.PdfReader(tmp_path / "a.pdf").pages
    assert SHOWN in pages[0].extract_text()
    assert sum(len(page.images) for page in pages) == 3


def test_pdf_keeps_east_asian_text_and_spells_out_what_no_font_has(document, tmp_path):
    pdf.write(document("悪性 \U00018b00"), tmp_path / "a.pdf")
    text = pypdf.PdfReader(tmp_path / "a.pdf").pages[0].extract_text()
    assert "悪性" in text
    assert "[U+18B00]" in text or "\U00018b00" in text


def test_pdf_loses_no_cell_of_a_wide_table(wide_table, tmp_path):
    pdf.write(Document("", (wide_table,)), tmp_path / "a.pdf")
    text = pypdf.PdfReader(tmp_path / "a.pdf").pages[0].extract_text()
    assert all(cell.text in text for row in wide_table.rows for cell in row.cells)


def test_a_workbook_has_full_numbers_and_no_formula(document, tmp_path):
    workbook.write(document(AWKWARD), tmp_path / "a.xlsx")
    book = openpyxl.load_workbook(tmp_path / "a.xlsx")
    assert not [cell for sheet in book for row in sheet for cell in row if cell.data_type == "f"]
    sheet = book.worksheets[1]
    assert (sheet["A3"].value, sheet["B3"].number_format, sheet["B4"].value) == (SHOWN, "#,##0.0%", "∞")
    assert sheet["B3"].value == pytest.approx(125 / 140, abs=1e-15)


@pytest.mark.parametrize("writer", [word, pdf, workbook])
def test_the_bytes_do_not_depend_on_the_clock(document, tmp_path, monkeypatch, writer):
    writer.write(document(), tmp_path / "first")
    monkeypatch.setattr(time, "time", lambda: 2e9)
    writer.write(document(), tmp_path / "second")
    assert (tmp_path / "first").read_bytes() == (tmp_path / "second").read_bytes()
