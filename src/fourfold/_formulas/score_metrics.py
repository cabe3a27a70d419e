"""The metrics of numeric scores. A new one is one more declaration here."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from math import inf
from typing import Any, Literal, Self

from fourfold._core.scalars import clip
from fourfold._formulas import ladder, probabilities
from fourfold._formulas.linear import Linear, UndefinedError, need_both_classes, placements, precision_changes
from fourfold._formulas.metric import Metric, Parameter, Registry
from fourfold._summaries.ladder import Ladder
from fourfold._summaries.ranking import Ranking
from fourfold._summaries.remote import RemoteRanking


@dataclass(frozen=True, kw_only=True, eq=False)
class ScoreMetric(Metric):
    """It has a formula on the ladder, an influence per row, or both. Without an influence, its interval is drawn."""

    on_ladder: Callable[..., Any] | None = None
    """Takes the ladder, and the parameter if there is one."""
    linearised: Callable[[Ranking, float | None], Linear] | None = None
    depends_on_prevalence: bool = False
    rests_on: Literal["positives", "negatives", "both", "top"] = "both"
    """The cases whose number limits how well it can be known."""
    range_for: Callable[[float], tuple[float, float]] | None = None
    """Its range, where that depends on its parameter."""

    @property
    def needs_probabilities(self) -> bool:
        return self.on_ladder is None

    def of_ladder(self, corners: Ladder, prevalence: float | None) -> Any:
        assert self.on_ladder is not None
        corners = corners.at_prevalence(prevalence if self.depends_on_prevalence else None)
        value = self.on_ladder(corners, *([self.argument] if self.parameter else []))
        return clip(value, *self.range)

    def value(self, ranking: Ranking, prevalence: float | None) -> float:
        """Raises `UndefinedError` where there is none."""
        if self.on_ladder is None or isinstance(ranking, RemoteRanking):
            return self.linear(ranking, prevalence).value
        if self.parameter is _TOP and self.argument > sum(ranking.cases):
            raise UndefinedError(f"there are only {sum(ranking.cases):,} cases")
        if prevalence is not None or not self.depends_on_prevalence:
            need_both_classes(ranking)
        value = float(self.of_ladder(ranking.ladder, prevalence))
        if value != value:
            need_both_classes(ranking)
        return value

    def linear(self, ranking: Ranking, prevalence: float | None) -> Linear:
        linearised, stated = self.linearised, prevalence if self.depends_on_prevalence else None
        assert linearised is not None
        return ranking.cache.fetch((self.name, stated), lambda: linearised(ranking, stated))

    def given(self, argument: float) -> Self:
        given = super().given(argument)
        if self.parameter is _TOP:
            given = replace(
                given, title=self.title.format(f"{100 * argument:g}%" if argument < 1 else f"{argument:,.0f}")
            )
        return replace(given, range=self.range_for(argument)) if self.range_for else given


SCORE_METRICS: Registry[ScoreMetric] = Registry("score")
_FPR = Parameter("fpr", 0.1, "above 0 and at most 1", lambda rate: 0 < rate <= 1)
_TOP = Parameter("top", 100, "a whole number of cases, or a share below 1", lambda k: 0 < k < 1 or 1 <= k == int(k))


def _declare(name: str, title: str, formula: str, **facts: Any) -> ScoreMetric:
    facts.setdefault("is_rate", False)
    return SCORE_METRICS.declare(ScoreMetric(name=name, title=title, formula=formula, **facts))


ROC_AUC = _declare(
    "roc_auc",
    "ROC AUC",
    "(pairs ranked rightly + tied pairs / 2) / (positives × negatives)",
    aliases=("auc", "auroc", "c_statistic", "roc_auc_score"),
    meaning="The chance that a random positive scores higher than a random negative: 0.5 is guessing, 1 is perfect.",
    caution="It measures ranking alone. With a rare condition, a high AUC can go with mostly false alarms.",
    on_ladder=ladder.roc_auc,
    linearised=placements,
    shown="first",
)
AVERAGE_PRECISION = _declare(
    "average_precision",
    "Average precision",
    "sum over thresholds of (gain in recall × precision)",
    aliases=("ap", "average_precision_score"),
    meaning="The mean of the precisions at each positive's score: the area under the precision-recall curve, in steps.",
    caution="Guessing gives the prevalence, not 0.5, so compare it only at one prevalence.",
    on_ladder=ladder.average_precision,
    linearised=precision_changes,
    depends_on_prevalence=True,
    rests_on="positives",
    shown="first",
)
_declare(
    "partial_auc",
    "Partial AUC (FPR up to {})",
    "area under the ROC curve from a false positive rate of 0 to fpr",
    aliases=("pauc",),
    meaning="The area under the part of the ROC curve where false alarms are few. A perfect test reaches fpr.",
    caution="It is the raw area. scikit-learn's max_fpr gives partial_auc_standardised.",
    on_ladder=ladder.partial_auc,
    parameter=_FPR,
    range_for=lambda fpr: (0.0, fpr),
    rests_on="positives",
    shown="on request",
)
_declare(
    "partial_auc_standardised",
    "Standardised partial AUC (FPR up to {})",
    "(1 + (partial AUC − fpr² / 2) / (fpr − fpr² / 2)) / 2",
    aliases=("partial_auc_standardized",),
    meaning="The partial AUC, rescaled so that 0.5 is guessing and 1 is perfect (McClish 1989).",
    on_ladder=ladder.standardised_partial_auc,
    parameter=_FPR,
    range_for=lambda fpr: ((1 - fpr) / (2 - fpr), 1.0),
    rests_on="positives",
    shown="on request",
)
_declare(
    "ks",
    "Kolmogorov-Smirnov statistic",
    "largest |sensitivity − false positive rate| over thresholds",
    aliases=("kolmogorov_smirnov", "ks_statistic"),
    meaning="The widest gap between the two classes' distributions of scores.",
    caution="As the largest of many gaps, it comes out too high in small samples; its interval allows for that.",
    on_ladder=ladder.kolmogorov_smirnov,
    shown="on request",
)
_declare(
    "sensitivity_at_specificity",
    "Sensitivity at specificity {}",
    "highest sensitivity over thresholds whose specificity is at least the given one",
    meaning="The share of positives found while keeping this specificity, at a threshold that exists in the data.",
    on_ladder=ladder.sensitivity_at,
    parameter=Parameter("specificity", 0.9, "above 0 and at most 1", _FPR.accepts),
    rests_on="positives",
    is_rate=True,
    shown="on request",
)
_declare(
    "specificity_at_sensitivity",
    "Specificity at sensitivity {}",
    "highest specificity over thresholds whose sensitivity is at least the given one",
    meaning="The share of negatives cleared while keeping this sensitivity, at a threshold that exists in the data.",
    on_ladder=ladder.specificity_at,
    parameter=Parameter("sensitivity", 0.9, "above 0 and at most 1", _FPR.accepts),
    rests_on="negatives",
    is_rate=True,
    shown="on request",
)
_IN_TOP = {
    "caution": "Give a number of cases, or a share below 1. Cases tied at the edge count in proportion.",
    "parameter": _TOP,
    "depends_on_prevalence": True,
    "shown": "on request",
}
_declare(
    "precision_at",
    "Precision in the top {}",
    "positives in the top / cases in the top",
    meaning="Of the cases with the highest scores, the share that are positive.",
    on_ladder=ladder.precision_at,
    rests_on="top",
    is_rate=True,
    **_IN_TOP,
)
_declare(
    "recall_at",
    "Recall in the top {}",
    "positives in the top / all positives",
    meaning="Of all positives, the share that are among the cases with the highest scores.",
    on_ladder=ladder.recall_at,
    rests_on="positives",
    is_rate=True,
    **_IN_TOP,
)
_declare(
    "lift_at",
    "Lift in the top {}",
    "precision in the top / prevalence",
    meaning="How many times richer in positives the cases with the highest scores are than all cases.",
    on_ladder=ladder.lift_at,
    range=(0.0, inf),
    rests_on="positives",
    **_IN_TOP,
)
_declare(
    "brier",
    "Brier score",
    "mean of (probability − outcome)²",
    aliases=("brier_score", "brier_score_loss"),
    meaning="The mean squared error of the probabilities: 0 is perfect.",
    caution="A rare condition makes it small for any model; the scaled Brier score allows for that.",
    linearised=probabilities.brier,
    depends_on_prevalence=True,
    better="lower",
    shown="first",
)
_declare(
    "brier_scaled",
    "Scaled Brier score",
    "1 − Brier score / (prevalence × (1 − prevalence))",
    aliases=("scaled_brier", "brier_skill"),
    meaning="How much of the error of always predicting the prevalence the model removes: 1 is all, 0 is none.",
    linearised=probabilities.scaled_brier,
    depends_on_prevalence=True,
    range=(-inf, 1.0),
)
_declare(
    "log_loss",
    "Log loss",
    "mean of −ln(probability given to what happened)",
    aliases=("cross_entropy",),
    meaning="The mean surprise at the outcomes: 0 is perfect, and confident mistakes cost most.",
    caution="It is never clipped: one certain mistake makes it infinite.",
    linearised=probabilities.log_loss,
    depends_on_prevalence=True,
    range=(0.0, inf),
    better="lower",
)
_declare(
    "observed_expected",
    "Observed / expected",
    "number of positives / sum of probabilities",
    aliases=("oe_ratio", "observed_expected_ratio"),
    meaning="Ideally 1. Above 1, the probabilities are too low on the whole; below 1, too high.",
    linearised=probabilities.observed_over_expected,
    depends_on_prevalence=True,
    range=(0.0, inf),
    better=None,
)
_declare(
    "calibration_intercept",
    "Calibration intercept",
    "a in logit(chance) = a + logit(probability)",
    meaning="Ideally 0. Above 0, the probabilities are too low on the whole; below 0, too high.",
    caution="The slope is held at 1, so this is not the intercept that is fitted together with the slope.",
    linearised=probabilities.calibration_intercept,
    depends_on_prevalence=True,
    range=(-inf, inf),
    better=None,
    shown="first",
)
_declare(
    "calibration_slope",
    "Calibration slope",
    "b in logit(chance) = a + b × logit(probability)",
    meaning="Ideally 1. Below 1, the probabilities are too extreme; above 1, too timid.",
    linearised=probabilities.calibration_slope,
    depends_on_prevalence=True,
    range=(-inf, inf),
    better=None,
    shown="first",
)
