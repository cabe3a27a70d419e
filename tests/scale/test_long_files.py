"""Files past the memory limit."""

import json
import os
import signal
import subprocess
import sys
import time

import duckdb
import polars as pl
import pytest
from scale.lazy import assert_same, study

import fourfold as ff
from fourfold._inputs.files import PROGRESS, engine, memory

TABLE = study(30_000)


def streamed(result):
    return "score-grid" in [note.code for note in result.notes]


@pytest.fixture
def text(tmp_path):
    """As a European spreadsheet saves it, with a class and a gap that show only after the rows that are sampled."""
    late = TABLE.sort("y").with_columns(pl.col("y").replace_strict({0: "no", 1: "yes"}), patient="P" + pl.col("site"))
    late = late.with_columns(late["risk"].scatter(29_000, None))
    late.write_csv(tmp_path / "long.csv", separator=";", decimal_comma=True, null_value="NA")
    return tmp_path / "long.csv"


def test_a_small_limit_switches_to_the_engine_and_gives_the_same_answer(text):
    options = {"score": "risk", "weight": "w", "cluster": "patient", "threshold": 0.3, "missing": "drop", "data": text}
    found, expected = ff.evaluate("y", memory_limit="1MB", **options), ff.evaluate("y", **options)
    assert (streamed(found), streamed(expected)) == (True, False)
    assert_same(found, expected)
    with pytest.raises(ff.InputError, match="over the input"):
        found.save(text)


def test_a_refusal_still_names_the_line(text):
    with pytest.raises(ff.InputError, match="'risk' has 1 missing value, at line 29002"):
        ff.evaluate("y", score="risk", data=text, memory_limit="1MB")
    text.write_text(text.read_text() + "yes;0,5;1;true;0;0;north;1;1;-0,25;P\n")
    with pytest.raises(ff.InputError, match=r"'w' holds -0\.25 at line 30002"):
        ff.evaluate("y", "old", weight="w", data=text, memory_limit="1MB")


def test_a_folder_of_parquet_from_the_command_line(tmp_path, cli):
    TABLE.write_parquet(tmp_path / "log", partition_by="sex")
    status, out, _ = cli(
        *("evaluate", tmp_path / "log", "--truth", "y", "--score", "risk", "--by", "sex"),
        *("--memory-limit", "100kb", "--format", "json"),
    )
    assert (status, "score-grid" in out) == (0, True)
    assert_same(json.loads(out), ff.evaluate("y", score="risk", by="sex", data=TABLE).to_dict())


@pytest.mark.parametrize("limit", ["lots", "2", "0GB", "-1GB", "2GB; select 1", ""])
def test_a_malformed_limit_is_refused_for_a_short_file_too(tmp_path, limit):
    (tmp_path / "short.csv").write_text("y,p\n1,1\n")
    with pytest.raises(ff.InputError, match="no amount of memory"):
        ff.evaluate("y", "p", data=tmp_path / "short.csv", memory_limit=limit)


def test_amounts_of_memory(tmp_path, monkeypatch):
    assert [*map(memory.bytes_allowed, ["2GB", " 1.5 MiB", "3k"])] == [2 * 10**9, 3 * 2**19, 3000]
    (tmp_path / "memory.max").write_text("1000000\n")
    monkeypatch.setattr(memory, "_CONTAINER_LIMITS", [tmp_path / "memory.max", tmp_path / "none"])
    assert memory.bytes_allowed(None) == 500_000


@pytest.fixture(scope="module")
def millions(tmp_path_factory):
    path = tmp_path_factory.mktemp("long") / "millions.csv"
    duckdb.sql("select i % 2 as y, sqrt(i) as s from range(1_000_000) t(i)").write_csv(str(path))
    return path


def test_progress_is_reported(millions, monkeypatch):
    monkeypatch.setattr(engine, "_PROGRESS_EVERY", 0.01)
    hook = PROGRESS.set((shares := []).append)
    try:
        ff.evaluate("y", score="s", data=millions, metric="auc", memory_limit="1MB")
    finally:
        PROGRESS.reset(hook)
    assert 0 <= min(shares) < max(shares) <= 1


@pytest.mark.skipif(os.name != "posix", reason="sends a signal")
@pytest.mark.parametrize("sent", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_stops_the_command_and_leaves_no_files(millions, tmp_path, sent):
    command = [sys.executable, "-m", "fourfold", "evaluate", millions, "--truth", "y", "--score", "s"]
    child = subprocess.Popen(
        [*command, "--memory-limit", "1MB"],
        env=os.environ | {"TMPDIR": str(tmp_path)},
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # a background job inherits it as ignored
    )
    while child.poll() is None and not any(tmp_path.glob("*/*")):
        time.sleep(0.01)
    child.send_signal(sent)
    assert b"".join(child.communicate()).strip() == b""
    assert child.returncode in (130, 128 + sent)
    assert not any(tmp_path.iterdir())


@pytest.mark.parametrize("memory_limit", [None, "1MB"])
def test_a_late_nan_is_missing_and_placed(tmp_path, memory_limit):
    (tmp_path / "log.csv").write_text("y,s\n" + "1,0.75\n0,0.25\n" * 60_000 + "1,NaN\n")
    with pytest.raises(ff.InputError, match="missing value, at line 120002"):
        ff.evaluate("y", score="s", data=tmp_path / "log.csv", memory_limit=memory_limit)
