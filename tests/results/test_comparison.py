import numpy as np
import pytest
from pytest import approx
from studies import SCREENING, codes, figures, risks

import fourfold as ff
from fourfold._formulas.cells import TABLE_METRICS
from fourfold._formulas.score_metrics import SCORE_METRICS


def two_models(positives, negatives):
    """For each class: how often both say yes, only the new one, only the old one, and neither."""
    sizes = [*positives, *negatives]
    truth, new, old = (np.repeat(each, sizes) for each in ([1] * 4 + [0] * 4, [1, 1, 0, 0] * 2, [1, 0, 1, 0] * 2))
    return truth, {"old": old, "new": new}


TRADE = two_models((60, 30, 0, 10), (5, 25, 0, 170))


@pytest.mark.parametrize(
    ("study", "outcome", "winner"),
    [
        (two_models((60, 30, 0, 10), (5, 0, 0, 95)), "better", "new"),
        (two_models((60, 0, 0, 10), (5, 20, 0, 95)), "worse", "old"),
        (TRADE, "trade", None),
        (two_models((0, 1, 0, 0), (0, 0, 1, 0)), "too close to call", None),
    ],
)
def test_verdicts(study, outcome, winner):
    comparison = ff.compare(*study)
    assert ([verdict.outcome for verdict in comparison.verdicts], comparison.winner) == ([outcome], winner)
    assert outcome in str(comparison)


@pytest.mark.parametrize(
    "options",
    [
        {"truth": [1, 0] * 4, "predicted": {"a": [1, 0] * 4, "b": [0, 1] * 4}, "interval": "bootstrap"},
        {"truth": [1, 1, 0, 0], "score": {"a": [4, 3, 2, 1], "b": [1, 2, 3, 4]}},
    ],
)
def test_a_handful_of_cases_names_no_winner(options):
    assert ff.compare(**options).winner is None


def test_costs_rank_the_models_and_say_where_that_flips():
    comparison = ff.compare(*TRADE, cost_fp=1, cost_fn=10)
    (flip,) = comparison.flips
    assert (comparison.cost_ranking, comparison.winner) == (["new", "old"], "new")
    assert comparison.models["old"]["expected_cost"].value == approx((5 + 10 * 40) / 300)
    assert comparison.at_prevalence(flip.prevalence).difference("new", "old", "cost").value == approx(0, abs=1e-12)
    assert ff.compare(*TRADE, cost_fp=1, cost_fn=flip.cost_ratio).difference("new", "old", "cost").value == approx(0)
    assert comparison.at_prevalence(flip.prevalence / 10).winner == "old"


@pytest.mark.parametrize("options", [{}, {"prevalence": 0.01}, {"interval": "bootstrap"}])
@pytest.mark.parametrize("design", [{}, {"weight": np.arange(300) % 3 + 1, "cluster": np.arange(300) // 2}])
def test_every_metric_can_be_compared_either_way_round(options, design):
    truth, risk = risks(300)
    other = (risk + np.random.default_rng(1).random(300)) / 2
    comparison = ff.compare(
        truth, score={"a": risk, "b": other}, threshold={"a": 0.4, "b": 0.5}, resamples=200, **options, **design
    )
    for metric in (*TABLE_METRICS, *SCORE_METRICS):
        name = f"{metric.name}({metric.parameter.example})" if metric.parameter else metric.name
        forth, back = comparison.difference("a", "b", name), comparison.difference("b", "a", name)
        assert forth.value == approx(comparison[name]["a"].value - comparison[name]["b"].value, abs=1e-12)
        assert forth.low <= forth.value <= forth.high
        assert (back.value, back.low, back.p_value) == (-forth.value, -forth.high, forth.p_value)
        assert (forth.p_value < 0.05) == (forth.low > 0 or forth.high < 0)


def test_each_model_is_what_evaluate_gives():
    truth, risk = risks(200)
    options = {"threshold": "youden", "prevalence": 0.1, "by": np.arange(200) % 2, "weight": 1 + risk}
    model, alone = (
        ff.compare(truth, score=[risk, 1 - risk], **options).models["model 1"],
        ff.evaluate(truth, score=risk, **options),
    )
    assert figures(model) == approx(figures(alone))
    assert figures(model.groups["1"]) == approx(figures(alone.groups["1"]))


def test_a_baseline_is_always_the_one_subtracted():
    truth, models = TRADE
    comparison = ff.compare(truth, {**models, "same": models["old"]}, baseline="new", primary="f1", metric="recall")
    found = [(each.a, each.b, each.metric, each.p_adjusted is None) for each in comparison.differences]
    assert found == [(a, "new", metric, metric != "f1") for a in ("old", "same") for metric in ("sensitivity", "f1")]


def test_declining_to_answer_never_wins():
    truth, right = [1] * 100, [1] * 80
    comparison = ff.compare(truth, {"tries": right + [1, 0] * 10, "declines": right + ["?"] * 20}, indeterminate="?")
    assert comparison.models["declines"].sensitivity.value == 1
    assert comparison.difference("declines", "tries", "sensitivity").value == approx(-0.1)


def test_groups_are_compared_within_themselves():
    truth, models = TRADE
    site = np.arange(len(truth)) % 2
    alone = ff.compare(truth[site == 1], {name: labels[site == 1] for name, labels in models.items()})
    assert ff.compare(truth, models, by=site).groups["1"].to_dict()["differences"] == alone.to_dict()["differences"]


def test_different_prevalences_are_pointed_out_and_can_be_levelled():
    results = {
        "clinic": ff.from_counts(**SCREENING),
        "screening": ff.from_counts(**SCREENING | {"fp": 1000, "tn": 5000}),
    }
    assert "prevalences-differ" in codes(ff.compare_independent(results))
    levelled = ff.compare_independent(results, prevalence=0.1)
    assert "prevalences-differ" not in codes(levelled)
    assert levelled.difference("clinic", "screening", "precision").value == approx(0, abs=1e-12)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"predicted": ["old"]}, "two models"),
        ({"predicted": "old"}, "two models"),
        ({"predicted": ["old", "OLD "]}, "twice"),
        ({"baseline": "odl"}, "Did you mean 'old'"),
        ({"primary": "prevalence"}, "neither"),
        ({"metric": "auc"}, "score="),
        ({"require": "f1>=baseline"}, "baseline="),
        ({"cost_fp": 1}, "both costs"),
        ({"predicted": None, "score": ["old", "new"], "threshold": {"old": 1}}, "none for 'new'"),
    ],
)
def test_refusals(options, cause):
    with pytest.raises(ff.InputError, match=cause):
        ff.compare("y", data={"y": TRADE[0], **TRADE[1]}, **{"predicted": ["old", "new"]} | options)
