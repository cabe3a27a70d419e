"""From a study of scores to the result of each of its models."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from fourfold._analyses.rules import Optimum, Promise, ThresholdRule, threshold_rule
from fourfold._api.options import Options, refuse_indeterminate_scores
from fourfold._api.study import Study
from fourfold._api.two_classes import Built, of_one, two_classes
from fourfold._core.errors import InputError, listed, option, shown
from fourfold._inputs import values
from fourfold._results.comparison import find_model
from fourfold._results.context import Context
from fourfold._results.pairing import ScorePairing
from fourfold._results.score import ScoreResult
from fourfold._summaries.ranking import Ranking
from fourfold._summaries.rows import GroupedRows, Rows


def of_scores(study: Study, names: Sequence[str], options: Options) -> Built:
    refuse_indeterminate_scores(options)
    rows, context = two_classes(study, names, options)
    by_group, alone = None if rows.group is None else GroupedRows.of(rows), len(names) == 1
    thresholds, directions = (by_model(each, options.get(each), names) for each in ("threshold", "direction"))
    if thresholds and (lacking := [name for name in names if name not in thresholds]):
        raise InputError(
            f"{option('threshold')} gives none for {listed(lacking)}. Give one for all models, or one each."
        )
    if context.costs and not thresholds:
        raise InputError(
            f"Costs apply to a threshold. Give one, or choose it by them with {option('threshold', 'cost')}."
        )
    models = {}
    for (name, scores), censored in zip(rows.outputs.items(), study.censored, strict=True):
        lower = is_lower(directions, name)
        rule = threshold_rule(thresholds[name], context.costs) if thresholds else None
        own = of_one(context, "score", name, alone)
        own = replace(own, censored=censored) if censored else own
        if study.remote is None:
            ranking = Ranking.of_rows(rows.truth, scores, rows.design, lower, paired=not alone)
            result = ScoreResult(own, ranking, rule, by_group and by_group.only(name))
        else:
            result = _in_engine(study, rows, own, lower, rule)
        models[name] = result
        result.threshold  # noqa: B018  (a promise that cannot be kept is refused here, not at first use)
    return Built(context, models, ScorePairing())


def _in_engine(study: Study, rows: Rows, context: Context, lower: bool, rule: ThresholdRule | None) -> ScoreResult:
    from fourfold._inputs.engines.scores import RemoteScores
    from fourfold._results.remote_score import RemoteScoreResult, needs_rows

    assert study.remote is not None
    threshold = None if isinstance(rule, Optimum | Promise) else rule
    scores = RemoteScores(study.remote, [study.truth.column, *study.group_columns], rows, lower, threshold)
    grid = scores.grid
    by_group = None if grid.group is None else GroupedRows.of(grid)
    if scores.complete and not scores.clustered:
        return ScoreResult(context, Ranking.of_rows(grid.truth, grid.output, grid.design, lower), rule, by_group)
    if context.policy.interval == "bootstrap":
        raise InputError(needs_rows(f"For scores, {option('interval', 'bootstrap')}"))
    return RemoteScoreResult(context, scores.ranking(), rule, by_group).prepared()


def is_lower(directions: Mapping[str, Any], model: str) -> bool:
    return values.choice("direction", directions.get(model, "higher"), ("higher", "lower")) == "lower"


def by_model(name: str, given: Any, models: Sequence[str]) -> dict[str, Any]:
    """One value for all models, or a mapping with one for each."""
    if not isinstance(given, Mapping):
        return {} if given is None else dict.fromkeys(models, given)
    if len(models) == 1:
        raise InputError(f"{option(name)} takes one value for one model, not {shown(given)}.")
    return {find_model(model, dict.fromkeys(models)): value for model, value in given.items()}
