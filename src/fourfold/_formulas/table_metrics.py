"""The metrics of the fourfold table. A new one is one more declaration here."""

from functools import cache
from math import inf
from typing import Any

from fourfold._formulas.cells import TABLE_METRICS, TableMetric
from fourfold._formulas.metric import Parameter


def _declare(name: str, title: str, formula: str, **facts: Any) -> TableMetric:
    return TABLE_METRICS.declare(TableMetric(name=name, title=title, formula=formula, **facts))


SENSITIVITY = _declare(
    "sensitivity",
    "Sensitivity (recall)",
    "TP / (TP + FN)",
    aliases=("recall", "tpr", "true_positive_rate", "ppa", "positive_percent_agreement"),
    meaning="Of the cases that are actually positive, the share that the test finds.",
    caution="It is not the chance of being positive after a positive result: that is precision. "
    "Against a comparator that is no gold standard, call it positive percent agreement.",
    shown="first",
)
SPECIFICITY = _declare(
    "specificity",
    "Specificity",
    "TN / (TN + FP)",
    aliases=("tnr", "true_negative_rate", "npa", "negative_percent_agreement"),
    meaning="Of the cases that are actually negative, the share that the test clears.",
    caution="It is not the chance of being negative after a negative result: that is NPV. "
    "Against a comparator that is no gold standard, call it negative percent agreement.",
    shown="first",
)
ACCURACY = _declare(
    "accuracy",
    "Accuracy",
    "(TP + TN) / (TP + FP + FN + TN)",
    aliases=("opa", "overall_percent_agreement"),
    meaning="The share of all cases that the test gets right.",
    caution='With a rare condition, always answering "no" is very accurate and finds nobody.',
    shown="first",
)
PRECISION = _declare(
    "precision",
    "Precision (PPV)",
    "TP / (TP + FP)",
    aliases=("ppv", "positive_predictive_value"),
    meaning="Of the cases that the test calls positive, the share that actually are.",
    caution="It depends on prevalence: where the condition is rarer, the same test is less precise.",
    shown="first",
)
NPV = _declare(
    "npv",
    "NPV",
    "TN / (TN + FN)",
    aliases=("negative_predictive_value",),
    meaning="Negative predictive value: of the cases that the test calls negative, the share that actually are.",
    caution="It depends on prevalence: with a rare condition, even a useless test has a high NPV.",
    shown="first",
)
_declare(
    "fpr",
    "False positive rate (type I error)",
    "FP / (FP + TN)",
    aliases=("false_positive_rate", "type_i_error", "type_1_error"),
    meaning="Of the cases that are actually negative, the share that raise a false alarm. It is 1 − specificity.",
    caution="Divide by the actual negatives, not by all cases or by the positive results.",
    better="lower",
    shown="first",
)
_declare(
    "fnr",
    "False negative rate (type II error)",
    "FN / (FN + TP)",
    aliases=("false_negative_rate", "type_ii_error", "type_2_error", "miss_rate"),
    meaning="Of the cases that are actually positive, the share that the test misses. It is 1 − sensitivity.",
    caution="Divide by the actual positives, not by all cases or by the negative results.",
    better="lower",
    shown="first",
)
F1 = _declare(
    "f1",
    "F1",
    "2 * TP / (2 * TP + FP + FN)",
    aliases=("f1_score", "dice"),
    meaning="The harmonic mean of precision and recall: 2 × precision × recall / (precision + recall).",
    caution="F1 is 1 only when precision and recall are both 1, not whenever they are equal: "
    "if both are 0.5, so is F1. It ignores true negatives.",
    is_rate=False,
    shape="f-score",
    shown="first",
)
_declare(
    "fbeta",
    "F-beta (beta = {})",
    "(1 + beta**2) * TP / ((1 + beta**2) * TP + beta**2 * FN + FP)",
    aliases=("f_beta", "fbeta_score"),
    meaning="Like F1, but recall counts beta times as much as precision.",
    caution="A beta above 1 favours recall; below 1, precision.",
    is_rate=False,
    shape="f-score",
    parameter=Parameter("beta", 2, "between 0.000001 and 1000000", lambda beta: 1e-6 <= beta <= 1e6),
)
_declare(
    "balanced_accuracy",
    "Balanced accuracy",
    "(sensitivity + specificity) / 2",
    meaning="The accuracy that the test would have if both classes were equally common.",
    caution="Guessing gives 50%, whatever the prevalence.",
)
_declare(
    "mcc",
    "Matthews correlation (MCC)",
    "(TP * TN - FP * FN) / sqrt((TP + FP) * (TP + FN) * (TN + FP) * (TN + FN))",
    aliases=("matthews_corrcoef", "phi"),
    meaning="The correlation between the truth and the prediction: 1 is perfect, 0 is chance, −1 is always wrong.",
    caution="It is undefined, not 0, when a row or a column of the table is empty.",
    range=(-1.0, 1.0),
    is_rate=False,
)
_declare(
    "kappa",
    "Cohen's kappa",
    "2 * (TP * TN - FP * FN) / ((TP + FP) * (FP + TN) + (TP + FN) * (FN + TN))",
    aliases=("cohen_kappa", "cohens_kappa"),
    meaning="Agreement beyond chance: (observed agreement − chance agreement) / (1 − chance agreement).",
    caution="It depends on prevalence, so it does not carry over from one population to another.",
    range=(-1.0, 1.0),
    is_rate=False,
)
YOUDEN = _declare(
    "youden",
    "Youden's index",
    "sensitivity + specificity - 1",
    aliases=("youden_index", "youdens_index", "youden_j", "informedness"),
    meaning="How much more often the test says yes to a positive than to a negative: 0 is chance, 1 is perfect.",
    range=(-1.0, 1.0),
    is_rate=False,
)
LR_POSITIVE = _declare(
    "lr_positive",
    "Positive likelihood ratio (LR+)",
    "sensitivity / fpr",
    aliases=("positive_likelihood_ratio",),
    meaning="What a positive result multiplies the odds of being positive by. Above 10 is strong evidence.",
    caution="It multiplies odds, not probabilities.",
    range=(0.0, inf),
    is_rate=False,
    shape="ratio",
)
LR_NEGATIVE = _declare(
    "lr_negative",
    "Negative likelihood ratio (LR−)",
    "fnr / specificity",
    aliases=("negative_likelihood_ratio",),
    meaning="What a negative result multiplies the odds of being positive by. Below 0.1 is strong evidence.",
    caution="It multiplies odds, not probabilities.",
    range=(0.0, inf),
    better="lower",
    is_rate=False,
    shape="ratio",
)
_declare(
    "dor",
    "Diagnostic odds ratio",
    "(TP * TN) / (FP * FN)",
    aliases=("diagnostic_odds_ratio",),
    meaning="The odds of a positive result among positives, over those among negatives. It is LR+ / LR−.",
    caution="Very different tests can share one odds ratio, so read it beside sensitivity and specificity.",
    range=(0.0, inf),
    is_rate=False,
    shape="odds",
)
PREVALENCE = _declare(
    "prevalence",
    "Prevalence",
    "(TP + FN) / (TP + FP + FN + TN)",
    meaning="The share of all cases that are actually positive.",
    caution="In a case-control study or a rebalanced file it was chosen, and says nothing about the population.",
    better=None,
)
NET_BENEFIT = _declare(
    "net_benefit",
    "Net benefit at a risk of {}",
    "(TP - FP * risk / (1 - risk)) / (TP + FP + FN + TN)",
    meaning="True positives per case, less false ones at the exchange rate of someone who would treat at this risk.",
    caution="It helps only where it beats both treating everyone and treating no one, whose net benefit is 0.",
    range=(-inf, 1.0),
    is_rate=False,
    parameter=Parameter("risk", 0.1, "at least 0 and below 1", lambda risk: 0 <= risk < 1),
    shown="on request",
)


@cache
def expected_cost(cost_fp: float, cost_fn: float) -> TableMetric:
    """The metric that a user's costs define."""
    return TableMetric(
        name="expected_cost",
        title="Expected cost per case",
        formula=f"({cost_fp:.15g} * FP + {cost_fn:.15g} * FN) / (TP + FP + FN + TN)",
        meaning="The mean cost of the test's errors, at the costs given for a false positive and a false negative.",
        range=(0.0, max(cost_fp, cost_fn)),
        better="lower",
        is_rate=False,
        shown="first",
    )


# Of the table of the truth against whether a result is valid.
VALID_SHARE = TableMetric(
    name="valid_share",
    title="Valid results",
    formula="(TP + FP) / (TP + FP + FN + TN)",
    meaning="The share of cases in which the test gave a valid result.",
)
