"""How often the default 95% intervals of several classes and labels hold the truth, by simulation.

    python scripts/class_coverage.py [STUDIES] [KIND ...]

Each scenario draws studies from a population of 100,000 rows, whose own metrics are the truth.
"""

import sys

import numpy as np

import fourfold as ff

_POPULATION = 100_000
_OF_LABELS = (
    "accuracy balanced_accuracy mcc kappa kappa_quadratic precision_macro specificity_macro f1_macro f1_weighted"
)
METRICS = {
    "classes": _OF_LABELS,
    "scores": "roc_auc_macro roc_auc_ovo average_precision_macro log_loss brier",
    "labels": "subset_accuracy hamming_loss sensitivity_macro precision_macro f1_macro f1_micro f1_samples",
    "differences": "accuracy balanced_accuracy mcc f1_macro",
    "score-differences": "roc_auc_macro average_precision_macro log_loss brier",
}
# The classes' shares, how far the model sets the actual class apart, the cases, and the design.
SCENARIOS = [
    ((1, 1, 1), 1.5, 10, "plain"),
    ((1, 1, 1), 3.5, 30, "plain"),
    ((80, 15, 5), 1.5, 50, "plain"),
    ((80, 15, 5), 3.5, 200, "plain"),
    ((1,) * 20, 2.5, 100, "plain"),
    ((1,) * 100, 3.0, 1000, "plain"),
    ((3, 2, 1), 2.0, 40, "weights"),
    ((3, 2, 1), 2.0, 60, "clusters"),
    ((70, 20, 10), 2.0, 80, "balanced"),
    ((5, 3, 1, 1), 2.0, 3000, "plain"),
    ((5, 3, 1, 1), 2.0, 3000, "balanced"),
    ((5, 3, 1, 1), 2.0, 3000, "clusters"),
]
_CLUSTER = 5


def population(kind, shares, apart, design, random):
    classes, chances = len(shares), np.divide(shares, sum(shares))
    # Rows of one cluster are all easy or all hard.
    ease = np.repeat(random.normal(size=_POPULATION // _CLUSTER), _CLUSTER)[:, None] * (design == "clusters")
    noise, more = random.normal(size=(2, _POPULATION, classes))
    if kind == "labels":
        truth = random.random((_POPULATION, classes)) < np.maximum(chances, 0.05)
        shared = ease + 0.5 * random.normal(size=(_POPULATION, 1))
        return truth, truth ^ (noise > apart * 0.7 + shared), None
    truth = random.choice(classes, _POPULATION, p=chances)
    signal = (apart + ease) * np.eye(classes)[truth] + np.log(chances) / apart
    if "score" in kind:
        odds = np.exp(apart * (signal + np.array([noise, noise + 0.5 * more])))
        return truth, *(odds / odds.sum(2, keepdims=True))
    return truth, (signal + noise).argmax(1), (signal + noise + 0.5 * more).argmax(1)


def estimates(kind, columns, rows, **options):
    truth, output, other = (None if each is None else each[rows] for each in columns)
    options |= {} if kind == "labels" else {"labels": range(columns[0].max() + 1)}
    names = METRICS[kind].split()
    role = "score" if "score" in kind else "predicted"
    if "differences" in kind:
        found = ff.compare(truth, **{role: {"a": output, "b": other}}, **options)
        return [found.gap("a", "b", found.metric(name)).estimate(found.level) for name in names]
    found = ff.evaluate(truth, **{role: output}, **options)
    return [found[name] for name in names]


def coverage(kind, shares, apart, cases, design, studies):
    random = np.random.default_rng([cases, len(shares), len(design)])
    columns = population(kind, shares, apart, design, random)
    stated = {"prevalence": design} if design == "balanced" else {}
    truths = [each.value for each in estimates(kind, columns, slice(None), interval="none", **stated)]
    held = []
    for _ in range(studies):
        rows, options = random.integers(_POPULATION, size=cases), stated
        if design == "clusters":
            rows = (rows[: cases // _CLUSTER, None] // _CLUSTER * _CLUSTER + np.arange(_CLUSTER)).ravel()
            options = {"cluster": np.arange(cases) // _CLUSTER}
        elif design == "weights":
            options = {"weight": random.lognormal(0, 0.8, cases)}
        found = zip(estimates(kind, columns, rows, **options), truths, strict=True)
        held.append([np.nan if np.isnan(each.low) else each.low <= truth <= each.high for each, truth in found])
    return np.nanmean(held, axis=0)


if __name__ == "__main__":
    for kind in sys.argv[2:] or METRICS:
        print(f"\n{kind}: {METRICS[kind]}")
        for scenario in SCENARIOS:
            if ("score" in kind and len(scenario[0]) > 20) or (kind == "labels" and scenario[-1] == "balanced"):
                continue
            found = coverage(kind, *scenario, int(sys.argv[1]) if sys.argv[1:] else 1000)
            print(f"{len(scenario[0]):2} classes, {scenario[1:]!s:26}", *(f"{each:.3f}" for each in found), flush=True)
