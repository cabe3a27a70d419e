import numpy as np
import pytest
from pytest import approx
from statsmodels.stats.multitest import multipletests
from studies import codes, figures, risks

import fourfold as ff
from fourfold._formulas.cells import TABLE_METRICS
from fourfold._results import score

TRUTH, RISK = risks(600)
SITE = np.array(["north", "south", "west"])[np.arange(600) % 3]
DESIGN = {"count": 1 + np.arange(600) % 2, "weight": 1 + RISK, "cluster": np.arange(600) // 12 * 3 + np.arange(600) % 3}
OUTPUTS = {
    "labels": lambda rows: {"predicted": RISK[rows] > 0.4},
    "score": lambda rows: {"score": RISK[rows], "threshold": 0.4},
}


def evaluated(rows, output, design, **options):
    return ff.evaluate(TRUTH[rows], **OUTPUTS[output](rows), **{name: DESIGN[name][rows] for name in design}, **options)


@pytest.mark.parametrize("output", OUTPUTS)
@pytest.mark.parametrize("design", [(), ("weight",), tuple(DESIGN)])
@pytest.mark.parametrize("reference", [None, "North"])
def test_a_group_is_its_rows_alone_and_differs_as_an_independent_study_would(output, design, reference):
    result = evaluated(slice(None), output, design, by=SITE, prevalence=0.05, reference=reference)
    others = SITE != "west" if reference is None else SITE == "north"
    own, other = (evaluated(rows, output, design, prevalence=0.05) for rows in (SITE == "west", others))
    assert figures(result.groups["west"]) == approx(figures(own))
    expected = ff.compare_independent({"other": other, "own": own})
    found = [each for each in result.group_differences if each.a == "west"]
    assert len(found) >= 8
    for each in found:
        gap = expected.difference("own", "other", each.metric)
        assert [each.value, each.low, each.high, each.p_value] == approx(
            [gap.value, gap.low, gap.high, gap.p_value], rel=1e-5
        )


@pytest.mark.parametrize("interval", ["auto", "log"])
@pytest.mark.parametrize("groups", [2, 4])
def test_every_metric_of_the_table_differs_from_a_reference_as_from_an_independent_study(interval, groups):
    names = [metric.name for metric in TABLE_METRICS.usual()]
    truth, predicted, site = TRUTH[:80], RISK[:80] > 0.4, np.arange(80) % groups
    result = ff.evaluate(truth, predicted, by=site, reference=0, metric=names, interval=interval)
    alone = {str(k): ff.evaluate(truth[site == k], predicted[site == k], interval=interval) for k in range(groups)}
    expected = ff.compare_independent(alone, baseline="0", metric=names)
    assert len(result.group_differences) == len(names) * (groups - 1)
    for each in result.group_differences:
        gap = expected.difference(each.a, "0", each.metric)
        assert [each.low, each.high, each.p_value] == approx([gap.low, gap.high, gap.p_value], rel=1e-5, nan_ok=True)


def test_p_values_are_adjusted_over_groups_and_primary_metrics():
    differences = ff.evaluate(TRUTH, (RISK > 0.4) & (SITE != "west"), by=SITE).group_differences
    primary = [each for each in differences if each.metric in ("sensitivity", "specificity")]
    assert [each.p_adjusted for each in primary] == approx(
        multipletests([each.p_value for each in primary], method="holm")[1]
    )


def test_among_many_groups_the_rest_is_ranked_on_a_grid_and_hardly_moves(monkeypatch):
    truth, risk = risks(30_000)
    options = {"score": risk, "by": np.arange(30_000) % 15, "weight": 1 + np.arange(30_000) % 2}
    exact = ff.evaluate(truth, **options).group_differences
    monkeypatch.setattr(score, "_EXACT_RESTS", 0)
    for found, expected in zip(ff.evaluate(truth, **options).group_differences, exact, strict=True):
        reach = expected.high - expected.low
        assert [found.value, found.low, found.high] == approx(
            [expected.value, expected.low, expected.high], abs=0.02 * reach
        )


def test_several_columns_and_small_groups():
    result = ff.evaluate(TRUTH, RISK > 0.4, by={"site": SITE, "old": np.arange(600) > 579})
    assert list(result.groups)[:3] == ["north, False", "north, True", "south, False"]
    assert "small-groups" in codes(result)
    assert "few-cases" in codes(result.groups["north, True"])
    assert sum(group.rows.used for group in result.groups.values()) == 600


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"by": np.arange(600)}, "id column"),
        ({"by": SITE, "reference": "east"}, "not one of"),
        ({"by": ["a", "A"] * 300}, "letter case"),
    ],
)
def test_refusals(options, cause):
    with pytest.raises(ff.InputError, match=cause):
        ff.evaluate(TRUTH, RISK > 0.4, **options)


def two_eyes(random, patients, likeness):
    """Each patient has a row in both groups. The model is equally good in both."""
    truth = np.tile(np.arange(patients) % 2, 2)
    shared = random.normal(size=patients) * abs(likeness) ** 0.5
    noise = (
        np.append(shared, np.sign(likeness) * shared) + random.normal(size=2 * patients) * (1 - abs(likeness)) ** 0.5
    )
    design = {"by": np.repeat(["left", "right"], patients), "cluster": np.tile(np.arange(patients), 2)}
    return truth, 1.5 * truth + noise, design


@pytest.mark.parametrize(("patients", "likeness"), [(40, 0.9), (400, 0.9), (400, -0.9)])
def test_clusters_that_span_groups_keep_the_differences_coverage(patients, likeness):
    random, covered = np.random.default_rng(0), []
    for _ in range(300):
        truth, score, design = two_eyes(random, patients, likeness)
        result = ff.evaluate(truth, score=score, threshold=0.75, metric=["recall", "f1"], **design)
        covered.append([each.low <= 0 <= each.high for each in result.group_differences if each.a == "left"])
    assert np.mean(covered, axis=0).min() >= 0.92


@pytest.mark.parametrize("reference", [None, "right"])
def test_with_many_clusters_that_span_groups_the_difference_is_the_paired_one(reference):
    truth, score, design = two_eyes(np.random.default_rng(0), 5000, 0.8)
    result = ff.evaluate(truth, score=score, threshold=0.75, metric=["recall", "f1"], reference=reference, **design)
    paired = ff.compare(truth[:5000], score={"right": score[5000:], "left": score[:5000]}, threshold=0.75)
    for found in (each for each in result.group_differences if each.a == "left"):
        expected = paired.difference("left", "right", found.metric)
        assert found.high - found.low == approx(expected.high - expected.low, rel=0.06)
