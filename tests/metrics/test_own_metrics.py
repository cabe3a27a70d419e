import math

import pytest
from pytest import approx
from scipy import stats
from sklearn.metrics import jaccard_score

import fourfold as ff
from fourfold._api import custom

CELLS = {"tp": 125, "fp": 10, "fn": 15, "tn": 50}


@pytest.fixture(autouse=True)
def clean_registry():
    yield
    for name in custom.declarations():
        custom.withdraw(name)


def test_a_proportion_is_recognised():
    ff.register_metric("threat", "TP / (TP + FP + FN)")
    result = ff.from_counts(**CELLS, interval="wilson")
    assert (result.threat.low, result.threat.high) == approx(stats.binomtest(125, 150).proportion_ci(method="wilson"))
    assert "125 / 150" in result.explain("threat")
    assert "Threat" in str(result)


def youden_on_numbers(tp, fp, fn, tn):
    return math.fsum([tp / (tp + fn), tn / (tn + fp), -1]) if tp + fn else math.nan


@pytest.mark.parametrize(
    "formula", ["recall + TNR - 1", lambda tp, fp, fn, tn: tp / (tp + fn) - fp / (fp + tn), youden_on_numbers]
)
def test_a_copy_of_a_metric_gets_all_that_the_metric_does(formula, tmp_path):
    ff.register_metric("mine", formula, range=(-1, 1))
    truth, models = [1, 1, 1, 0, 0, 0] * 5, {"a": [1, 1, 0, 0, 0, 1] * 5, "b": [1, 1, 1, 0, 1, 0] * 4 + [0] * 6}
    comparison, several = ff.compare(truth, models), ff.evaluate([*"aabbcc"] * 3, [*"abbbca"] * 3)
    for ours, expected in (
        (comparison.models["a"].mine, comparison.models["a"].youden),
        (comparison.difference("a", "b", "mine"), comparison.difference("a", "b", "youden")),
        (several["mine_macro"], several["youden_macro"]),
    ):
        assert (ours.value, ours.low, ours.high) == approx((expected.value, expected.low, expected.high))
    comparison.save(tmp_path / "report.md")
    assert "Mine" in (tmp_path / "report.md").read_text(encoding="utf-8")


def test_it_has_a_bare_function_and_averages_and_can_be_replaced():
    ff.register_metric("threat", "TP")
    assert ff.metrics.threat([1, 1, 0], [1, 0, 1]) == 1
    ff.register_metric("threat", "TP / (TP + FP + FN)")
    assert ff.metrics.threat([1, 1, 0], [1, 0, 1]) == approx(1 / 3)
    truth, predicted = [*"aabbcc"], [*"abbbca"]
    assert ff.metrics.threat_macro(truth, predicted) == approx(jaccard_score(truth, predicted, average="macro"))


@pytest.mark.parametrize(
    ("name", "formula", "options", "words"),
    [
        ("Recall", "TP", {}, "taken"),
        ("auc", "TP", {}, "taken"),
        ("f1_macro", "TP", {}, "taken"),
        ("neg_cost", "TP", {}, "neg_"),
        ("mine", "TP / (TP + FM)", {}, "'fm'"),
        ("mine", "mine + 1", {}, "itself"),
        ("mine", "TP.real", {}, "may hold only"),
        ("mine", "TP + 1 / 0", {}, "cannot be computed"),
        ("mine", lambda truth, predicted: 0, {}, "four cells"),
        ("mine", "TP - FP", {"range": (0, 1)}, "outside"),
    ],
)
def test_bad_declarations_are_refused(name, formula, options, words):
    with pytest.raises(ff.InputError, match=words):
        ff.register_metric(name, formula, **options)
    assert not custom.declarations()


def for_numbers(tp, fp, fn, tn):
    try:
        return tp / (tp + fp) if tp >= 0 else math.nan
    except ZeroDivisionError:
        return 0.0


def test_a_function_for_single_numbers_gets_python_floats():
    ff.register_metric("lenient", for_numbers)
    assert ff.evaluate([1, 1, 0, 0], [0, 0, 0, 0])["lenient"].value == 0
    assert ff.metrics.lenient([1, 1, 0, 0], [0, 0, 0, 0]) == 0
    grouped = ff.evaluate([1, 0, 0, 1, 0, 0], [0, 0, 0, 1, 1, 0], by=[*"aaabbb"], reference="a", metric="lenient")
    assert [each.value for each in grouped.group_differences] == [0.5]
