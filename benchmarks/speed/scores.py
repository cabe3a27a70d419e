"""Jobs on scores, through the library. Ours include the input checks and, unless bare, the intervals."""

import tempfile
from pathlib import Path

import numpy as np
import polars as pl
import polars_ds
import rapidstats
import scors
from sklearn import metrics

import fourfold as ff
from benchmarks.speed import inputs
from benchmarks.speed.timing import LARGE, SKLEARN, Job


def auc_peers(truth, score, weight=None):
    """Each gets the types that it likes best, made ahead of the clock."""
    flags, frame = truth == 1, pl.DataFrame({"y": truth.astype(np.uint32), "s": score})
    peers = {
        "scors": lambda: scors.roc_auc(flags, score, weights=weight),
        "rapidstats": lambda: rapidstats.metrics.roc_auc(flags, score, sample_weight=weight),
    }
    if weight is None:
        peers["polars-ds"] = lambda: frame.select(polars_ds.query_roc_auc("y", "s")).item()
    if len(truth) < LARGE:
        peers[SKLEARN] = lambda: metrics.roc_auc_score(truth, score, sample_weight=weight)
    return peers


def bare_auc(rows):
    truth, score, risk = inputs.binary(rows)
    rare, rare_score, _ = inputs.binary(rows, prevalence=0.0002)
    kinds = {
        "probabilities": (truth, risk),
        "negative scores": (truth, score),
        "float32": (truth, risk.astype(np.float32)),
        "heavy ties": (truth, risk.round(2)),
        "2 in 10,000": (rare, rare_score),
    }
    target = {LARGE: (6,), 1000: (20, SKLEARN)}.get(rows, ())
    for kind, columns in kinds.items():
        ours = lambda columns=columns: ff.metrics.roc_auc(*columns)  # noqa: E731
        yield Job(
            f"bare AUC, {kind}", rows, ours, auc_peers(*columns), *target, tolerance=1e-4 if kind == "float32" else 1e-6
        )


def with_intervals(rows):
    truth, _, risk = inputs.binary(rows)
    flags, weight, cluster = truth == 1, inputs.weights(rows), inputs.codes(rows, rows // 10)

    def both():
        result = ff.evaluate(truth, score=risk)
        return result.roc_auc.value, result.average_precision.value

    peers = {
        "scors": lambda: (scors.roc_auc(flags, risk), scors.average_precision(flags, risk)),
        "rapidstats": lambda: (
            rapidstats.metrics.roc_auc(flags, risk),
            rapidstats.metrics.average_precision(flags, risk),
        ),
    }
    if rows < LARGE:
        peers[SKLEARN] = lambda: (metrics.roc_auc_score(truth, risk), metrics.average_precision_score(truth, risk))
    yield Job("AUC and average precision", rows, both, peers)
    weighted = auc_peers(truth, risk, weight)
    yield Job("bare AUC, weights", rows, lambda: ff.metrics.roc_auc(truth, risk, weight), weighted)
    yield Job("AUC, weights", rows, lambda: ff.evaluate(truth, score=risk, weight=weight).roc_auc.value, weighted)
    yield Job(
        "AUC, clusters of 10",
        rows,
        lambda: ff.evaluate(truth, score=risk, cluster=cluster).roc_auc.value,
        auc_peers(truth, risk),
    )

    def losses():
        result = ff.evaluate(truth, score=risk)
        return result["brier"].value, result["log_loss"].value

    frame = pl.DataFrame({"y": truth, "s": risk})
    peers = {
        SKLEARN: lambda: (metrics.brier_score_loss(truth, risk), metrics.log_loss(truth, risk)),
        "polars-ds": lambda: frame.select(a=polars_ds.query_l2("y", "s"), b=polars_ds.query_log_loss("y", "s")).row(0),
    }
    yield Job("Brier score and log loss", rows, losses, peers)


def thresholds(rows):
    truth, _, risk = inputs.binary(rows)
    frame = pl.DataFrame({"y": truth.astype(np.uint32), "s": risk})

    def youden():
        fpr, tpr, _ = metrics.roc_curve(truth, risk)
        return (tpr - fpr).max()

    def ours():
        return ff.evaluate(truth, score=risk, threshold="youden").as_counted["youden"].value

    yield Job("Youden's threshold, corrected", rows, ours, {SKLEARN: youden})
    peers = {
        SKLEARN: lambda: metrics.roc_curve(truth, risk, drop_intermediate=False)[1].mean(),
        "polars-ds": lambda: frame.select(polars_ds.query_tpr_fpr("y", "s").alias("c")).unnest("c")["tpr"].mean(),
    }
    yield Job(
        "ROC curve", rows, lambda: ff.evaluate(truth, score=risk).curve("roc").sensitivity.mean(), peers, tolerance=2e-3
    )


def pairs(rows):
    for size in [rows, 1_000_000] if rows == LARGE else [rows]:
        truth, score, _ = inputs.binary(size)
        models = {"old": inputs.noisy(score), "new": score}
        old, new = (auc_peers(truth, each) for each in models.values())
        peers = {name: lambda a=new[name], b=old[name]: a() - b() for name in old}

        def ours(truth=truth, models=models):
            return ff.compare(truth, score=models).difference("new", "old", "roc_auc").value

        yield Job("paired AUC", size, ours, peers)


def bootstrap(rows):
    if rows != 100_000:
        return
    truth, _, risk = inputs.binary(rows)

    def ours():
        found = ff.evaluate(truth, score=risk, interval="bootstrap", resamples=1000).roc_auc
        return found.low, found.value, found.high

    peers = {"rapidstats": lambda: rapidstats.Bootstrap(1000, seed=0).roc_auc(truth, risk)}
    yield Job("AUC, 1,000 bootstrap draws", rows, ours, peers, 8, tolerance=1e-3)


def several_classes(rows):
    truth = inputs.codes(rows, 3)
    scores = np.exp(np.random.default_rng(7).normal(size=(rows, 3)) + (truth[:, None] == np.arange(3)))
    scores /= scores.sum(1, keepdims=True)
    columns = [(truth == k, scores[:, k].copy()) for k in range(3)]
    peers = {"scors": lambda: np.mean([scors.roc_auc(*each) for each in columns])}
    if rows < LARGE:
        peers[SKLEARN] = lambda: metrics.roc_auc_score(truth, scores, multi_class="ovr")
    yield Job("macro AUC, 3 classes", rows, lambda: ff.evaluate(truth, score=scores)["roc_auc_macro"].value, peers)


def batches(rows):
    truth, _, risk = inputs.binary(rows)
    parts = list(zip(np.array_split(truth, 10), np.array_split(risk, 10), strict=True))

    def ours():
        state = ff.Accumulator()
        for labels, scores in parts:
            state.update(labels, score=scores)
        return state.result().roc_auc.value

    yield Job("AUC from 10 batches", rows, ours, auc_peers(truth, risk))


def report(rows):
    if rows != LARGE:
        return

    def drawing(size):
        truth, _, risk = inputs.binary(size)
        result = ff.evaluate(truth, score=risk, threshold=0.5)
        result.to_dict()
        return lambda: result.save(Path(folder) / "report.html")

    with tempfile.TemporaryDirectory() as folder:
        yield Job(
            "drawing a report", rows, drawing(rows), {"fourfold, 1,000 rows": drawing(1000)}, 1 / 2, tolerance=None
        )


JOBS = bare_auc, with_intervals, thresholds, pairs, bootstrap, several_classes, batches, report
