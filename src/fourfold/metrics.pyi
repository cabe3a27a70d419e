# Written by scripts/metric_stubs.py from the registries of metrics.
# ruff: noqa
# fmt: off
from collections.abc import Callable
from typing import Any

from fourfold._api.scoring import scorer as scorer

# Metrics that users register.
def __getattr__(name: str) -> Callable[..., float]: ...

def roc_auc(y_true: Any, y_score: Any, sample_weight: Any = None, positive: Any = None, **options: Any) -> float:
    """The chance that a random positive scores higher than a random negative: 0.5 is guessing, 1 is perfect. NaN where
    it is undefined."""

def average_precision(y_true: Any, y_score: Any, sample_weight: Any = None, positive: Any = None, **options: Any) -> float:
    """The mean of the precisions at each positive's score: the area under the precision-recall curve, in steps. NaN
    where it is undefined."""

def partial_auc(y_true: Any, y_score: Any, sample_weight: Any = None, positive: Any = None, *, fpr: float, **options: Any) -> float:
    """The area under the part of the ROC curve where false alarms are few. A perfect test reaches fpr. NaN where it is
    undefined."""

def partial_auc_standardised(y_true: Any, y_score: Any, sample_weight: Any = None, positive: Any = None, *, fpr: float, **options: Any) -> float:
    """The partial AUC, rescaled so that 0.5 is guessing and 1 is perfect (McClish 1989). NaN where it is undefined."""

def ks(y_true: Any, y_score: Any, sample_weight: Any = None, positive: Any = None, **options: Any) -> float:
    """The widest gap between the two classes' distributions of scores. NaN where it is undefined."""

def sensitivity_at_specificity(y_true: Any, y_score: Any, sample_weight: Any = None, positive: Any = None, *, specificity: float, **options: Any) -> float:
    """The share of positives found while keeping this specificity, at a threshold that exists in the data. NaN where it
    is undefined."""

def specificity_at_sensitivity(y_true: Any, y_score: Any, sample_weight: Any = None, positive: Any = None, *, sensitivity: float, **options: Any) -> float:
    """The share of negatives cleared while keeping this sensitivity, at a threshold that exists in the data. NaN where
    it is undefined."""

def precision_at(y_true: Any, y_score: Any, sample_weight: Any = None, positive: Any = None, *, top: float, **options: Any) -> float:
    """Of the cases with the highest scores, the share that are positive. NaN where it is undefined."""

def recall_at(y_true: Any, y_score: Any, sample_weight: Any = None, positive: Any = None, *, top: float, **options: Any) -> float:
    """Of all positives, the share that are among the cases with the highest scores. NaN where it is undefined."""

def lift_at(y_true: Any, y_score: Any, sample_weight: Any = None, positive: Any = None, *, top: float, **options: Any) -> float:
    """How many times richer in positives the cases with the highest scores are than all cases. NaN where it is
    undefined."""

def brier(y_true: Any, y_score: Any, sample_weight: Any = None, positive: Any = None, **options: Any) -> float:
    """The mean squared error of the probabilities: 0 is perfect. NaN where it is undefined."""

def brier_scaled(y_true: Any, y_score: Any, sample_weight: Any = None, positive: Any = None, **options: Any) -> float:
    """How much of the error of always predicting the prevalence the model removes: 1 is all, 0 is none. NaN where it is
    undefined."""

def log_loss(y_true: Any, y_score: Any, sample_weight: Any = None, positive: Any = None, **options: Any) -> float:
    """The mean surprise at the outcomes: 0 is perfect, and confident mistakes cost most. NaN where it is undefined."""

def observed_expected(y_true: Any, y_score: Any, sample_weight: Any = None, positive: Any = None, **options: Any) -> float:
    """Ideally 1. Above 1, the probabilities are too low on the whole; below 1, too high. NaN where it is undefined."""

def calibration_intercept(y_true: Any, y_score: Any, sample_weight: Any = None, positive: Any = None, **options: Any) -> float:
    """Ideally 0. Above 0, the probabilities are too low on the whole; below 0, too high. NaN where it is undefined."""

def calibration_slope(y_true: Any, y_score: Any, sample_weight: Any = None, positive: Any = None, **options: Any) -> float:
    """Ideally 1. Below 1, the probabilities are too extreme; above 1, too timid. NaN where it is undefined."""

def sensitivity(y_true: Any, y_pred: Any, sample_weight: Any = None, positive: Any = None, **options: Any) -> float:
    """Of the cases that are actually positive, the share that the test finds. NaN where it is undefined."""

def specificity(y_true: Any, y_pred: Any, sample_weight: Any = None, positive: Any = None, **options: Any) -> float:
    """Of the cases that are actually negative, the share that the test clears. NaN where it is undefined."""

def accuracy(y_true: Any, y_pred: Any, sample_weight: Any = None, positive: Any = None, **options: Any) -> float:
    """The share of all cases that the test gets right. NaN where it is undefined."""

def precision(y_true: Any, y_pred: Any, sample_weight: Any = None, positive: Any = None, **options: Any) -> float:
    """Of the cases that the test calls positive, the share that actually are. NaN where it is undefined."""

def npv(y_true: Any, y_pred: Any, sample_weight: Any = None, positive: Any = None, **options: Any) -> float:
    """Negative predictive value: of the cases that the test calls negative, the share that actually are. NaN where it
    is undefined."""

def fpr(y_true: Any, y_pred: Any, sample_weight: Any = None, positive: Any = None, **options: Any) -> float:
    """Of the cases that are actually negative, the share that raise a false alarm. It is 1 − specificity. NaN where it
    is undefined."""

def fnr(y_true: Any, y_pred: Any, sample_weight: Any = None, positive: Any = None, **options: Any) -> float:
    """Of the cases that are actually positive, the share that the test misses. It is 1 − sensitivity. NaN where it is
    undefined."""

def f1(y_true: Any, y_pred: Any, sample_weight: Any = None, positive: Any = None, **options: Any) -> float:
    """The harmonic mean of precision and recall: 2 × precision × recall / (precision + recall). NaN where it is
    undefined."""

def fbeta(y_true: Any, y_pred: Any, sample_weight: Any = None, positive: Any = None, *, beta: float, **options: Any) -> float:
    """Like F1, but recall counts beta times as much as precision. NaN where it is undefined."""

def balanced_accuracy(y_true: Any, y_pred: Any, sample_weight: Any = None, positive: Any = None, **options: Any) -> float:
    """The accuracy that the test would have if both classes were equally common. NaN where it is undefined."""

def mcc(y_true: Any, y_pred: Any, sample_weight: Any = None, positive: Any = None, **options: Any) -> float:
    """The correlation between the truth and the prediction: 1 is perfect, 0 is chance, −1 is always wrong. NaN where it
    is undefined."""

def kappa(y_true: Any, y_pred: Any, sample_weight: Any = None, positive: Any = None, **options: Any) -> float:
    """Agreement beyond chance: (observed agreement − chance agreement) / (1 − chance agreement). NaN where it is
    undefined."""

def youden(y_true: Any, y_pred: Any, sample_weight: Any = None, positive: Any = None, **options: Any) -> float:
    """How much more often the test says yes to a positive than to a negative: 0 is chance, 1 is perfect. NaN where it
    is undefined."""

def lr_positive(y_true: Any, y_pred: Any, sample_weight: Any = None, positive: Any = None, **options: Any) -> float:
    """What a positive result multiplies the odds of being positive by. Above 10 is strong evidence. NaN where it is
    undefined."""

def lr_negative(y_true: Any, y_pred: Any, sample_weight: Any = None, positive: Any = None, **options: Any) -> float:
    """What a negative result multiplies the odds of being positive by. Below 0.1 is strong evidence. NaN where it is
    undefined."""

def dor(y_true: Any, y_pred: Any, sample_weight: Any = None, positive: Any = None, **options: Any) -> float:
    """The odds of a positive result among positives, over those among negatives. It is LR+ / LR−. NaN where it is
    undefined."""

def prevalence(y_true: Any, y_pred: Any, sample_weight: Any = None, positive: Any = None, **options: Any) -> float:
    """The share of all cases that are actually positive. NaN where it is undefined."""

def net_benefit(y_true: Any, y_pred: Any, sample_weight: Any = None, positive: Any = None, *, risk: float, **options: Any) -> float:
    """True positives per case, less false ones at the exchange rate of someone who would treat at this risk. NaN where
    it is undefined."""

def sensitivity_macro(y_true: Any, y_pred: Any, sample_weight: Any = None, positive: Any = None, **options: Any) -> float:
    """Each class is judged against the rest, and all count alike. Sensitivity: Of the cases that are actually positive,
    the share that the test finds. NaN where it is undefined."""

def sensitivity_micro(y_true: Any, y_pred: Any, sample_weight: Any = None, positive: Any = None, **options: Any) -> float:
    """The classes' tables are added up, so all cases count alike. Sensitivity: Of the cases that are actually positive,
    the share that the test finds. NaN where it is undefined."""

def sensitivity_weighted(y_true: Any, y_pred: Any, sample_weight: Any = None, positive: Any = None, **options: Any) -> float:
    """Each class is judged against the rest, and counts by its number of actual cases. Sensitivity: Of the cases that
    are actually positive, the share that the test finds. NaN where it is undefined."""

def sensitivity_samples(y_true: Any, y_pred: Any, sample_weight: Any = None, positive: Any = None, **options: Any) -> float:
    """Each row is judged over its own labels. Sensitivity: Of the cases that are actually positive, the share that the
    test finds. NaN where it is undefined."""

def specificity_macro(y_true: Any, y_pred: Any, sample_weight: Any = None, positive: Any = None, **options: Any) -> float:
    """Each class is judged against the rest, and all count alike. Specificity: Of the cases that are actually negative,
    the share that the test clears. NaN where it is undefined."""

def specificity_micro(y_true: Any, y_pred: Any, sample_weight: Any = None, positive: Any = None, **options: Any) -> float:
    """The classes' tables are added up, so all cases count alike. Specificity: Of the cases that are actually negative,
    the share that the test clears. NaN where it is undefined."""

def specificity_weighted(y_true: Any, y_pred: Any, sample_weight: Any = None, positive: Any = None, **options: Any) -> float:
    """Each class is judged against the rest, and counts by its number of actual cases. Specificity: Of the cases that
    are actually negative, the share that the test clears. NaN where it is undefined."""

def specificity_samples(y_true: Any, y_pred: Any, sample_weight: Any = None, positive: Any = None, **options: Any) -> float:
    """Each row is judged over its own labels. Specificity: Of the cases that are actually negative, the share that the
    test clears. NaN where it is undefined."""

def accuracy_macro(y_true: Any, y_pred: Any, sample_weight: Any = None, positive: Any = None, **options: Any) -> float:
    """Each class is judged against the rest, and all count alike. Accuracy: The share of all cases that the test gets
    right. NaN where it is undefined."""

def accuracy_micro(y_true: Any, y_pred: Any, sample_weight: Any = None, positive: Any = None, **options: Any) -> float:
    """The classes' tables are added up, so all cases count alike. Accuracy: The share of all cases that the test gets
    right. NaN where it is undefined."""

def accuracy_weighted(y_true: Any, y_pred: Any, sample_weight: Any = None, positive: Any = None, **options: Any) -> float:
    """Each class is judged against the rest, and counts by its number of actual cases. Accuracy: The share of all cases
    that the test gets right. NaN where it is undefined."""

def accuracy_samples(y_true: Any, y_pred: Any, sample_weight: Any = None, positive: Any = None, **options: Any) -> float:
    """Each row is judged over its own labels. Accuracy: The share of all cases that the test gets right. NaN where it
    is undefined."""

def precision_macro(y_true: Any, y_pred: Any, sample_weight: Any = None, positive: Any = None, **options: Any) -> float:
    """Each class is judged against the rest, and all count alike. Precision: Of the cases that the test calls positive,
    the share that actually are. NaN where it is undefined."""

def precision_micro(y_true: Any, y_pred: Any, sample_weight: Any = None, positive: Any = None, **options: Any) -> float:
    """The classes' tables are added up, so all cases count alike. Precision: Of the cases that the test calls positive,
    the share that actually are. NaN where it is undefined."""

def precision_weighted(y_true: Any, y_pred: Any, sample_weight: Any = None, positive: Any = None, **options: Any) -> float:
    """Each class is judged against the rest, and counts by its number of actual cases. Precision: Of the cases that the
    test calls positive, the share that actually are. NaN where it is undefined."""

def precision_samples(y_true: Any, y_pred: Any, sample_weight: Any = None, positive: Any = None, **options: Any) -> float:
    """Each row is judged over its own labels. Precision: Of the cases that the test calls positive, the share that
    actually are. NaN where it is undefined."""

def npv_macro(y_true: Any, y_pred: Any, sample_weight: Any = None, positive: Any = None, **options: Any) -> float:
    """Each class is judged against the rest, and all count alike. NPV: Negative predictive value: of the cases that the
    test calls negative, the share that actually are. NaN where it is undefined."""

def npv_micro(y_true: Any, y_pred: Any, sample_weight: Any = None, positive: Any = None, **options: Any) -> float:
    """The classes' tables are added up, so all cases count alike. NPV: Negative predictive value: of the cases that the
    test calls negative, the share that actually are. NaN where it is undefined."""

def npv_weighted(y_true: Any, y_pred: Any, sample_weight: Any = None, positive: Any = None, **options: Any) -> float:
    """Each class is judged against the rest, and counts by its number of actual cases. NPV: Negative predictive value:
    of the cases that the test calls negative, the share that actually are. NaN where it is undefined."""

def npv_samples(y_true: Any, y_pred: Any, sample_weight: Any = None, positive: Any = None, **options: Any) -> float:
    """Each row is judged over its own labels. NPV: Negative predictive value: of the cases that the test calls
    negative, the share that actually are. NaN where it is undefined."""

def fpr_macro(y_true: Any, y_pred: Any, sample_weight: Any = None, positive: Any = None, **options: Any) -> float:
    """Each class is judged against the rest, and all count alike. False positive rate: Of the cases that are actually
    negative, the share that raise a false alarm. It is 1 − specificity. NaN where it is undefined."""

def fpr_micro(y_true: Any, y_pred: Any, sample_weight: Any = None, positive: Any = None, **options: Any) -> float:
    """The classes' tables are added up, so all cases count alike. False positive rate: Of the cases that are actually
    negative, the share that raise a false alarm. It is 1 − specificity. NaN where it is undefined."""

def fpr_weighted(y_true: Any, y_pred: Any, sample_weight: Any = None, positive: Any = None, **options: Any) -> float:
    """Each class is judged against the rest, and counts by its number of actual cases. False positive rate: Of the
    cases that are actually negative, the share that raise a false alarm. It is 1 − specificity. NaN where it is
    undefined."""

def fpr_samples(y_true: Any, y_pred: Any, sample_weight: Any = None, positive: Any = None, **options: Any) -> float:
    """Each row is judged over its own labels. False positive rate: Of the cases that are actually negative, the share
    that raise a false alarm. It is 1 − specificity. NaN where it is undefined."""

def fnr_macro(y_true: Any, y_pred: Any, sample_weight: Any = None, positive: Any = None, **options: Any) -> float:
    """Each class is judged against the rest, and all count alike. False negative rate: Of the cases that are actually
    positive, the share that the test misses. It is 1 − sensitivity. NaN where it is undefined."""

def fnr_micro(y_true: Any, y_pred: Any, sample_weight: Any = None, positive: Any = None, **options: Any) -> float:
    """The classes' tables are added up, so all cases count alike. False negative rate: Of the cases that are actually
    positive, the share that the test misses. It is 1 − sensitivity. NaN where it is undefined."""

def fnr_weighted(y_true: Any, y_pred: Any, sample_weight: Any = None, positive: Any = None, **options: Any) -> float:
    """Each class is judged against the rest, and counts by its number of actual cases. False negative rate: Of the
    cases that are actually positive, the share that the test misses. It is 1 − sensitivity. NaN where it is
    undefined."""

def fnr_samples(y_true: Any, y_pred: Any, sample_weight: Any = None, positive: Any = None, **options: Any) -> float:
    """Each row is judged over its own labels. False negative rate: Of the cases that are actually positive, the share
    that the test misses. It is 1 − sensitivity. NaN where it is undefined."""

def f1_macro(y_true: Any, y_pred: Any, sample_weight: Any = None, positive: Any = None, **options: Any) -> float:
    """Each class is judged against the rest, and all count alike. F1: The harmonic mean of precision and recall: 2 ×
    precision × recall / (precision + recall). NaN where it is undefined."""

def f1_micro(y_true: Any, y_pred: Any, sample_weight: Any = None, positive: Any = None, **options: Any) -> float:
    """The classes' tables are added up, so all cases count alike. F1: The harmonic mean of precision and recall: 2 ×
    precision × recall / (precision + recall). NaN where it is undefined."""

def f1_weighted(y_true: Any, y_pred: Any, sample_weight: Any = None, positive: Any = None, **options: Any) -> float:
    """Each class is judged against the rest, and counts by its number of actual cases. F1: The harmonic mean of
    precision and recall: 2 × precision × recall / (precision + recall). NaN where it is undefined."""

def f1_samples(y_true: Any, y_pred: Any, sample_weight: Any = None, positive: Any = None, **options: Any) -> float:
    """Each row is judged over its own labels. F1: The harmonic mean of precision and recall: 2 × precision × recall /
    (precision + recall). NaN where it is undefined."""

def fbeta_macro(y_true: Any, y_pred: Any, sample_weight: Any = None, positive: Any = None, *, beta: float, **options: Any) -> float:
    """Each class is judged against the rest, and all count alike. F-beta (beta = …): Like F1, but recall counts beta
    times as much as precision. NaN where it is undefined."""

def fbeta_micro(y_true: Any, y_pred: Any, sample_weight: Any = None, positive: Any = None, *, beta: float, **options: Any) -> float:
    """The classes' tables are added up, so all cases count alike. F-beta (beta = …): Like F1, but recall counts beta
    times as much as precision. NaN where it is undefined."""

def fbeta_weighted(y_true: Any, y_pred: Any, sample_weight: Any = None, positive: Any = None, *, beta: float, **options: Any) -> float:
    """Each class is judged against the rest, and counts by its number of actual cases. F-beta (beta = …): Like F1, but
    recall counts beta times as much as precision. NaN where it is undefined."""

def fbeta_samples(y_true: Any, y_pred: Any, sample_weight: Any = None, positive: Any = None, *, beta: float, **options: Any) -> float:
    """Each row is judged over its own labels. F-beta (beta = …): Like F1, but recall counts beta times as much as
    precision. NaN where it is undefined."""

def balanced_accuracy_macro(y_true: Any, y_pred: Any, sample_weight: Any = None, positive: Any = None, **options: Any) -> float:
    """Each class is judged against the rest, and all count alike. Balanced accuracy: The accuracy that the test would
    have if both classes were equally common. NaN where it is undefined."""

def balanced_accuracy_micro(y_true: Any, y_pred: Any, sample_weight: Any = None, positive: Any = None, **options: Any) -> float:
    """The classes' tables are added up, so all cases count alike. Balanced accuracy: The accuracy that the test would
    have if both classes were equally common. NaN where it is undefined."""

def balanced_accuracy_weighted(y_true: Any, y_pred: Any, sample_weight: Any = None, positive: Any = None, **options: Any) -> float:
    """Each class is judged against the rest, and counts by its number of actual cases. Balanced accuracy: The accuracy
    that the test would have if both classes were equally common. NaN where it is undefined."""

def balanced_accuracy_samples(y_true: Any, y_pred: Any, sample_weight: Any = None, positive: Any = None, **options: Any) -> float:
    """Each row is judged over its own labels. Balanced accuracy: The accuracy that the test would have if both classes
    were equally common. NaN where it is undefined."""

def mcc_macro(y_true: Any, y_pred: Any, sample_weight: Any = None, positive: Any = None, **options: Any) -> float:
    """Each class is judged against the rest, and all count alike. Matthews correlation: The correlation between the
    truth and the prediction: 1 is perfect, 0 is chance, −1 is always wrong. NaN where it is undefined."""

def mcc_micro(y_true: Any, y_pred: Any, sample_weight: Any = None, positive: Any = None, **options: Any) -> float:
    """The classes' tables are added up, so all cases count alike. Matthews correlation: The correlation between the
    truth and the prediction: 1 is perfect, 0 is chance, −1 is always wrong. NaN where it is undefined."""

def mcc_weighted(y_true: Any, y_pred: Any, sample_weight: Any = None, positive: Any = None, **options: Any) -> float:
    """Each class is judged against the rest, and counts by its number of actual cases. Matthews correlation: The
    correlation between the truth and the prediction: 1 is perfect, 0 is chance, −1 is always wrong. NaN where it is
    undefined."""

def mcc_samples(y_true: Any, y_pred: Any, sample_weight: Any = None, positive: Any = None, **options: Any) -> float:
    """Each row is judged over its own labels. Matthews correlation: The correlation between the truth and the
    prediction: 1 is perfect, 0 is chance, −1 is always wrong. NaN where it is undefined."""

def kappa_macro(y_true: Any, y_pred: Any, sample_weight: Any = None, positive: Any = None, **options: Any) -> float:
    """Each class is judged against the rest, and all count alike. Cohen's kappa: Agreement beyond chance: (observed
    agreement − chance agreement) / (1 − chance agreement). NaN where it is undefined."""

def kappa_micro(y_true: Any, y_pred: Any, sample_weight: Any = None, positive: Any = None, **options: Any) -> float:
    """The classes' tables are added up, so all cases count alike. Cohen's kappa: Agreement beyond chance: (observed
    agreement − chance agreement) / (1 − chance agreement). NaN where it is undefined."""

def kappa_weighted(y_true: Any, y_pred: Any, sample_weight: Any = None, positive: Any = None, **options: Any) -> float:
    """Each class is judged against the rest, and counts by its number of actual cases. Cohen's kappa: Agreement beyond
    chance: (observed agreement − chance agreement) / (1 − chance agreement). NaN where it is undefined."""

def kappa_samples(y_true: Any, y_pred: Any, sample_weight: Any = None, positive: Any = None, **options: Any) -> float:
    """Each row is judged over its own labels. Cohen's kappa: Agreement beyond chance: (observed agreement − chance
    agreement) / (1 − chance agreement). NaN where it is undefined."""

def youden_macro(y_true: Any, y_pred: Any, sample_weight: Any = None, positive: Any = None, **options: Any) -> float:
    """Each class is judged against the rest, and all count alike. Youden's index: How much more often the test says yes
    to a positive than to a negative: 0 is chance, 1 is perfect. NaN where it is undefined."""

def youden_micro(y_true: Any, y_pred: Any, sample_weight: Any = None, positive: Any = None, **options: Any) -> float:
    """The classes' tables are added up, so all cases count alike. Youden's index: How much more often the test says yes
    to a positive than to a negative: 0 is chance, 1 is perfect. NaN where it is undefined."""

def youden_weighted(y_true: Any, y_pred: Any, sample_weight: Any = None, positive: Any = None, **options: Any) -> float:
    """Each class is judged against the rest, and counts by its number of actual cases. Youden's index: How much more
    often the test says yes to a positive than to a negative: 0 is chance, 1 is perfect. NaN where it is undefined."""

def youden_samples(y_true: Any, y_pred: Any, sample_weight: Any = None, positive: Any = None, **options: Any) -> float:
    """Each row is judged over its own labels. Youden's index: How much more often the test says yes to a positive than
    to a negative: 0 is chance, 1 is perfect. NaN where it is undefined."""

def lr_positive_macro(y_true: Any, y_pred: Any, sample_weight: Any = None, positive: Any = None, **options: Any) -> float:
    """Each class is judged against the rest, and all count alike. Positive likelihood ratio: What a positive result
    multiplies the odds of being positive by. Above 10 is strong evidence. NaN where it is undefined."""

def lr_positive_micro(y_true: Any, y_pred: Any, sample_weight: Any = None, positive: Any = None, **options: Any) -> float:
    """The classes' tables are added up, so all cases count alike. Positive likelihood ratio: What a positive result
    multiplies the odds of being positive by. Above 10 is strong evidence. NaN where it is undefined."""

def lr_positive_weighted(y_true: Any, y_pred: Any, sample_weight: Any = None, positive: Any = None, **options: Any) -> float:
    """Each class is judged against the rest, and counts by its number of actual cases. Positive likelihood ratio: What
    a positive result multiplies the odds of being positive by. Above 10 is strong evidence. NaN where it is
    undefined."""

def lr_positive_samples(y_true: Any, y_pred: Any, sample_weight: Any = None, positive: Any = None, **options: Any) -> float:
    """Each row is judged over its own labels. Positive likelihood ratio: What a positive result multiplies the odds of
    being positive by. Above 10 is strong evidence. NaN where it is undefined."""

def lr_negative_macro(y_true: Any, y_pred: Any, sample_weight: Any = None, positive: Any = None, **options: Any) -> float:
    """Each class is judged against the rest, and all count alike. Negative likelihood ratio: What a negative result
    multiplies the odds of being positive by. Below 0.1 is strong evidence. NaN where it is undefined."""

def lr_negative_micro(y_true: Any, y_pred: Any, sample_weight: Any = None, positive: Any = None, **options: Any) -> float:
    """The classes' tables are added up, so all cases count alike. Negative likelihood ratio: What a negative result
    multiplies the odds of being positive by. Below 0.1 is strong evidence. NaN where it is undefined."""

def lr_negative_weighted(y_true: Any, y_pred: Any, sample_weight: Any = None, positive: Any = None, **options: Any) -> float:
    """Each class is judged against the rest, and counts by its number of actual cases. Negative likelihood ratio: What
    a negative result multiplies the odds of being positive by. Below 0.1 is strong evidence. NaN where it is
    undefined."""

def lr_negative_samples(y_true: Any, y_pred: Any, sample_weight: Any = None, positive: Any = None, **options: Any) -> float:
    """Each row is judged over its own labels. Negative likelihood ratio: What a negative result multiplies the odds of
    being positive by. Below 0.1 is strong evidence. NaN where it is undefined."""

def dor_macro(y_true: Any, y_pred: Any, sample_weight: Any = None, positive: Any = None, **options: Any) -> float:
    """Each class is judged against the rest, and all count alike. Diagnostic odds ratio: The odds of a positive result
    among positives, over those among negatives. It is LR+ / LR−. NaN where it is undefined."""

def dor_micro(y_true: Any, y_pred: Any, sample_weight: Any = None, positive: Any = None, **options: Any) -> float:
    """The classes' tables are added up, so all cases count alike. Diagnostic odds ratio: The odds of a positive result
    among positives, over those among negatives. It is LR+ / LR−. NaN where it is undefined."""

def dor_weighted(y_true: Any, y_pred: Any, sample_weight: Any = None, positive: Any = None, **options: Any) -> float:
    """Each class is judged against the rest, and counts by its number of actual cases. Diagnostic odds ratio: The odds
    of a positive result among positives, over those among negatives. It is LR+ / LR−. NaN where it is undefined."""

def dor_samples(y_true: Any, y_pred: Any, sample_weight: Any = None, positive: Any = None, **options: Any) -> float:
    """Each row is judged over its own labels. Diagnostic odds ratio: The odds of a positive result among positives,
    over those among negatives. It is LR+ / LR−. NaN where it is undefined."""

def prevalence_macro(y_true: Any, y_pred: Any, sample_weight: Any = None, positive: Any = None, **options: Any) -> float:
    """Each class is judged against the rest, and all count alike. Prevalence: The share of all cases that are actually
    positive. NaN where it is undefined."""

def prevalence_micro(y_true: Any, y_pred: Any, sample_weight: Any = None, positive: Any = None, **options: Any) -> float:
    """The classes' tables are added up, so all cases count alike. Prevalence: The share of all cases that are actually
    positive. NaN where it is undefined."""

def prevalence_weighted(y_true: Any, y_pred: Any, sample_weight: Any = None, positive: Any = None, **options: Any) -> float:
    """Each class is judged against the rest, and counts by its number of actual cases. Prevalence: The share of all
    cases that are actually positive. NaN where it is undefined."""

def prevalence_samples(y_true: Any, y_pred: Any, sample_weight: Any = None, positive: Any = None, **options: Any) -> float:
    """Each row is judged over its own labels. Prevalence: The share of all cases that are actually positive. NaN where
    it is undefined."""

def net_benefit_macro(y_true: Any, y_pred: Any, sample_weight: Any = None, positive: Any = None, *, risk: float, **options: Any) -> float:
    """Each class is judged against the rest, and all count alike. Net benefit at a risk of …: True positives per case,
    less false ones at the exchange rate of someone who would treat at this risk. NaN where it is undefined."""

def net_benefit_micro(y_true: Any, y_pred: Any, sample_weight: Any = None, positive: Any = None, *, risk: float, **options: Any) -> float:
    """The classes' tables are added up, so all cases count alike. Net benefit at a risk of …: True positives per case,
    less false ones at the exchange rate of someone who would treat at this risk. NaN where it is undefined."""

def net_benefit_weighted(y_true: Any, y_pred: Any, sample_weight: Any = None, positive: Any = None, *, risk: float, **options: Any) -> float:
    """Each class is judged against the rest, and counts by its number of actual cases. Net benefit at a risk of …: True
    positives per case, less false ones at the exchange rate of someone who would treat at this risk. NaN where it is
    undefined."""

def net_benefit_samples(y_true: Any, y_pred: Any, sample_weight: Any = None, positive: Any = None, *, risk: float, **options: Any) -> float:
    """Each row is judged over its own labels. Net benefit at a risk of …: True positives per case, less false ones at
    the exchange rate of someone who would treat at this risk. NaN where it is undefined."""

def kappa_linear(y_true: Any, y_pred: Any, sample_weight: Any = None, positive: Any = None, **options: Any) -> float:
    """Agreement beyond chance on ordered grades, where an error costs the distance between them. NaN where it is
    undefined."""

def kappa_quadratic(y_true: Any, y_pred: Any, sample_weight: Any = None, positive: Any = None, **options: Any) -> float:
    """Agreement beyond chance on ordered grades, where an error costs the squared distance between them. NaN where it
    is undefined."""

def subset_accuracy(y_true: Any, y_pred: Any, sample_weight: Any = None, positive: Any = None, **options: Any) -> float:
    """The share of rows whose predicted labels are exactly their actual ones. NaN where it is undefined."""

def hamming_loss(y_true: Any, y_pred: Any, sample_weight: Any = None, positive: Any = None, **options: Any) -> float:
    """Of all decisions, one for each row and label, the share that are wrong. NaN where it is undefined."""

def roc_auc_macro(y_true: Any, y_score: Any, sample_weight: Any = None, positive: Any = None, **options: Any) -> float:
    """Each class is ranked against the rest by its own score, and all count alike. The chance that a random positive
    scores higher than a random negative: 0.5 is guessing, 1 is perfect. NaN where it is undefined."""

def roc_auc_weighted(y_true: Any, y_score: Any, sample_weight: Any = None, positive: Any = None, **options: Any) -> float:
    """Each class is ranked against the rest by its own score, and counts by its number of actual cases. The chance that
    a random positive scores higher than a random negative: 0.5 is guessing, 1 is perfect. NaN where it is undefined."""

def average_precision_macro(y_true: Any, y_score: Any, sample_weight: Any = None, positive: Any = None, **options: Any) -> float:
    """Each class is ranked against the rest by its own score, and all count alike. The mean of the precisions at each
    positive's score: the area under the precision-recall curve, in steps. NaN where it is undefined."""

def average_precision_weighted(y_true: Any, y_score: Any, sample_weight: Any = None, positive: Any = None, **options: Any) -> float:
    """Each class is ranked against the rest by its own score, and counts by its number of actual cases. The mean of the
    precisions at each positive's score: the area under the precision-recall curve, in steps. NaN where it is
    undefined."""

def roc_auc_ovo(y_true: Any, y_score: Any, sample_weight: Any = None, positive: Any = None, **options: Any) -> float:
    """How well the scores tell any two classes apart. It does not depend on how common the classes are. NaN where it is
    undefined."""

def top_k_accuracy(y_true: Any, y_score: Any, sample_weight: Any = None, positive: Any = None, *, k: float, **options: Any) -> float:
    """The share of cases whose actual class is among the model's first k guesses. NaN where it is undefined."""

auc = roc_auc
auroc = roc_auc
c_statistic = roc_auc
roc_auc_score = roc_auc
ap = average_precision
average_precision_score = average_precision
pauc = partial_auc
partial_auc_standardized = partial_auc_standardised
kolmogorov_smirnov = ks
ks_statistic = ks
brier_score = brier
brier_score_loss = brier
scaled_brier = brier_scaled
brier_skill = brier_scaled
cross_entropy = log_loss
oe_ratio = observed_expected
observed_expected_ratio = observed_expected
recall = sensitivity
tpr = sensitivity
true_positive_rate = sensitivity
ppa = sensitivity
positive_percent_agreement = sensitivity
tnr = specificity
true_negative_rate = specificity
npa = specificity
negative_percent_agreement = specificity
opa = accuracy
overall_percent_agreement = accuracy
ppv = precision
positive_predictive_value = precision
negative_predictive_value = npv
false_positive_rate = fpr
type_i_error = fpr
type_1_error = fpr
false_negative_rate = fnr
type_ii_error = fnr
type_2_error = fnr
miss_rate = fnr
f1_score = f1
dice = f1
f_beta = fbeta
fbeta_score = fbeta
matthews_corrcoef = mcc
phi = mcc
cohen_kappa = kappa
cohens_kappa = kappa
youden_index = youden
youdens_index = youden
youden_j = youden
informedness = youden
positive_likelihood_ratio = lr_positive
negative_likelihood_ratio = lr_negative
diagnostic_odds_ratio = dor
recall_macro = sensitivity_macro
tpr_macro = sensitivity_macro
true_positive_rate_macro = sensitivity_macro
ppa_macro = sensitivity_macro
positive_percent_agreement_macro = sensitivity_macro
recall_micro = sensitivity_micro
tpr_micro = sensitivity_micro
true_positive_rate_micro = sensitivity_micro
ppa_micro = sensitivity_micro
positive_percent_agreement_micro = sensitivity_micro
recall_weighted = sensitivity_weighted
tpr_weighted = sensitivity_weighted
true_positive_rate_weighted = sensitivity_weighted
ppa_weighted = sensitivity_weighted
positive_percent_agreement_weighted = sensitivity_weighted
recall_samples = sensitivity_samples
tpr_samples = sensitivity_samples
true_positive_rate_samples = sensitivity_samples
ppa_samples = sensitivity_samples
positive_percent_agreement_samples = sensitivity_samples
tnr_macro = specificity_macro
true_negative_rate_macro = specificity_macro
npa_macro = specificity_macro
negative_percent_agreement_macro = specificity_macro
tnr_micro = specificity_micro
true_negative_rate_micro = specificity_micro
npa_micro = specificity_micro
negative_percent_agreement_micro = specificity_micro
tnr_weighted = specificity_weighted
true_negative_rate_weighted = specificity_weighted
npa_weighted = specificity_weighted
negative_percent_agreement_weighted = specificity_weighted
tnr_samples = specificity_samples
true_negative_rate_samples = specificity_samples
npa_samples = specificity_samples
negative_percent_agreement_samples = specificity_samples
opa_macro = accuracy_macro
overall_percent_agreement_macro = accuracy_macro
opa_micro = accuracy_micro
overall_percent_agreement_micro = accuracy_micro
opa_weighted = accuracy_weighted
overall_percent_agreement_weighted = accuracy_weighted
opa_samples = accuracy_samples
overall_percent_agreement_samples = accuracy_samples
ppv_macro = precision_macro
positive_predictive_value_macro = precision_macro
ppv_micro = precision_micro
positive_predictive_value_micro = precision_micro
ppv_weighted = precision_weighted
positive_predictive_value_weighted = precision_weighted
ppv_samples = precision_samples
positive_predictive_value_samples = precision_samples
negative_predictive_value_macro = npv_macro
negative_predictive_value_micro = npv_micro
negative_predictive_value_weighted = npv_weighted
negative_predictive_value_samples = npv_samples
false_positive_rate_macro = fpr_macro
type_i_error_macro = fpr_macro
type_1_error_macro = fpr_macro
false_positive_rate_micro = fpr_micro
type_i_error_micro = fpr_micro
type_1_error_micro = fpr_micro
false_positive_rate_weighted = fpr_weighted
type_i_error_weighted = fpr_weighted
type_1_error_weighted = fpr_weighted
false_positive_rate_samples = fpr_samples
type_i_error_samples = fpr_samples
type_1_error_samples = fpr_samples
false_negative_rate_macro = fnr_macro
type_ii_error_macro = fnr_macro
type_2_error_macro = fnr_macro
miss_rate_macro = fnr_macro
false_negative_rate_micro = fnr_micro
type_ii_error_micro = fnr_micro
type_2_error_micro = fnr_micro
miss_rate_micro = fnr_micro
false_negative_rate_weighted = fnr_weighted
type_ii_error_weighted = fnr_weighted
type_2_error_weighted = fnr_weighted
miss_rate_weighted = fnr_weighted
false_negative_rate_samples = fnr_samples
type_ii_error_samples = fnr_samples
type_2_error_samples = fnr_samples
miss_rate_samples = fnr_samples
f1_score_macro = f1_macro
dice_macro = f1_macro
f1_score_micro = f1_micro
dice_micro = f1_micro
f1_score_weighted = f1_weighted
dice_weighted = f1_weighted
f1_score_samples = f1_samples
dice_samples = f1_samples
f_beta_macro = fbeta_macro
fbeta_score_macro = fbeta_macro
f_beta_micro = fbeta_micro
fbeta_score_micro = fbeta_micro
f_beta_weighted = fbeta_weighted
fbeta_score_weighted = fbeta_weighted
f_beta_samples = fbeta_samples
fbeta_score_samples = fbeta_samples
matthews_corrcoef_macro = mcc_macro
phi_macro = mcc_macro
matthews_corrcoef_micro = mcc_micro
phi_micro = mcc_micro
matthews_corrcoef_weighted = mcc_weighted
phi_weighted = mcc_weighted
matthews_corrcoef_samples = mcc_samples
phi_samples = mcc_samples
cohen_kappa_macro = kappa_macro
cohens_kappa_macro = kappa_macro
cohen_kappa_micro = kappa_micro
cohens_kappa_micro = kappa_micro
cohen_kappa_weighted = kappa_weighted
cohens_kappa_weighted = kappa_weighted
cohen_kappa_samples = kappa_samples
cohens_kappa_samples = kappa_samples
youden_index_macro = youden_macro
youdens_index_macro = youden_macro
youden_j_macro = youden_macro
informedness_macro = youden_macro
youden_index_micro = youden_micro
youdens_index_micro = youden_micro
youden_j_micro = youden_micro
informedness_micro = youden_micro
youden_index_weighted = youden_weighted
youdens_index_weighted = youden_weighted
youden_j_weighted = youden_weighted
informedness_weighted = youden_weighted
youden_index_samples = youden_samples
youdens_index_samples = youden_samples
youden_j_samples = youden_samples
informedness_samples = youden_samples
positive_likelihood_ratio_macro = lr_positive_macro
positive_likelihood_ratio_micro = lr_positive_micro
positive_likelihood_ratio_weighted = lr_positive_weighted
positive_likelihood_ratio_samples = lr_positive_samples
negative_likelihood_ratio_macro = lr_negative_macro
negative_likelihood_ratio_micro = lr_negative_micro
negative_likelihood_ratio_weighted = lr_negative_weighted
negative_likelihood_ratio_samples = lr_negative_samples
diagnostic_odds_ratio_macro = dor_macro
diagnostic_odds_ratio_micro = dor_micro
diagnostic_odds_ratio_weighted = dor_weighted
diagnostic_odds_ratio_samples = dor_samples
linear_kappa = kappa_linear
quadratic_kappa = kappa_quadratic
qwk = kappa_quadratic
exact_match = subset_accuracy
auc_macro = roc_auc_macro
roc_auc_ovr = roc_auc_macro
auc_weighted = roc_auc_weighted
roc_auc_ovr_weighted = roc_auc_weighted
ap_macro = average_precision_macro
ap_weighted = average_precision_weighted
auc_ovo = roc_auc_ovo
top_k = top_k_accuracy
top_k_accuracy_score = top_k_accuracy
