import bz2
import csv
import gc
import gzip
import io
import json
import math
import os
import sys
import tempfile
import threading
from datetime import date, datetime
from decimal import Decimal

import numpy as np
import openpyxl
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import xlsxwriter
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from inputs.reading import as_list, columns, lists, wanted

import fourfold as ff
from fourfold._core.errors import InputError
from fourfold._inputs.columns import FileOptions
from fourfold._inputs.files import Source, open_table, scan, separated
from fourfold._inputs.files.copying import copy_rows
from fourfold._inputs.read import read

CLEAN = "y,s\nyes,0.9\nno,0.4\nno,1\n"
EXPECTED = [["yes", "no", "no"], [0.9, 0.4, 1]]
ASKED = {"truth": "y", "score": "s"}


@pytest.fixture(params=["in-memory", "streamed", "streamed-past-the-sample"])
def saved(request, tmp_path, monkeypatch):
    """Saves a file, which is then read by each of the routes that size decides between."""
    if request.param != "in-memory":
        monkeypatch.setattr(separated, "STREAMED_FROM", 0)
        monkeypatch.setattr(separated, "_CELLS_JUDGED", 4)
    if request.param == "streamed-past-the-sample":
        monkeypatch.setattr(scan, "SAMPLED_ROWS", 1)

    def save(content):
        path = tmp_path / "it's [1]*.csv"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return save


@pytest.mark.parametrize(
    "content",
    [
        CLEAN.replace(",", "|"),
        "sep=;\r\n" + CLEAN.replace(",", ";").replace(".", ","),
        "\ufeffTitle\r\r" + CLEAN.replace("\n", "\r"),
        '"Unclosed title\n,\n' + CLEAN,
        "y,s\r\nyes,0.9\nno,0.4\rno,1",
        "y,s,,\nyes,0.9,,\n,,,\n   \n\nno,0.4\nno,1,,,,\n",
        "y,s\nyes,0.9\n,\nno,0.4\n , \nno,1\n",
        '"a\nb", Y ,S\n"x\r\n""y""",yes,0.9\n"Big" Joe,no, .4\n5" nail,no,1e0\n',
        'y,  "s"\n"yes",  "0.9"\nno,  "0.4"\nno,1\n',
        "y,s\nyes,90%\nno,40 %\nno,100%\n",
        gzip.compress(CLEAN.encode()),
    ],
    ids=range(11),
)
def test_text_as_people_save_it(saved, content):
    assert lists(saved(content), **ASKED) == EXPECTED


@pytest.mark.parametrize(
    ("texts", "numbers"),
    [
        (["1", "0", "0.7"], [1, 0, 0.7]),
        (["1", "NA", "#n/a", "", " null", "NaN", "-Inf"], [1, None, None, None, None, None, -math.inf]),
        (["1", "9007199254740993", "-3"], [1, 2**53 + 1, -3]),
        (["1", "18446744073709551615"], [1, 2**64 - 1]),
        (["1,234", "0,5", "−1,5E-2"], [1.234, 0.5, -0.015]),
        (["1.234", "1.234,5", "1 000"], [1234, 1234.5, 1000]),
        (["0.5", "1,234", "1,234,567.5"], [0.5, 1234, 1234567.5]),
        (["0.5", "1,234"], "ambiguous"),
        (["1,234", "987"], "'1,234'.*line 2.*ambiguous"),
        (["0,5", "1.234"], "'1.234'.*line 3.*ambiguous"),
        (["5%", "5"], "percent"),
        (["1", "1_000"], "'1_000'.*line 3"),
        (["0.5", "+-1"], "not a number"),
        (["0.5", " +-1"], "not a number"),
        (["0.5", "0.5", ">0.99"], "'>0.99'.*line 4.*censored"),
    ],
)
def test_numbers_in_text(saved, texts, numbers):
    path = saved("y,s\n" + "".join(f'a,"{text}"\n' for text in texts))
    if isinstance(numbers, str):
        with pytest.raises(InputError, match=numbers):
            columns(path, **ASKED)
    else:
        assert lists(path, **ASKED)[1] == numbers


def test_censored_values_rank_just_beyond_their_limit(saved):
    (found,) = lists(saved("y;s\na;0,01\na;<0,01\na;> 5\n"), {"censored": "bound"}, score="s")
    assert found == [0.01, math.nextafter(0.01, 0), math.nextafter(5, 6)]


@pytest.mark.parametrize("limit", [None, "1kB"])
def test_a_threshold_where_a_censored_value_may_lie_is_refused(saved, limit):
    path = saved("y,s\n0,<2\n0,7\n0,<5\n1,50\n1,≥100\n1,>200\n")
    asked = {"score": "s", "data": path, "censored": "bound", "memory_limit": limit}
    result = ff.evaluate("y", threshold=5, **asked)
    assert [(each.counts.tp, each.counts.fp) for each in (result, result.at(100))] == [(3, 1), (2, 0)]
    with pytest.raises(InputError, match=r"'<5' in 's' \(line 4\) may lie on either side of the threshold 3"):
        result.at(3)
    for threshold, direction, text in (101, "higher", "≥100"), (100, "lower", "≥100"), (4.9, "lower", "<5"):
        with pytest.raises(InputError, match=f"{text}.*either side"):
            ff.evaluate("y", threshold=threshold, direction=direction, **asked)
    with pytest.raises(InputError, match=r"'<5'.*only a score"):
        ff.evaluate("y", weight="s", **asked)


def test_each_model_has_its_own_censored_values():
    scores = {"old": ["<5", "9", "8"], "new": ["2", "9", "1"]}
    assert ff.compare([0, 1, 0], score=scores, threshold={"old": 6, "new": 2}, censored="bound")
    with pytest.raises(InputError, match=r"'<5'.*position 0"):
        ff.compare([0, 1, 0], score=scores, threshold=2, censored="bound")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (CLEAN + '"a\nb",1\n\nno,0,3\n', "line 8 has 3 fields"),
        (CLEAN + "no\n", "line 5 has 1 field"),
        (CLEAN + 'no,"1\nyes,2\n', "quote on line 5"),
        (CLEAN + "#DIV/0!,1\n", "line 5.*error"),
        ("Title\n" + CLEAN.replace(",s", ",ss"), "no column 's'.*'y', 'ss'"),
        ("y,s,s\n1,2,3\n", "several"),
        ("y,s\n,\n", "no rows"),
        ("", "no rows"),
        ((CLEAN + "no,1\n" * 9000 + "né,1\n").encode("cp1252"), "encoding"),
        (CLEAN.encode("utf-16"), "encoding"),
        (gzip.compress(CLEAN.encode())[:-9], "unpack"),
        (CLEAN + "a" * 2_100_000 + ",1\n", "line 5.*limit"),
        (b"PAR1\x15broken", "Cannot read"),
        (b"PK\x03\x04broken", "workbook"),
        ('{"y": 1, "s": 1}\n\n{"y": 1,\n', "line 3"),
        ('{"y": [1, 0], "s": [1, 0]}', "records"),
    ],
    ids=range(16),
)
def test_refusals_name_the_cause(saved, content, cause):
    with pytest.raises(InputError, match=cause):
        columns(saved(content), **ASKED)


def test_options_for_text(saved):
    path = saved(CLEAN.replace(",", "~").encode("utf-16"))
    assert lists(path, {"encoding": "utf-16", "separator": "~"}, **ASKED) == EXPECTED
    with pytest.raises(InputError, match="encoding"):
        columns(path, {"encoding": "hex"}, **ASKED)


def test_places_are_physical_lines_and_ids_are_cleaned(saved):
    path = saved('Title\ny,id,note\na,7,"x\ny"\n\n,,\n,,seen\nb, 7.0,\nb,007,\n')
    labels, ids = columns(path, truth="y", cluster="id")
    assert (as_list(labels), as_list(ids)) == (["a", None, "b", "b"], [0, None, 0, 1])
    assert [labels.place(labels.codes[1]), ids.place(3)] == ["line 7", "line 9"]


def test_late_surprises_of_every_kind_in_one_file(saved):
    path = saved("y,s,id,note\n是,1,7,\n,,,\n否,2,8,\n,,,seen\n是,0.5,\u2003p 1\xa0,\n\xa0,,,\n是,1,p 1,\n是,1, N/a,\n")
    assert lists(path, **ASKED, cluster="id") == [
        ["是", "否", None, "是", "是", "是"],
        [1, 2, None, 0.5, 1, 1],
        [0, 1, None, 2, 2, None],
    ]


def test_later_rows_bear_on_numbers_that_may_have_thousands(saved):
    with pytest.raises(InputError, match=r"'1\.250' in 's' \(line 2\) is ambiguous"):
        lists(saved("y;s\na;1.250\nb;950\n"), **ASKED)
    assert lists(saved("y;s\na;2.000,5\nb;1.250\n"), score="s") == [[2000.5, 1250]]
    assert lists(saved('y,s\na,"2.000,5"\nb,1.250\n'), score="s") == [[2000.5, 1250]]


@pytest.mark.parametrize("ending", [None, "csv", "parquet", "jsonl", "xlsx"])
@pytest.mark.parametrize(("text", "number"), [("1.000,5", 1000.5), ("≤0,01", 0.01), ("1.000.000", 1e6)])
def test_a_json_number_has_no_thousands(tmp_path, text, number, ending):
    scores = [1.125, text, 7, None, 1.5e30, True]
    (path := tmp_path / "source").write_text(json.dumps([{"y": "a", "s": each} for each in scores]))
    if ending:
        copy_rows(path, wanted(truth="y"), FileOptions(), range(6), ("y", range(6)), path := tmp_path / f"a.{ending}")
    assert lists(path, {"censored": "bound"}, score="s") == [[1.125, number, 7, None, 1.5e30, 1]]


def test_long_integers_stay_exact_beside_thousands(saved):
    text = f"y;s\na;1.234.567\nb;1.250\nc;{2**53 + 1}\nd;{2**64 - 1}\n"
    assert lists(saved(text), score="s") == [[1234567, 1250, 2**53 + 1, 2**64 - 1]]


@pytest.mark.parametrize("level", [1, 9])
def test_bzip2_of_any_level(saved, level):
    assert lists(saved(bz2.compress(CLEAN.encode(), level)), **ASKED) == EXPECTED


def test_labels_alone_may_be_tallied(saved):
    found = read(wanted(truth="y", predicted="p"), saved("y,p\n" + "a,b\n" * 3 + ",\nc,NA\n"), FileOptions())
    repeats = np.ones(4, int) if found.repeats is None else found.repeats
    rows = np.repeat(np.array([as_list(each) for each in found.columns], object), repeats, axis=1)
    assert rows.tolist() == [["a", "a", "a", "c"], ["b", "b", "b", None]]
    with pytest.raises(InputError, match=r"header is repeated.*line 3"):
        read(wanted(truth="y", predicted="p"), saved("y,p\na,b\n" * 2), FileOptions())
    with pytest.raises(InputError, match="id column"):
        columns(saved("id\n" + "\n".join(map(str, range(6000)))), by="id")


LABEL = st.text("abé'\",;\t\n|%", max_size=4).map("x{}x".format)


@settings(max_examples=15, deadline=None, derandomize=True, suppress_health_check=list(HealthCheck))
@given(
    st.lists(st.tuples(LABEL, st.floats(allow_nan=False) | st.none(), st.text(max_size=5)), min_size=1, max_size=30),
    st.sampled_from(",;\t|"),
    st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
)
def test_what_was_written_is_read(saved, rows, separator, quoting):
    text = io.StringIO()
    csv.writer(text, delimiter=separator, quoting=quoting).writerows([("y", "s", "note"), *rows])
    assert lists(saved(text.getvalue()), **ASKED) == [[row[0] for row in rows], [row[1] for row in rows]]


@pytest.mark.parametrize("lines", [True, False])
def test_json_records(tmp_path, lines):
    records = [{"y": "yes", "s": 0.9, "more": [1]}, {"s": "0.4", "y": "no"}, {"y": "no", "s": 1}, {"y": None}]
    (path := tmp_path / "a").write_text(
        "\ufeff" + ("\n".join(map(json.dumps, records)) if lines else json.dumps(records)), "utf-8"
    )
    assert lists(path, **ASKED) == [[*column, None] for column in EXPECTED]


def test_parquet_keeps_precision_and_partitions(tmp_path):
    frame = pd.DataFrame({"y": [True, False, True], "s": np.float32([0.7, np.nan, 1]), "S": [2**60 + 1, 2, 3]})
    folder = tmp_path / "y=above [1]" / "table"
    folder.mkdir(parents=True)
    frame.assign(site=["a b", "a b", "c"]).to_parquet(folder, partition_cols=["site"])
    (folder / "_SUCCESS").touch()
    truth, score, site = columns(folder, **ASKED, by="site")
    assert (as_list(truth), as_list(site)) == ([True, False, True], ["a b", "a b", "c"])
    assert (score.values.dtype, as_list(score)) == (np.float32, [np.float32(0.7), None, 1])
    assert score.place(2).startswith("row 1 of 'site=c")
    assert lists(folder, score="S") == [[2**60 + 1, 2, 3]]
    relation = scan.Scan(open_table(Source(folder), wanted(**ASKED), FileOptions()), wanted(**ASKED), FileOptions())
    assert relation.relation().fetchall()[1:] == [(0, None), (1, 1)]


def test_workbooks(tmp_path):
    book, path = openpyxl.Workbook(), tmp_path / "a.xlsx"
    book.active.append(["Notes"])
    for name, last in [("one", ["no", "1"]), ("two", ["#REF!", "#DIV/0!"])]:
        sheet = book.create_sheet(name)
        for row in [[], ["Title"], ["y", "s"], ["yes", 0.9], [], ["no", 0.4], last]:
            sheet.append([None, *row])
    book.save(path)
    assert lists(path, {"sheet": "ONE"}, **ASKED) == EXPECTED
    for sheet, cause in [(None, "Several sheets"), ("two", "#REF!.*cell B7"), ("tw", "Did you mean 'two'")]:
        with pytest.raises(InputError, match=cause):
            columns(path, {"sheet": sheet}, **ASKED)


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs named pipes")
def test_a_pipe_is_read_once_and_leaves_nothing(tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    os.mkfifo(pipe := tmp_path / "pipe")
    threading.Thread(target=pipe.write_text, args=[CLEAN]).start()
    assert lists(pipe, **ASKED) == EXPECTED
    gc.collect()
    assert list(tmp_path.iterdir()) == [pipe]


@pytest.mark.parametrize("ending", ["csv", "tsv", "parquet", "jsonl", "xlsx"])
def test_copied_rows_stay_as_typed(saved, tmp_path, monkeypatch, ending):
    text = 'Title\ny,code\na,00123\n,\nb,"=1+1"\nc,4.10\n'
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(text.encode())))
    assert lists("-", truth="y") == [["a", "b", "c"]]
    first, second = tmp_path / f"first.{ending}", tmp_path / f"second.{ending}"
    copy_rows("-", wanted(truth="y"), FileOptions(), [2, 0, 1, 2], ("row", [3, 1, 2, 3]), first)
    assert lists(first, truth="code", score="row") == [["4.10", "00123", "=1+1", "4.10"], [3, 1, 2, 3]]
    copy_rows(first, wanted(truth="y"), FileOptions(), [2, 1], ("row", [8, 9]), second)
    assert lists(second, truth="code", score="row") == [["=1+1", "00123"], [2, 1]]
    with pytest.raises(InputError, match="over the input"):
        copy_rows(first, wanted(truth="y"), FileOptions(), [0], ("row", [1]), first)


@pytest.mark.parametrize("ending", ["csv", "tsv", "parquet", "jsonl", "xlsx"])
@pytest.mark.parametrize(
    ("text", "numbers"),
    [
        ("y;s\n1,000;1,250\nb;<2,500\nc;3\n", [1.25, math.nextafter(2.5, 0)]),
        ("y;s\n1,000;1.250\nb;NA\nc;1.000,5\n", [1250, None]),
        ('y,s\n"1,000","1,250%"\nb,7%\nc,"0,5%"\n', [0.0125, 0.07]),
        ('{"y": "1,000", "s": "1,250"}\n{"y": "b", "s": 7}\n{"y": "c", "s": "1,000.5"}\n', [1250, 7]),
    ],
    ids=["separator", "thousands", "row-left-out", "json"],
)
def test_copied_numbers_keep_their_meaning_without_the_sign_that_settled_it(saved, tmp_path, text, numbers, ending):
    copy_rows(saved(text), wanted(truth="y"), FileOptions(), [0, 1], ("row", [0, 1]), path := tmp_path / f"a.{ending}")
    assert lists(path, {"censored": "bound"}, **ASKED) == [["1,000", "b"], numbers]


@pytest.mark.parametrize("ending", ["tsv", "parquet", "jsonl", "xlsx"])
def test_a_copy_does_not_settle_what_the_source_left_in_doubt(saved, tmp_path, ending):
    source, path = saved("y;s\na;1.250\nb;950\n"), tmp_path / f"a.{ending}"
    with pytest.raises(InputError, match=r"'1\.250' in 's' is ambiguous.* as 1\.25,"):
        copy_rows(source, wanted(truth="y"), FileOptions(), [0, 1], ("y", [0, 1]), path)
    assert not path.exists()
    copy_rows(source, wanted(truth="y"), FileOptions(), [0, 1], ("y", [0, 1]), path := tmp_path / "a.csv")
    assert path.read_text() == source.read_text()


@pytest.mark.parametrize("ending", ["csv", "parquet", "jsonl", "xlsx"])
@pytest.mark.parametrize(("text", "number"), [("1.000,5", 1000.5), ("≤0,01", 0.01), ("1.000.000", 1e6)])
def test_a_sheets_numbers_keep_their_meaning_beside_typed_ones(tmp_path, text, number, ending):
    pd.DataFrame({"y": ["a", "b"], "s": [1.125, text]}).to_excel(source := tmp_path / "source.xlsx", index=False)
    copy_rows(source, wanted(truth="y"), FileOptions(), [0, 1], ("row", [0, 1]), path := tmp_path / f"a.{ending}")
    assert lists(path, {"censored": "bound"}, score="s") == [[1.125, number]]


@pytest.mark.parametrize("ending", ["parquet", "jsonl"])
def test_no_column_takes_the_name_of_another_in_a_copy(saved, tmp_path, ending):
    with pytest.raises(InputError, match="'S' and 's' differ only in letter case"):
        copy_rows(saved("y,S,s\na,1,2\n"), wanted(truth="y"), FileOptions(), [0], ("y", [0]), tmp_path / f"a.{ending}")


def test_decimals_and_early_dates_in_a_sheet(tmp_path):
    table = {
        "y": pa.array(map(Decimal, ["1.25", "0", "0.123456789012345678"]), pa.decimal128(38, 18)),
        "id": pa.array(map(Decimal, [7, 0, 1234567890123456]), pa.decimal128(20, 0)),
        "born": [date(1899, 5, 1), date(1, 1, 1), date(1900, 3, 1)],
        "seen": [datetime(1900, 1, 1), datetime(1850, 1, 1, 3), datetime(2020, 1, 1, 3)],
    }
    pq.write_table(pa.table(table), source := tmp_path / "source")
    copy_rows(source, wanted(truth="y"), FileOptions(), range(3), ("y", range(3)), path := tmp_path / "a.xlsx")
    assert list(openpyxl.load_workbook(path).active.values)[1:] == [
        (1.25, 7, "1899-05-01", "1900-01-01 00:00:00"),
        (0, 0, "0001-01-01", "1850-01-01 03:00:00"),
        ("0.123456789012345678", "1234567890123456", datetime(1900, 3, 1), datetime(2020, 1, 1, 3)),
    ]


def test_a_copy_that_keeps_the_sign_is_as_typed(saved, tmp_path):
    text = 'y;s;;s\r\na;1,250;"x;y";\r\nb;7;1,250 kg;2,500\r\n'
    copy_rows(saved(text), wanted(truth="y"), FileOptions(), [0, 1], ("y", [0, 1]), path := tmp_path / "a.csv")
    assert path.read_bytes() == text.encode()


@pytest.mark.parametrize("ending", ["csv", "parquet", "jsonl", "xlsx"])
@pytest.mark.parametrize("kind", [np.float16, np.float32])
def test_copied_short_floats_still_meet_their_threshold(tmp_path, kind, ending):
    scores = kind([0.2, 0.7, 0.1, np.nan, 2050])
    pq.write_table(pa.table({"y": [1, 1, 0, 0, 1], "s": scores}), source := tmp_path / "source")
    copy_rows(source, wanted(truth="y"), FileOptions(), range(5), ("row", range(5)), path := tmp_path / f"a.{ending}")
    result = ff.evaluate("y", score="s", data=path, missing="drop")
    assert [result.at(threshold).counts.tp for threshold in (0.2, 0.7, 2050)] == [3, 2, 1]


def test_a_copied_score_is_a_number_with_all_its_digits(saved, tmp_path):
    copy_rows(saved(f"y\n{0.1 + 0.2}\n"), wanted(truth="y"), FileOptions(), [0], ("row", [1]), tmp_path / "a.xlsx")
    assert list(openpyxl.load_workbook(tmp_path / "a.xlsx").active.values) == [("y", "row"), (0.1 + 0.2, 1)]


def test_columns_that_start_empty(saved):
    path = saved("y,s,id,note\n,,,a\n,,,b\nyes,0.5,p1,c\n")
    assert lists(path, **ASKED, cluster="id") == [[None, None, "yes"], [None, None, 0.5], [None, None, 0]]


def test_a_stray_cell_in_the_far_corner_is_refused(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["y"])
    book.active["XFD1048576"] = "x"
    book.save(tmp_path / "a.xlsx")
    with pytest.raises(InputError, match="XFD1048576"):
        columns(tmp_path / "a.xlsx", truth="y")


@pytest.mark.parametrize("limit", [None, "1kB"])
def test_float16_in_parquet_meets_a_threshold_in_its_own_precision(tmp_path, limit):
    # As float16, 0.2 is 0.19995.
    scores = np.float16([0.2, 0.1, 0.7, np.nan] * 9)
    table = pa.table({"nested": [{"s": 1.0}] * 36, "y": [1, 0, 1, 0] * 9, "s": scores})
    pq.write_table(table, path := tmp_path / "a.parquet")
    found = ff.evaluate("y", score="s", data=path, threshold=0.2, missing="drop", memory_limit=limit)
    assert (found.sensitivity.value, found.specificity.value) == (1, 1)
    assert lists(path, by="s")[0][:4] == [0.2, 0.1, 0.7, None]


def test_a_folder_of_float16_and_float32_keeps_the_finer(tmp_path):
    for name, scores in ("a", np.float16([0.5])), ("b", np.float32([0.2])):
        pq.write_table(pa.table({"s": scores}), tmp_path / f"{name}.parquet")
    assert lists(tmp_path, score="s") == [[0.5, float(np.float32(0.2))]]


@pytest.mark.parametrize(
    ("ending", "name"),
    [
        *((ending, name) for ending in ("xlsx", "parquet") for name in ("separator", "encoding")),
        ("jsonl", "separator"),
        ("csv", "sheet"),
    ],
)
def test_an_option_that_the_format_lacks_is_refused(tmp_path, ending, name):
    (text := tmp_path / "clean").write_text(CLEAN)
    copy_rows(text, wanted(**ASKED), FileOptions(), [0], ("row", [1]), path := tmp_path / f"a.{ending}")
    with pytest.raises(InputError, match=f"{name}.* is for"):
        columns(path, {name: {"separator": ";", "encoding": "cp1252", "sheet": "one"}[name]}, **ASKED)


@pytest.mark.parametrize("names", [["y", "s"], ("y", "s")])
@pytest.mark.parametrize("name", ["cluster", "weight", "count"])
def test_several_names_where_one_is_taken(tmp_path, name, names):
    (path := tmp_path / "a.csv").write_text(CLEAN)
    for data in path, pd.read_csv(path):
        with pytest.raises(InputError, match=f"{name}.* takes one column"):
            ff.evaluate("y", score="s", data=data, **{name: names})


def test_formulas_without_a_saved_value_are_refused_in_the_columns_asked_for(tmp_path):
    book, path = openpyxl.Workbook(), tmp_path / "a.xlsx"
    book.active["B9"] = "=1+1"
    sheet = book.create_sheet("Q&A")
    for row in [["=1+1"], ["y", "s", "other"], ["yes", 0.9, "=B3"], ["no", 0.4], ["no", 1], [None, None, "=B6"]]:
        sheet.append(row)
    book.save(path)
    assert lists(path, **ASKED) == EXPECTED
    sheet.append(["=A3", "=B3"])
    book.save(path)
    with pytest.raises(InputError, match=r"formula in 'y' \(cell A7 of sheet 'Q&A'\) has no saved value"):
        columns(path, **ASKED)


def test_formulas_count_with_their_saved_value(tmp_path):
    with xlsxwriter.Workbook(path := tmp_path / "a.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, ["y", "s"])
        sheet.write_formula(1, 0, '="yes"', None, "yes")
        sheet.write_formula(1, 1, "=1/2", None, 0.5)
        sheet.write_formula(2, 0, '=" "', None, " ")
    assert lists(path, **ASKED) == [["yes"], [0.5]]
