"""The same table on every engine, and the comparison of a result with the one from memory."""

import os
import shutil
import sys
from importlib.util import find_spec

import numpy as np
import polars as pl
import pytest

SPARK = [
    pytest.mark.spark,
    pytest.mark.xdist_group("spark"),
    pytest.mark.skipif(not (find_spec("pyspark") and shutil.which("java")), reason="needs pyspark and Java"),
]
FRAMES = ["polars", "duckdb", "ibis", pytest.param("spark", marks=SPARK)]
ENGINES = [*FRAMES, "parquet"]
# The calibration line is fitted on the grid, and then takes one exact step.
ON_GRID = ("calibration_intercept", "calibration_slope")


def spark_session(master, folder):
    from pyspark.sql import SparkSession

    os.environ |= {"SPARK_LOCAL_IP": "127.0.0.1", "PYSPARK_PYTHON": sys.executable}
    settings = {
        "spark.ui.enabled": "false",
        # Short queries never repay the slower compiler, or the recording of Python's call sites.
        "spark.driver.extraJavaOptions": "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC",
        "spark.python.sql.dataFrameDebugging.enabled": "false",
        "spark.ui.showConsoleProgress": "false",
        "spark.driver.host": "127.0.0.1",
        "spark.driver.bindAddress": "127.0.0.1",
        "spark.sql.shuffle.partitions": "3",
        "spark.sql.adaptive.coalescePartitions.enabled": "false",
        "spark.sql.files.maxPartitionBytes": "32k",
        "spark.sql.warehouse.dir": str(folder),
    }
    return SparkSession.builder.master(master).config(map=settings).getOrCreate()


def study(rows=12_000, seed=3):
    """Probabilities with a few ties, some labels from them, and every kind of design column."""
    random = np.random.default_rng(seed)
    patient = random.integers(0, rows // 3, rows)
    y = (random.random(rows) < 0.2).astype(np.int64)
    risk = 1 / (1 + np.exp(2 - 1.5 * y - random.normal(size=rows) - np.sin(patient)))
    risk[::7] = risk[::7].round(2).clip(0.01, 0.99)
    site = random.choice(["north", "south", "west", " west"], rows)
    kind = random.integers(0, 4, rows)
    return pl.DataFrame(
        {
            "y": y,
            "risk": risk,
            "old": (risk > 0.3).astype(np.int64),
            "new": risk + random.normal(0, 0.1, rows) > 0.3,
            "kind": kind,
            "guess": np.where(random.random(rows) < 0.7, kind, random.integers(0, 4, rows)),
            "site": site,
            "sex": random.integers(1, 3, rows),
            "n": random.integers(0, 4, rows),
            # One site's weights are all equal, which makes them no weights there.
            "w": np.where(site == "south", 2.5, random.exponential(size=rows) * (random.random(rows) > 0.05)),
            "patient": patient,
        }
    )


def assert_same(found, expected, path="", rel=1e-7):
    """Results, or parts of their dictionaries."""
    if hasattr(found, "to_dict"):
        found, expected = found.to_dict(), expected.to_dict()
    if isinstance(expected, dict):
        assert found.keys() == expected.keys(), path
        for key in expected:
            loose = key in ON_GRID or expected.get("metric") in ON_GRID
            assert_same(found[key], expected[key], f"{path}/{key}", 2e-3 if loose else rel)
    elif isinstance(expected, list):
        found = [each for each in found if not (path.endswith("notes") and each["code"] == "score-grid")]
        assert len(found) == len(expected), path
        for k, pair in enumerate(zip(found, expected, strict=True)):
            assert_same(*pair, f"{path}/{k}", rel)
    elif isinstance(expected, float):
        # A p-value is found by bisection, to a few digits.
        close = max(rel, 1e-4) if "/p_" in path else rel
        assert found == pytest.approx(expected, rel=close, abs=close / 100), path
    else:
        assert found == expected, path
