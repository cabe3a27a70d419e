"""Time and memory on data larger than memory, and on Spark beside its own evaluators.

    python -m benchmarks.scale [--size 0.01] [rates] [auc] [file] [spark]

The rows are made on the fly, by a rule whose answers are known. Each measurement of memory has a process of its own.
"""

import argparse
import json
import os
import resource
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import fourfold as ff

ROWS = {"rates": 1_000_000_000, "auc": 200_000_000, "file": 200_000_000, "spark": 10_000_000}
MOST_MEMORY, MOST_GROWTH = 2e9, 13
# What DuckDB may spill, and the file, for each row.
DISK_PER_ROW = {"rates": 0, "auc": 120, "file": 160, "spark": 100}
# The scores are a shuffle of 0 to rows - 1, since this prime divides no size.
STRIDE = 2_147_483_647


def query(rows: int) -> str:
    """Every tenth score in the lower half is a positive's, and every other one in the upper half."""
    return (
        f"select cast(k % (case when k < {rows // 2} then 10 else 2 end) = 0 as tinyint) as y,"
        f" cast(k >= {rows // 2} as tinyint) as p, (cast(k as double) + 0.5) / {rows} as s"
        f" from (select id * {STRIDE} % {rows} as k from range({rows}) as t(id))"
    )


def known(rows: int) -> dict[str, float]:
    """From the sum of the positives' ranks, which are two arithmetic series. `rows` is a multiple of 20."""
    low, high = rows // 20, rows // 4
    ranks = 10 * low * (low - 1) // 2 + high * (rows // 2) + high * (high - 1)
    positives = low + high
    auc = (ranks - positives * (positives - 1) // 2) / (positives * (rows - positives))
    return {"sensitivity": high / positives, "accuracy": 0.7, "roc_auc": auc}


def check(found: float, expected: float, tolerance: float = 1e-12) -> None:
    if not abs(found - expected) <= tolerance:
        raise SystemExit(f"Wrong answer: {found!r}, where {expected!r} is right.")


def one_run(task: str, rows: int, folder: str) -> None:
    import duckdb

    data: Any = Path(folder, "rows.parquet")
    options: dict[str, Any] = {"memory_limit": "2GB"}
    if task != "file":
        connection = duckdb.connect(config={"memory_limit": "1200MB", "temp_directory": folder})
        connection.execute("set enable_progress_bar = false")
        data, options = connection.sql(query(rows)), {}
    start, busy = time.perf_counter(), time.process_time()
    if task == "rates":
        result = ff.evaluate("y", "p", data=data).to_dict()
    else:
        result = ff.evaluate("y", score="s", data=data, metric="roc_auc", **options).to_dict()
    seconds, busy = time.perf_counter() - start, time.process_time() - busy
    name = "sensitivity" if task == "rates" else "roc_auc"
    check(result["metrics"][name]["value"], known(rows)[name])
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    print(json.dumps({"seconds": seconds, "busy": busy, "peak": peak}))


def measured(task: str, rows: int) -> dict[str, float]:
    with tempfile.TemporaryDirectory() as folder:
        if task == "file":
            write = "import duckdb, sys; duckdb.sql(sys.argv[1]).write_parquet(sys.argv[2])"
            subprocess.run(
                [sys.executable, "-c", write, query(rows), f"{folder}/rows.parquet"],
                check=True,
                stdout=subprocess.DEVNULL,
            )
        command = [sys.executable, __file__, "--one", task, str(rows), folder]
        found: dict[str, float] = json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)
    print(
        f"{task:6}{rows:>15,} rows {found['seconds']:8.1f} s {found['busy']:8.1f} s of processor"
        f" {found['peak'] / 1e9:6.2f} GB  {verdict(found['peak'] < MOST_MEMORY)}",
        flush=True,
    )
    return found


def beyond_memory(task: str, rows: int) -> None:
    if task == "file":  # a tenth of it would fit in memory, and take the other path
        measured(task, rows)
        return
    small, large = measured(task, rows // 10), measured(task, rows)
    growth, busy = (large[name] / small[name] for name in ("seconds", "busy"))
    print(f"      ten times the rows: {growth:.1f} times as long ({busy:.1f} in processor time)", end="  ")
    print(verdict(growth <= MOST_GROWTH), flush=True)


def on_spark(rows: int, repeats: int = 2) -> None:
    os.environ |= {"SPARK_LOCAL_IP": "127.0.0.1", "PYSPARK_PYTHON": sys.executable}
    from pyspark.ml.evaluation import BinaryClassificationEvaluator, MulticlassClassificationEvaluator
    from pyspark.sql import SparkSession

    settings = {"spark.ui.enabled": "false", "spark.ui.showConsoleProgress": "false", "spark.driver.memory": "4g"}
    spark = SparkSession.builder.master("local[*]").config(map=settings).getOrCreate()
    spark.sparkContext.setLogLevel("ERROR")
    with tempfile.TemporaryDirectory() as folder:
        spark.sql(query(rows)).selectExpr("double(y) y", "double(p) p", "s").repartition(8).write.parquet(f"{folder}/t")
        frame, right = spark.read.parquet(f"{folder}/t"), known(rows)
        binned = BinaryClassificationEvaluator(rawPredictionCol="s", labelCol="y")
        # This runs MulticlassMetrics inside the JVM. Python's own wrapper of it is far slower.
        counted = MulticlassClassificationEvaluator(predictionCol="p", labelCol="y", metricName="accuracy")
        contests: list[tuple[str, str, float, Callable[[], float], Callable[[], float]]] = [
            (
                "accuracy",
                "MulticlassMetrics",
                1,
                lambda: ff.evaluate("y", "p", data=frame).to_dict()["metrics"]["accuracy"]["value"],
                lambda: counted.evaluate(frame),
            ),
            (
                "roc_auc",
                "BinaryClassificationEvaluator",
                1.5,
                lambda: ff.evaluate("y", score="s", data=frame, metric="roc_auc").roc_auc.value,
                lambda: binned.evaluate(frame),
            ),
        ]
        for name, peer, allowed, *sides in contests:
            seconds: list[list[float]] = [[], []]
            for _ in range(repeats):
                for times, side, tolerance in zip(seconds, sides, (1e-12, 1e-3), strict=True):
                    start = time.perf_counter()
                    check(side(), right[name], tolerance)
                    times.append(time.perf_counter() - start)
            ours, theirs = map(min, seconds)
            print(
                f"spark {rows:>15,} rows  {name}: {ours:.1f} s, {peer} {theirs:.1f} s, ratio {ours / theirs:.2f} ",
                verdict(ours <= allowed * theirs),
                flush=True,
            )
    spark.stop()


def verdict(met: bool) -> str:
    return "target met" if met else "TARGET MISSED"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("tasks", nargs="*", help=f"some of: {', '.join(ROWS)}")
    parser.add_argument("--size", type=float, default=1, help="the share of the full number of rows")
    parser.add_argument("--one", nargs=3, help=argparse.SUPPRESS)
    given = parser.parse_args()
    if given.one:
        return one_run(given.one[0], int(given.one[1]), given.one[2])
    if unknown := set(given.tasks) - set(ROWS):
        parser.error(f"no such task: {', '.join(unknown)}")
    for task in given.tasks or ROWS:
        rows = max(round(ROWS[task] * given.size / 200), 1) * 200
        if (needed := rows * DISK_PER_ROW[task]) > shutil.disk_usage(tempfile.gettempdir()).free:
            raise SystemExit(f"'{task}' needs {needed / 1e9:.0f} GB of free disk. Lower --size, or set TMPDIR.")
        on_spark(rows) if task == "spark" else beyond_memory(task, rows)
    return None


if __name__ == "__main__":
    main()
