"""A methods paragraph for a paper, written from what was computed."""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from importlib.metadata import version

from fourfold._analyses.verdicts import in_a_sentence
from fourfold._core import wording
from fourfold._core.document import Block, Heading, Paragraph, References
from fourfold._core.estimate import Estimate
from fourfold._formulas.metric import Metric
from fourfold._results.base import Result
from fourfold._results.classes import ClassesResult
from fourfold._results.comparison import Comparison
from fourfold._results.documents import cuts
from fourfold._results.multiclass import MulticlassResult
from fourfold._results.quoted import QuotedResult
from fourfold._results.report import subjects
from fourfold._results.report.literature import METHODS, WORKS
from fourfold._results.score import ScoreResult
from fourfold._summaries.table import TP

_MOST_NAMED = 9
_OF_EACH_CLASS = ("sensitivity", "precision", "f1", "roc_auc")


class _Citations(dict[str, str]):
    """Numbers each work when it is first cited."""

    def __missing__(self, work: str) -> str:
        return self.setdefault(work, f"[{len(self) + 1}]")


def methods(result: Result, metrics: Sequence[Metric], figures: Sequence[str]) -> list[Block]:
    """For a report that shows these metrics, and the figures with these titles."""
    cite = _Citations()
    design = [*_data(result), *_design(result, cite), *_thresholds(result)]
    analysis = [
        *_intervals(result, metrics, cite),
        *_curves(result, metrics, figures, cite),
        *_differences(result, metrics, cite),
    ]
    if any("bootstrap" in sentence for sentence in (*design, *analysis)):
        policy, unit = result.context.policy, "whole clusters" if "cluster" in result.context.columns else "cases"
        # A correction for optimism stops drawing once it is known well.
        about = "" if any("bootstrap" in sentence for sentence in analysis) else "up to "
        analysis.append(f"The bootstrap drew {about}{policy.resamples:,} resamples of {unit}, with seed {policy.seed}.")
    if result.checks:
        analysis.append("A requirement counted as met only if the whole interval satisfied it.")
    analysis.append(f"The analysis used fourfold {version('fourfold')}.")
    spelled_out = " ".join(analysis).replace("MOVER", "MOVER (the method of variance estimates recovery)", 1)
    blocks: list[Block] = [Heading("Methods"), Paragraph(" ".join(design)), Paragraph(spelled_out)]
    if cite:
        blocks += [Heading("References"), References(tuple(WORKS[work] for work in cite))]
    return blocks


def _data(result: Result) -> Iterator[str]:
    if isinstance(result, QuotedResult):
        yield "Performance was worked out from a quoted sensitivity and specificity, without the cases behind them."
        return
    truth = result.context.columns.get("truth", "truth")
    standard = "the reference standard" + f" ({truth})" * (truth != "truth")
    cases = wording.plural(result.cases, "case")
    if not isinstance(result, Comparison):
        outputs = "Scores" if isinstance(result, ScoreResult) else "Predictions"
        yield f"{outputs} were compared with {standard} in {cases}."
    else:
        how = f"the same {cases}" if result.pairing.paired else "separate sets of cases, taken as independent"
        yield f"Each of {len(result.models):,} models was compared with {standard} in {how}."
    first = next(iter(subjects.models_of(result).values()))
    if isinstance(first, MulticlassResult) and first.has_scores:
        yield "The predicted class was the one with the top score."
    if dropped := result.rows.dropped:
        read = result.rows.used + dropped
        yield f"Of {read:,} rows, {dropped:,} had a missing value and {'was' if dropped == 1 else 'were'} left out."
    if any(getattr(model, "indeterminate", None) for model in subjects.models_of(result).values()):
        yield (
            "Indeterminate results were left out of the rates; counting them all as wrong gave the worst case, "
            "and all as right the best."
        )


def _design(result: Result, cite: _Citations) -> Iterator[str]:
    context = result.context
    if "weight" in context.columns:
        yield f"Cases were weighted, and intervals allow for the smaller effective sample size {cite['kish']}."
    if context.rebalanced:
        yield "The data had been rebalanced; copies of one case were treated as one cluster."
    if "cluster" in context.columns:
        name = context.columns["cluster"]
        auc = f", for the AUC by Obuchowski's variance {cite['obuchowski']}" if subjects.scores_of(result) else ""
        yield f"Intervals allow for dependence within clusters{f' ({name})' * (name != 'cluster')}{auc}."
    if context.prevalence is not None:
        shares = wording.percent(context.prevalence) if isinstance(context.prevalence, float) else "each class"
        yield (
            f"Measures that depend on prevalence are given for a stated prevalence of {shares}, taken as known, "
            "by reweighting the classes."
        )


def _thresholds(result: Result) -> Iterator[str]:
    scores = [each for each in subjects.models_of(result).values() if isinstance(each, ScoreResult)]
    for score in scores:
        if score.threshold:
            yield f"A case counted as positive when {cuts.condition(score)}."
    chosen = [score.threshold for score in scores if score.threshold and score.threshold.rule]
    for rule in dict.fromkeys(str(each.rule) for each in chosen):
        yield f"The threshold was chosen {cuts.purpose(rule, result.confidence)}, on these same cases."
    if any(each.optimism for each in chosen):
        yield (
            "Sensitivity and specificity were corrected for optimism by choosing the threshold again in bootstrap "
            "resamples, and the other rates follow from the corrected ones."
        )


def _intervals(result: Result, metrics: Sequence[Metric], cite: _Citations) -> Iterator[str]:
    models = subjects.models_of(result).values()
    estimates = [(metric, model.estimate(metric)) for metric in metrics for model in models]
    clauses = _by_method(estimates, cite)
    lead = f"Two-sided {wording.level(result.confidence)} confidence intervals were computed"
    yield f"{lead} {clauses}." if clauses else "No intervals were computed."
    if isinstance(result, ClassesResult):
        one = result.classes[result.labels[int(result.tables.cells[TP].argmax())]]
        shown = [one.metric(name) for name in one.context.metrics or _OF_EACH_CLASS if name in one]
        clauses = _by_method([(metric, one.estimate(metric)) for metric in shown], cite)
        yield f"Each {result.noun[0]} was also judged as a yes/no test{f', with intervals {clauses}' * bool(clauses)}."
        if any(note.code == "never-predicted" for note in result.notes):
            yield f"A {result.noun[0]} that was never predicted entered averages with a precision of 0."


def _curves(result: Result, metrics: Sequence[Metric], figures: Sequence[str], cite: _Citations) -> Iterator[str]:
    means = ["a calibration curve"] * ("Calibration" in figures)
    fitted = any(metric.name in ("calibration_intercept", "calibration_slope") for metric in metrics)
    if fitted and subjects.scores_of(result):
        means.insert(0, "logistic regression of the outcome on the logit of the probability")
    if means:
        yield f"Calibration was assessed by {' and by '.join(means)} {cite['calster']}."
    if "Decision curve" in figures:
        yield f"Net benefit was assessed by decision curve analysis {cite['vickers']}."


def _differences(result: Result, metrics: Sequence[Metric], cite: _Citations) -> Iterator[str]:
    primary = result.primary_metrics()
    names = wording.joined([in_a_sentence(metric) for metric in primary])
    if isinstance(result, Comparison):
        found = [(metric, result.difference(*result.pairs[0], metric.name)) for metric in metrics]
        variants = {"paired-delong": "delong"} if result.context.policy.interval == "delong" else {}
        if isinstance(next(iter(result.models.values())), ClassesResult):
            variants["paired-adjusted"] = "paired-classes"
        if clauses := _by_method(found, cite, variants):
            yield f"Intervals for differences between models were computed {clauses}. P-values invert those intervals."
            if primary:
                yield (
                    f"Holm's adjustment {cite['holm']} ran over the primary metrics ({names}) and the pairs of models; "
                    "other differences are exploratory."
                )
            if result.groups:
                yield "Differences within groups were not adjusted."
    elif result.grouping is not None:
        found = [(result.metric(each.metric), each) for each in result.grouping.differences(primary)]
        if clauses := _by_method(found, cite):
            other = result.context.reference or "the rest of the cases"
            how = "as independent samples"
            if "cluster" in result.context.columns and not isinstance(result, ClassesResult):
                how = "allowing for the correlation from shared clusters where it could be estimated"
            yield (
                f"Each group was compared with {other}, {how}, with intervals computed {clauses}. "
                f"P-values invert those intervals, with Holm's adjustment {cite['holm']} over the groups and metrics."
            )


def _by_method(
    estimates: Iterable[tuple[Metric, Estimate]], cite: _Citations, variants: Mapping[str, str] | None = None
) -> str:
    """For these metrics by this method; for those by that. `variants` tell apart methods that share a name."""
    users: dict[str, dict[str, None]] = {}
    for metric, estimate in estimates:
        if not math.isnan(estimate.low) and estimate.method not in ("stated", "none"):
            method = (variants or {}).get(estimate.method, estimate.method)
            users.setdefault(method, {})[in_a_sentence(metric)] = None
    commonest = max(users, key=lambda method: len(users[method]), default="")
    leads = {method: f"for {wording.joined(list(names))} " for method, names in users.items()}
    if commonest and len(users[commonest]) > _MOST_NAMED:
        del leads[commonest]
        leads[commonest] = "for the other measures " if leads else ""
    clauses = [
        f"{subject}by {METHODS[method].format_map(cite) if method in METHODS else f'the method named {method}'}"
        for method, subject in leads.items()
    ]
    return "; ".join(clauses[:-1]) + "; and " * (len(clauses) > 1) + "".join(clauses[-1:])
