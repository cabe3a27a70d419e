"""What a result means, in plain words."""

import math
from collections.abc import Iterator

from fourfold._analyses.verdicts import in_a_sentence
from fourfold._core import wording
from fourfold._core.document import Highlight, Summary
from fourfold._core.estimate import Estimate
from fourfold._formulas.metric import Metric
from fourfold._results.base import Result
from fourfold._results.binary import BinaryResult
from fourfold._results.comparison import Comparison
from fourfold._results.context import View
from fourfold._results.documents.comparison import verdict_texts
from fourfold._results.documents.cuts import condition
from fourfold._results.documents.parts import interval_heading, interval_text
from fourfold._results.multiclass import MulticlassResult
from fourfold._results.report import subjects
from fourfold._results.score import ScoreResult

_HIGHLIGHTS = 4
_LEADING = (
    *("roc_auc", "roc_auc_macro", "sensitivity", "specificity", "precision", "npv", "accuracy", "subset_accuracy"),
    *("balanced_accuracy", "f1_macro", "f1_micro", "hamming_loss", "average_precision", "brier", "calibration_slope"),
)


def opening(result: Result, view: View) -> Summary:
    """It speaks only of metrics that were asked for and have a value."""
    if isinstance(result, Comparison):
        texts, highlights = verdict_texts(result, view), _models(result)
    else:
        known = {name: each for name, each in _shown(result, view).items() if not math.isnan(each.value)}
        texts = [*_of_score(result, known), *_of_test(result, known), *_of_classes(result, known)]
        order = sorted(known, key=lambda name: _LEADING.index(name) if name in _LEADING else len(_LEADING))
        metrics = map(result.metric, order[:_HIGHLIGHTS])
        highlights = [_highlight(result, metric.title, metric, known[metric.name]) for metric in metrics]
        texts.append(_of_groups(result))
    verdicts = {"pass": "is met", "fail": "is not met", "inconclusive": "is neither shown to be met nor to fail"}
    texts.append(" ".join(f"The requirement {check.rule} {verdicts[check.verdict]}." for check in result.checks))
    return Summary(tuple(filter(None, texts)), tuple(highlights))


def _shown(result: Result, view: View) -> dict[str, Estimate]:
    return {metric.name: result.estimate(metric) for metric in result.shown_metrics(view)}


def _highlight(result: Result, label: str, metric: Metric, estimate: Estimate) -> Highlight:
    span = interval_text(metric, estimate)
    return Highlight(label, metric.written(estimate.value), span, span and interval_heading(result))


def _models(result: Comparison) -> list[Highlight]:
    metrics = result.primary_metrics()[: 2 if len(result.models) == 2 else 1]
    return [
        _highlight(result, f"{subjects.short(name)}: {in_a_sentence(metric)}", metric, model.estimate(metric))
        for metric in metrics
        for name, model in result.models.items()
        if len(result.models) <= subjects.MOST_MODELS
    ]


def _of_score(result: Result, known: dict[str, Estimate]) -> Iterator[str]:
    if not isinstance(result, ScoreResult):
        return
    sentences = []
    if not subjects.has_both_classes(result):
        sentences.append("All the cases are of one class, so these data cannot show how well the score parts the two.")
    if auc := known.get("roc_auc"):
        side = "lower" if result.ranking.lower else "higher"
        sentences.append(
            f"Take one positive and one negative case at random: the positive has the {side} score "
            f"{wording.percent(auc.value)} of the time, counting a tie as half. Guessing gives 50%."
        )
        if auc.low <= 0.5 <= auc.high:
            sentences.append("These data cannot tell this score from guessing.")
    if result.threshold is None:
        sentences.append("No threshold was given, so there is no yes/no result.")
    yield " ".join(sentences)


def _of_test(result: Result, known: dict[str, Estimate]) -> Iterator[str]:
    test = subjects.cut_of(result)
    if test is None:
        return
    subject = f"Calling a case positive when {condition(result)}" if isinstance(result, ScoreResult) else "The test"
    deeds = {"sensitivity": "finds {} of the positive cases", "specificity": "clears {} of the negative cases"}
    if clauses := _clauses(deeds, known):
        yield f"{subject} {wording.joined(clauses)}.{_caveats(test)}"
    if test is result and not subjects.has_both_classes(test):
        yield "All the cases are of one class, so these data show only half of what the test does."
        return
    trust = {
        "precision": "a positive result is right {} of the time",
        "npv": "a negative result is right {} of the time",
    }
    if subjects.has_both_classes(test) and (clauses := _clauses(trust, known)):
        share = wording.percent(subjects.prevalence_of(test))
        where = (
            f"the stated prevalence of {share}"
            if test.context.prevalence is not None
            else f"this sample's prevalence of {share}"
        )
        yield f"At {where}, {', and '.join(clauses)}."
        if test.context.prevalence is not None and (frequencies := test.frequencies):
            yield str(frequencies)


def _caveats(test: BinaryResult) -> str:
    unclear = test.indeterminate
    text = " These rates allow for the threshold having been chosen on the same cases." * bool(test.summary.optimism)
    if unclear is not None and unclear.positive + unclear.negative:
        text += (
            f" That is among the {wording.percent(unclear.valid_share.value)} of results that were not indeterminate."
        )
    return text


def _of_classes(result: Result, known: dict[str, Estimate]) -> Iterator[str]:
    if isinstance(result, MulticlassResult):
        deeds = {
            "accuracy": "The model names the right class for {} of cases.",
            "balanced_accuracy": "If every class were equally common, it would be right {} of the time.",
        }
        stated = " That is with the classes at their stated shares." * (result.context.prevalence is not None)
        deeds["accuracy"] += stated
        yield " ".join(_clauses(deeds, known))
        for actual, predicted, _, share in result.confusions(1):
            yield f"Its commonest error: {wording.percent(share)} of “{actual}” cases are called “{predicted}”."
    if result.kind == "multilabel":
        deeds = {
            "subset_accuracy": "The model gets every label right for {} of cases.",
            "hamming_loss": "Of all its single yes/no answers, {} are wrong.",
        }
        yield " ".join(_clauses(deeds, known))


def _of_groups(result: Result) -> str:
    grouping, metrics = result.grouping, result.primary_metrics()
    found = [] if grouping is None else grouping.differences(metrics)
    tested = [each for each in found if each.p_adjusted is not None and not math.isnan(each.p_adjusted)]
    if not tested:
        return ""
    clear = [each for each in tested if (each.p_adjusted or 0) < result.level.alpha]
    count, rest = wording.plural(len(result.groups), "group"), result.context.reference or "the rest"
    what = [in_a_sentence(metric) for metric in metrics if any(each.metric == metric.name for each in clear or tested)]
    either = wording.joined(what, "or")
    if not clear:
        return f"None of the {count} is shown to differ from {rest} in {either}. That does not show them to be alike."
    names = list(dict.fromkeys(each.a for each in clear))
    if len(result.groups) == 2:
        return f"The two groups differ in {wording.joined(what)}."
    who = wording.joined(names) if len(names) <= 4 else f"{len(names):,}"
    return f"Of the {count}, {who} {'differs' if len(names) == 1 else 'differ'} from {rest} in {either}."


def _clauses(patterns: dict[str, str], known: dict[str, Estimate]) -> list[str]:
    return [pattern.format(wording.percent(known[name].value)) for name, pattern in patterns.items() if name in known]
