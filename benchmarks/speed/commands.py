"""Whole commands, from the start of Python to the last line of output, beside the scripts that they replace."""

import json
import tempfile
from pathlib import Path

import polars as pl

from benchmarks.speed import inputs
from benchmarks.speed.timing import LARGE, Command, Job

PANDAS, POLARS = "pandas + scikit-learn", "Polars + rapidstats"
READ = {
    PANDAS: "import sys, pandas; from sklearn import metrics as m; d = pandas.read_{}(sys.argv[1], {}=COLUMNS)\n",
    POLARS: "import sys, polars, rapidstats.metrics as m; d = polars.read_{}(sys.argv[1], columns=COLUMNS)\n",
}
# By job: the column that is judged, the metrics compared, and each peer's script.
WORK = {
    "labels": (
        "predicted",
        ["sensitivity", "specificity"],
        {
            PANDAS: "(tn, fp), (fn, tp) = m.confusion_matrix(d.y, d.predicted).tolist(); "
            "print([tp / (tp + fn), tn / (tn + fp)])",
            POLARS: "c = m.confusion_matrix(d['y'], d['predicted']); print([c.tpr, c.tnr])",
        },
    ),
    "scores": (
        "score",
        ["roc_auc", "average_precision"],
        {
            PANDAS: "print([float(f(d.y, d.score)) for f in (m.roc_auc_score, m.average_precision_score)])",
            POLARS: "print([f(d['y'], d['score']) for f in (m.roc_auc, m.average_precision)])",
        },
    ),
}


def job(path, rows, work, peers, *target, **limits):
    column, names, scripts = WORK[work]
    kind = {".csv": "csv", ".parquet": "parquet", ".xlsx": "excel"}[path.suffix]
    ours = Command(
        ["-m", "fourfold", "evaluate", path, "--truth=y", f"--{column}={column}", "--format=json"],
        lambda output: [json.loads(output)["metrics"][name]["value"] for name in names],
    )
    reading = {peer: READ[peer].format(kind, "columns" if kind == "parquet" else "usecols") for peer in peers}
    theirs = {
        peer: Command(["-c", reading[peer].replace("COLUMNS", repr(["y", column])) + scripts[peer], path])
        for peer in peers
    }
    return Job(f"command, {work}, {path.suffix[1:]}", rows, ours, theirs, *target, **limits)


def written(folder, rows, *endings):
    truth, score, risk = inputs.binary(rows)
    frame = pl.DataFrame({"id": range(rows), "y": truth, "predicted": (score > 0).astype(int), "score": risk})
    for ending in endings:
        path = Path(folder) / f"{rows}.{ending}"
        {"csv": frame.write_csv, "parquet": frame.write_parquet, "xlsx": frame.write_excel}[ending](path)
        yield path


def commands(rows):
    with tempfile.TemporaryDirectory() as folder:
        if rows == LARGE:
            text, parquet = written(folder, rows, "csv", "parquet")
            yield job(text, rows, "labels", [POLARS], most_megabytes=500)
            yield job(parquet, rows, "labels", [POLARS])
            yield job(text, rows, "scores", [POLARS], 2, most_megabytes=POLARS)
            yield job(parquet, rows, "scores", [POLARS], 2.5, most_megabytes=POLARS)
            return
        if rows == 1000:
            (small,) = written(folder, 200, "csv")
            for work in WORK:
                yield job(small, 200, work, [PANDAS, POLARS], 2.5, PANDAS)
        for path in written(folder, rows, "csv", "parquet", "xlsx"):
            for work in WORK:
                yield job(path, rows, work, [PANDAS] if path.suffix == ".xlsx" else [PANDAS, POLARS], 2, PANDAS)


JOBS = (commands,)
