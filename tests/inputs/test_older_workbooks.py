import pandas as pd
import pytest
import xlwt
from studies import cells

import fourfold as ff

ROWS = [("Ward 3",), (), ("Disease", "Marker"), ("yes", 0.9), ("yes", 0.4), ("no", 0.6), ("no", 0.1), ("no", 0)]


def write_xls(path):
    book = xlwt.Workbook()
    sheet = book.add_sheet("Data")
    for row, values in enumerate(ROWS):
        for column, value in enumerate(values):
            sheet.write(row, column, value)
    book.save(path)


def write_ods(path):
    pd.DataFrame([(*row, None, None)[:2] for row in ROWS]).to_excel(path, header=False, index=False, engine="odf")


@pytest.mark.parametrize(("name", "write"), [("study.xls", write_xls), ("study.ods", write_ods)])
def test_a_titled_sheet_gives_the_clean_result(tmp_path, name, write):
    write(tmp_path / name)
    assert cells(ff.evaluate("disease", score="marker", threshold=0.5, data=tmp_path / name)) == [1, 1, 1, 2]
