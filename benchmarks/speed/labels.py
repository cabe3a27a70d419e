"""Jobs on labels, through the library. Ours always include the input checks and, unless bare, the intervals."""

import numpy as np
import pandas as pd
import polars as pl
import polars_ds
import rapidstats
from sklearn import metrics

import fourfold as ff
from benchmarks.speed import inputs
from benchmarks.speed.timing import LARGE, SKLEARN, Job

SHOWN = ("sensitivity", "specificity", "accuracy", "precision", "npv", "fpr", "fnr", "f1")


def rates(*columns, **options):
    result = ff.evaluate(*columns, **options)
    sensitivity, specificity, *_ = (result[name] for name in SHOWN)
    return sensitivity.value, specificity.value


def of_matrix(matrix):
    (tn, fp), (fn, tp) = matrix
    return tp / (tp + fn), tn / (tn + fp)


def by_rapidstats(truth, predicted, **options):
    found = rapidstats.metrics.confusion_matrix(truth, predicted, **options)
    return found.tpr, found.tnr


def by_polars_ds(frame, truth="y", predicted="p"):
    found = frame.select(polars_ds.query_confusion_matrix(truth, predicted).alias("m")).item()
    return of_matrix([[found["tn"], found["fp"]], [found["fn"], found["tp"]]])


def peers(truth, predicted):
    frame = pl.DataFrame({"y": truth, "p": predicted}).cast(pl.Int64)
    return {
        "polars-ds": lambda: by_polars_ds(frame),
        "rapidstats": lambda: by_rapidstats(truth, predicted),
        SKLEARN: lambda: of_matrix(metrics.confusion_matrix(truth, predicted)),
    }


def plain(rows):
    truth, score, _ = inputs.binary(rows)
    predicted = (score > 0).astype(np.int64)
    yield Job(
        "rates, int64", rows, lambda: rates(truth, predicted), peers(truth, predicted), 4 if rows == LARGE else None
    )
    rare, rare_score, _ = inputs.binary(rows, prevalence=0.0002)
    flags = rare == 1, rare_score > 1
    yield Job("rates, booleans, 2 in 10,000", rows, lambda: rates(*flags), peers(*flags))
    series = pd.Series(truth), pd.Series(predicted)
    yield Job("rates, pandas", rows, lambda: rates(*series), peers(*series))
    frame = pl.DataFrame({"y": truth, "p": predicted})
    yield Job("rates, Polars frame", rows, lambda: rates("y", "p", data=frame), peers(frame["y"], frame["p"]))
    if rows == 1000:
        theirs = {SKLEARN: lambda: metrics.f1_score(truth, predicted)}
        yield Job("bare F1", rows, lambda: ff.metrics.f1(truth, predicted), theirs, 30)


def text(rows):
    truth, score, _ = inputs.binary(rows)
    words = np.array(["benign", "malignant"], object)
    frame = pl.DataFrame({"y": words[truth].tolist(), "p": words[(score > 0).astype(int)].tolist()})
    for name, table in ("Polars", frame), ("pandas", frame.to_pandas()):
        theirs = {"rapidstats": lambda table=table: by_rapidstats(table["y"] == "malignant", table["p"] == "malignant")}
        if rows < LARGE:
            theirs[SKLEARN] = lambda table=table: of_matrix(metrics.confusion_matrix(table["y"], table["p"]))
        yield Job(
            f"rates, {name} text", rows, lambda table=table: rates("y", "p", data=table, positive="malignant"), theirs
        )


def designs(rows):
    truth, score, _ = inputs.binary(rows)
    predicted, weight = (score > 0).astype(np.int64), inputs.weights(rows)
    theirs = {
        SKLEARN: lambda: of_matrix(metrics.confusion_matrix(truth, predicted, sample_weight=weight)),
        "rapidstats": lambda: by_rapidstats(truth, predicted, sample_weight=weight),
    }
    yield Job("rates, weights", rows, lambda: rates(truth, predicted, weight=weight), theirs)
    if rows == LARGE:
        yield Job("rates, weights", rows, lambda: rates(truth, predicted, weight=weight), theirs, 10, SKLEARN)

    cluster = inputs.codes(rows, rows // 10)
    frame = pl.DataFrame({"y": truth, "p": predicted, "c": cluster})

    def by_polars(key):
        """The four cells of each cluster or group, which is as far as a peer goes."""
        y, p = pl.col("y"), pl.col("p")
        sums = frame.group_by(key).agg(n=pl.len(), y=y.sum(), p=p.sum(), tp=(y * p).sum())
        n, y, p, tp = sums.drop(key).sum().row(0)
        return tp / y, (n - y - p + tp) / (n - y)

    theirs = {"Polars": lambda: by_polars("c"), SKLEARN: peers(truth, predicted)[SKLEARN]}
    yield Job("rates, clusters of 10", rows, lambda: rates(truth, predicted, cluster=cluster), theirs)

    groups = min(1000, rows // 100)
    site = inputs.codes(rows, groups)
    frame = frame.with_columns(site=site)

    def by_group():
        result = ff.evaluate(truth, predicted, by=site)
        for group in result.groups.values():
            group.sensitivity, group.specificity  # noqa: B018
        return result.sensitivity.value, result.specificity.value

    def by_loop():
        parts = pd.DataFrame({"y": truth, "p": predicted}).groupby(site)
        return of_matrix(sum(metrics.confusion_matrix(part.y, part.p, labels=[0, 1]) for _, part in parts))

    yield Job(f"rates, {groups:,} groups", rows, by_group, {"Polars": lambda: by_polars("site"), SKLEARN: by_loop})
    if rows == LARGE:
        yield Job(
            "rates, 1,000 groups", rows, by_group, {"fourfold, no groups": lambda: rates(truth, predicted)}, 1 / 10
        )


def comparison(rows):
    truth, score, _ = inputs.binary(rows)
    models = {"old": (inputs.noisy(score) > 0).astype(np.int64), "new": (score > 0).astype(np.int64)}

    def ours():
        found = ff.compare(truth, models)
        sensitivity, specificity, *_ = (found.difference("new", "old", name) for name in SHOWN)
        return sensitivity.value, specificity.value

    old, new = (peers(truth, each) for each in models.values())
    yield Job(
        "two models' labels",
        rows,
        ours,
        {name: lambda name=name: np.subtract(new[name](), old[name]()) for name in old},
    )
    if rows == LARGE:
        one = {"fourfold, one model": lambda: rates(truth, models["new"])}
        yield Job("two models' labels", rows, ours, one, 1 / 4, tolerance=None)


def bootstrap(rows):
    if rows != 100_000:
        return
    truth, score, _ = inputs.binary(rows)
    predicted = (score > 0).astype(np.int64)

    def ours():
        result = ff.evaluate(truth, predicted, interval="bootstrap", resamples=1000)
        sensitivity, *_ = (result[name] for name in SHOWN)
        return sensitivity.low, sensitivity.value, sensitivity.high

    theirs = {"rapidstats": lambda: rapidstats.Bootstrap(1000, seed=0).confusion_matrix(truth, predicted).tpr}
    yield Job("rates, 1,000 bootstrap draws", rows, ours, theirs, 8, tolerance=2e-3)


def several_classes(rows):
    for distinct in 10, 1000:
        truth, predicted = inputs.classes(rows, distinct)

        def ours(truth=truth, predicted=predicted):
            result = ff.evaluate(truth, predicted)
            result["f1_macro"]
            return result.matrix

        theirs = {SKLEARN: lambda truth=truth, predicted=predicted: metrics.confusion_matrix(truth, predicted)}
        if rows >= 100 * distinct:
            yield Job(f"{distinct:,} classes", rows, ours, theirs, 30 if (rows, distinct) == (LARGE, 10) else None)
    truth = inputs.codes(rows * 5, 3).reshape(rows, 5) == 0
    predicted = truth ^ (inputs.codes(rows * 5, 8, seed=6).reshape(rows, 5) == 0)
    theirs = {SKLEARN: lambda: metrics.f1_score(truth, predicted, average="macro")}
    yield Job("5 labels", rows, lambda: ff.evaluate(truth, predicted)["f1_macro"].value, theirs)


def rebalancing(rows):
    from sklearn.utils import resample

    truth, _, _ = inputs.binary(rows, prevalence=0.02)

    def theirs():
        rare, common = np.flatnonzero(truth), np.flatnonzero(truth == 0)
        return len(np.concatenate([rare, resample(common, replace=False, n_samples=len(rare), random_state=0)]))

    yield Job("undersampling", rows, lambda: len(ff.rebalance(truth, method="undersample")), {SKLEARN: theirs})


JOBS = plain, text, designs, comparison, bootstrap, several_classes, rebalancing
