"""Metrics of one table, and differences between independent tables. Thousands of studies are worked out at once."""

import numpy as np

from fourfold._core.design import Design
from fourfold._core.policy import Policy
from fourfold._formulas.cells import TABLE_METRICS
from fourfold._formulas.table_metrics import expected_cost
from fourfold._inference.mover import independent
from fourfold._inference.tables import TableEstimates
from fourfold._summaries.table import Tables, cell_of

from .measuring import BOOTSTRAP, DEFAULT, RESAMPLES, WALD, Part, Z
from .population import Model, Scenario, scenarios

STATED = 0.01
OWN = {
    "Sensitivity": "sensitivity",
    "Specificity": "specificity",
    "Accuracy": "accuracy",
    "Precision": "precision",
    "NPV": "npv",
    "Prevalence": "prevalence",
    "F1": "f1",
    "F2": "fbeta(2)",
    "Youden, balanced accuracy": "youden",
    "MCC": "mcc",
    "Kappa": "kappa",
    "LR+": "lr_positive",
    "LR−": "lr_negative",
    "Odds ratio": "dor",
    "Net benefit at 0.1": "net_benefit(0.1)",
}
METRICS = {title: TABLE_METRICS[name] for title, name in OWN.items()} | {"Expected cost, 1 : 5": expected_cost(1, 5)}
AT_STATED = {f"{title} at a stated 1%": METRICS[title] for title in ("Precision", "NPV", "Accuracy", "F1", "MCC")}
GAPS = {
    f"Independent difference: {title}": METRICS[title] for title in ("Sensitivity", "Precision", "F1", "MCC", "LR+")
}
_BOOTSTRAPPED_STUDIES = 400


def tables_of(scenario, random, studies):
    if scenario.design == "plain":
        cases = random.multinomial(scenario.cases, scenario.model.cells(scenario.prevalence), studies).T
        return Tables(cases, cases.astype(float))
    sample = scenario.sample(random, studies)
    count, weight, cluster = map(sample.design.get, ("count", "weight", "cluster"))
    design = Design(len(sample.truth), count, weight, cluster=cluster)
    return Tables.of_rows(cell_of(sample.truth, scenario.calls(sample)), design, sample.study, studies)


def delta_variance(function, counts):
    """Of a function of multinomial counts, which run along the first axis."""
    variance = 0
    for cell, count in enumerate(counts):
        step = np.zeros_like(counts)
        step[cell] = 1e-6 * count
        slope = (function(counts + step) - function(counts - step)) / 2e-6
        variance = variance + np.where(count > 0, slope**2 / count, 0)
    return variance


def wald(function, counts):
    value = function(counts)
    reach = np.where(np.isfinite(value), Z * np.sqrt(delta_variance(function, counts)), 0)
    return value - reach, value + reach


def redrawn(counts, random):
    """Bootstrap draws of some of the studies: cells × studies × draws."""
    counts = counts[:, :_BOOTSTRAPPED_STUDIES].T
    total = counts.sum(1, keepdims=True)
    drawn = random.multinomial(total.astype(int), (counts / total)[:, None], (len(counts), RESAMPLES))
    return np.ascontiguousarray(drawn.transpose(2, 0, 1), float)


def percentile(drawn):
    ranked, defined = np.sort(drawn, axis=1), (~np.isnan(drawn)).sum(1)
    rank, studies = np.maximum((defined + 1) // 40 - 1, 0), np.arange(len(drawn))
    return ranked[studies, rank], ranked[studies, defined - 1 - rank]


def has_both_classes(cells):
    return (cells[0] + cells[2] > 0) & (cells[1] + cells[3] > 0)


def simulate(scenario, random, studies, rows, methods, outcomes):
    weaker = Scenario(**vars(scenario) | {"model": scenario.model.weaker()})
    pair = (scenario, weaker) if set(rows) & set(GAPS) else (scenario,)
    tables = [tables_of(each, random, studies) for each in pair]
    drawn = [redrawn(each.cells, random) for each in tables] if BOOTSTRAP in methods else []
    estimates = {stated: [TableEstimates(t, Policy(), stated) for t in tables] for stated in {scenario.stated, STATED}}
    for row in rows:
        metric, stated = (METRICS | AT_STATED | GAPS)[row], STATED if row in AT_STATED else scenario.stated
        if metric.name == "prevalence" and stated:
            continue
        signs = (1, -1) if row in GAPS else (1,)

        def function(cells, metric=metric, stated=stated, signs=signs):
            return sum(sign * metric.at(cells[4 * k : 4 * k + 4], stated) for k, sign in enumerate(signs))

        bounds = [each.bounds(metric) for each in estimates[stated][: len(signs)]]
        bounds = independent(*bounds) if row in GAPS else bounds[0]
        cells = np.concatenate([each.cells for each in tables[: len(signs)]])
        limits = {DEFAULT: bounds.at(estimates[stated][0].level)}
        if WALD in methods:
            limits[WALD] = wald(function, cells)
        if BOOTSTRAP in methods:
            limits[BOOTSTRAP] = percentile(function(np.concatenate(drawn[: len(signs)])))
        truth = function(np.concatenate([each.model.cells(each.prevalence) for each in pair]))
        counted = has_both_classes(cells) & has_both_classes(cells[-4:]) & ~np.isnan(bounds.value)
        for method, (low, high) in limits.items():
            outcomes.add(row, method, truth, low[counted[: len(low)]], high[counted[: len(low)]])


SIZES = [(10, 0.5), (30, 0.5), (30, 0.2), (100, 0.5), (100, 0.1), (300, 0.03), (1000, 0.5), (1000, 0.1), (1000, 0.01)]
PLAIN_SIZES = [(20, 0.5), (50, 0.1), (300, 0.3), (10_000, 0.002), (10_000, 0.1), (100_000, 0.5), (100_000, 0.01)]
MODELS = [Model(*rates) for rates in [(0.6, 0.6), (0.8, 0.9), (0.95, 0.7), (0.7, 0.99), (0.95, 0.95), (0.99, 0.99)]]
TABLES = Part(
    "tables",
    [*METRICS, *AT_STATED, *GAPS],
    [
        *scenarios(SIZES, MODELS),
        *scenarios([(100_000, 0.0002)], MODELS[1::4]),
        *scenarios([(100_000, 0.0002)], MODELS[::2], ["plain"]),
        *scenarios(PLAIN_SIZES, MODELS, ["plain"]),
    ],
    simulate,
    lambda scenario: 4000 if scenario.design == "plain" else min(2000, max(100, 700_000 // scenario.cases)),
)
