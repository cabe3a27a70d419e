"""What only a cluster engine can get wrong."""

import os
import subprocess
import sys
import time
from itertools import pairwise
from pathlib import Path
from tempfile import TemporaryDirectory

from scale.lazy import SPARK, assert_same, spark_session, study

import fourfold as ff
from fourfold._inputs.engines.table import Table

pytestmark = SPARK
OPTIONS = {"score": "risk", "threshold": 0.3, "cluster": "patient", "metric": "auc,ap,brier,f1"}


def test_no_step_gathers_all_rows_in_one_partition(spark, tmp_path, monkeypatch):
    plans, fetch = [], Table.fetch

    def recording(table, query):
        plans.append(query.to_native()._jdf.queryExecution().executedPlan().toString().splitlines())
        return fetch(table, query)

    monkeypatch.setattr(Table, "fetch", recording)
    study().write_parquet(tmp_path / "rows.parquet", row_group_size=2000)
    frame = spark.read.parquet(str(tmp_path / "rows.parquet"))
    assert frame.rdd.getNumPartitions() > 2
    ff.evaluate("y", data=frame, **OPTIONS)

    assert any("Window" in step for plan in plans for step in plan)
    for plan in plans:
        for step, source in pairwise(plan):
            if "SinglePartition" in step:
                assert "LocalLimit" in source or "partial_" in source, "\n".join(plan)
            if "Window" in step:
                assert "windowspecdefinition(cell#" in step


def test_a_cluster_of_two_worker_processes(tmp_path):
    """In a process of its own, since one process can have only one Spark."""
    tests = Path(__file__).parents[1]
    done = subprocess.run([sys.executable, "-m", "scale.test_spark", tmp_path], cwd=tests, capture_output=True)
    assert done.returncode == 0, done.stderr.decode()


def on_a_cluster(folder):
    import pyspark

    # The workers keep their logs under SPARK_HOME, which must not be the installed package.
    with TemporaryDirectory() as home:
        for each in Path(pyspark.__file__).parent.iterdir():
            Path(home, each.name).symlink_to(each)
        os.environ |= {"SPARK_HOME": home, "SPARK_SCALA_VERSION": "2.13", "SPARK_LOCAL_HOSTNAME": "127.0.0.1"}
        spark = spark_session("local-cluster[2,1,1024]", folder)
        try:
            context = spark.sparkContext._jsc.sc()
            deadline = time.monotonic() + 300
            while context.statusStore().executorList(True).size() < 3:  # the driver is listed too
                assert time.monotonic() < deadline, "the workers did not start"
                time.sleep(0.2)
            (table := study()).write_parquet(folder / "rows.parquet", row_group_size=2000)
            found = ff.evaluate("y", data=spark.read.parquet(str(folder / "rows.parquet")), **OPTIONS)
            assert_same(found, ff.evaluate("y", data=table, **OPTIONS))
            executors = context.statusStore().executorList(True)
            assert sum(executors.apply(k).completedTasks() > 0 for k in range(executors.size())) == 2
        finally:
            spark.stop()


if __name__ == "__main__":
    on_a_cluster(Path(sys.argv[1]))
