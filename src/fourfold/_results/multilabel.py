"""The result of a model that gives each row any number of labels."""

from typing import Any, Self

from fourfold._core.errors import InputError, option
from fourfold._core.estimate import Estimate
from fourfold._formulas.averages import AVERAGES
from fourfold._formulas.class_metrics import MULTILABEL_METRICS
from fourfold._formulas.measures import ClassMetric
from fourfold._formulas.metric import Metric
from fourfold._results.classes import ClassesResult
from fourfold._results.context import View

NO_PREVALENCE = (
    "cannot be honoured with several labels, since one row counts for several of them. "
    "Restate one label, as in result.classes['cat'].at_prevalence(0.01)."
)


class MultilabelResult(ClassesResult):
    """Each label's yes/no result in `classes`, their averages, and how often whole rows are right."""

    kind = "multilabel"
    noun = "label", "labels"
    registries = MULTILABEL_METRICS, AVERAGES
    primary_names = ("f1_micro", "f1_macro")

    subset_accuracy: Estimate
    hamming_loss: Estimate
    f1_samples: Estimate

    def _has(self, metric: ClassMetric) -> bool:
        return True

    def shown_metrics(self, view: View) -> list[Metric]:
        first = super().shown_metrics(view)
        return [each for each in self.chosen_metrics() if each in first or each.name in ("f1_micro", "f1_samples")]

    def at_prevalence(self, prevalence: Any) -> Self:
        if prevalence is not None:
            raise InputError(f"{option('prevalence')} {NO_PREVALENCE}")
        return self
