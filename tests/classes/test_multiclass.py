import json
import math
import pickle

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from scipy import stats
from sklearn import metrics as theirs
from statsmodels.stats.contingency_tables import mcnemar
from statsmodels.stats.inter_rater import cohens_kappa

import fourfold as ff

ANIMALS = np.array(["cat", "dog", "fox", "owl"])
RANDOM = np.random.default_rng(0)
ROWS = 120
CODES = RANDOM.choice(4, ROWS, p=[0.4, 0.3, 0.2, 0.1])
ODDS = np.exp(RANDOM.normal(size=(2, ROWS, 4)) + 2 * np.eye(4)[CODES])
SCORES, OTHER_SCORES = ODDS / ODDS.sum(2, keepdims=True)
TRUTH, PREDICTED, OTHER = ANIMALS[CODES], ANIMALS[SCORES.argmax(1)], ANIMALS[OTHER_SCORES.argmax(1)]
WEIGHTS, CLUSTERS, SITES = RANDOM.uniform(0.2, 3, ROWS), RANDOM.integers(30, size=ROWS), RANDOM.choice([*"abc"], ROWS)
SHARES = {"cat": 0.1, "dog": 0.2, "fox": 0.3, "owl": 0.4}
DESIGNS = [
    {},
    {"weight": WEIGHTS},
    {"weight": np.full(ROWS, 2.5)},
    {"cluster": CLUSTERS},
    {"prevalence": SHARES},
    {"by": SITES, "weight": WEIGHTS},
    {"by": SITES, "cluster": CLUSTERS, "prevalence": "balanced"},
    {"interval": "bootstrap", "resamples": 100, "prevalence": SHARES},
]


def flat(entry, path=""):
    if isinstance(entry, dict | list):
        items = entry.items() if isinstance(entry, dict) else enumerate(entry)
        return {key: value for name, each in items for key, value in flat(each, f"{path}/{name}").items()}
    return {path: entry}


def figures(result):
    return flat({name: [each.value, each.low, each.high] for name, each in result.metrics.items()})


def test_macro_f1_has_the_interval_of_the_plain_jackknife():
    def f1(rows):
        return theirs.f1_score(CODES[rows], SCORES.argmax(1)[rows], average="macro")

    rows = np.arange(60)
    value, variance = f1(rows), 59 * np.var([f1(np.delete(rows, k)) for k in rows])
    matrix = theirs.confusion_matrix(TRUTH[rows], PREDICTED[rows])
    size = min(value * (1 - value) / variance, 16 / np.sum(1 / (matrix.sum(0) + matrix.sum(1) - matrix.diagonal())))
    found = ff.evaluate(TRUTH[rows], PREDICTED[rows]).f1_macro
    assert found.low == approx(stats.beta.ppf(0.025, value * size, (1 - value) * size + 1))
    assert found.high == approx(stats.beta.ppf(0.975, value * size + 1, (1 - value) * size))


@pytest.mark.parametrize(
    ("name", "weights"), [("kappa", None), ("kappa_linear", "linear"), ("kappa_quadratic", "quadratic")]
)
@pytest.mark.parametrize("scale", [1000, 10**9])
def test_kappa_in_a_large_table_has_the_interval_of_fleiss(name, weights, scale):
    matrix = scale * np.array([[30, 5, 1], [4, 20, 6], [2, 3, 9]])
    found, expected = ff.from_matrix(matrix, rows="actual")[name], cohens_kappa(matrix, wt=weights)
    assert found.high - found.low == approx(expected.kappa_upp - expected.kappa_low, rel=0.01)


def test_accuracy_and_micro_averages_are_a_proportion():
    result, right = ff.evaluate(TRUTH, PREDICTED, interval="clopper-pearson"), (TRUTH == PREDICTED).sum()
    expected = stats.binomtest(right, ROWS).proportion_ci()
    for name in "accuracy", "f1_micro", "precision_micro", "sensitivity_weighted":
        assert (result[name].low, result[name].high) == approx(expected)
    assert result.specificity_micro.low == approx(1 - (1 - expected.low) / 3)


@pytest.mark.parametrize(
    "design", [{}, {"weight": WEIGHTS}, {"cluster": CLUSTERS}, {"cluster": CLUSTERS, "weight": WEIGHTS}]
)
def test_each_class_is_the_binary_result_against_the_rest(design):
    result = ff.evaluate(TRUTH, PREDICTED, **design)
    for label in ANIMALS:
        assert figures(result.classes[label]) == approx(
            figures(ff.evaluate(label == TRUTH, label == PREDICTED, **design))
        )


@pytest.mark.parametrize("output", [{"predicted": PREDICTED}, {"score": SCORES}])
def test_a_count_is_that_many_rows(output):
    counts = 1 + CLUSTERS % 3
    repeated = {role: np.repeat(each, counts, axis=0) for role, each in output.items()}
    expected = ff.evaluate(np.repeat(TRUTH, counts), **repeated, labels=ANIMALS)
    assert figures(ff.evaluate(TRUTH, **output, labels=ANIMALS, count=counts)) == approx(figures(expected))


def test_stated_shares_reweight_the_classes():
    weights = [SHARES[label] / (label == TRUTH).mean() for label in TRUTH]
    result = ff.evaluate(TRUTH, score=SCORES, labels=ANIMALS, prevalence=SHARES)
    assert result.f1_macro.value == approx(theirs.f1_score(TRUTH, PREDICTED, average="macro", sample_weight=weights))
    assert result.log_loss.value == approx(theirs.log_loss(TRUTH, SCORES, sample_weight=weights))
    precisions = theirs.precision_score(TRUTH, PREDICTED, average=None, sample_weight=weights)
    assert [each.precision.value for each in result.classes.values()] == approx(precisions)
    plain = ff.evaluate(TRUTH, PREDICTED)
    assert result.classes["owl"].counts == plain.classes["owl"].counts
    assert result.as_counted.accuracy == plain.accuracy
    assert result.classes["owl"].sensitivity.low == approx(plain.classes["owl"].sensitivity.low)


def test_a_group_is_its_own_rows_and_differs_from_the_rest():
    result, own = ff.evaluate(TRUTH, score=SCORES, labels=ANIMALS, by=SITES), SITES == "b"
    alone, rest = (ff.evaluate(TRUTH[rows], score=SCORES[rows], labels=ANIMALS) for rows in (own, ~own))
    assert figures(result.groups["b"]) == approx(figures(alone), nan_ok=True)
    (found,) = (each for each in result.group_differences if (each.a, each.metric) == ("b", "roc_auc_macro"))
    expected = ff.compare_independent({"b": alone, "rest": rest}).difference("b", "rest", "roc_auc_macro")
    assert (found.value, found.low, found.high) == approx((expected.value, expected.low, expected.high))


def test_paired_accuracy_has_mcnemars_test():
    found = ff.compare(TRUTH, {"a": PREDICTED, "b": OTHER}).difference("a", "b", "accuracy")
    assert found.p_mcnemar == approx(mcnemar(theirs.confusion_matrix(TRUTH == PREDICTED, TRUTH == OTHER)).pvalue)


def test_one_class_is_compared_as_a_yes_no_test():
    found = ff.compare(TRUTH, {"a": PREDICTED, "b": OTHER}).difference("a", "b", "precision[fox]")
    expected = ff.compare(TRUTH == "fox", {"a": PREDICTED == "fox", "b": OTHER == "fox"}).difference(
        "a", "b", "precision"
    )
    assert (found.value, found.low, found.high) == approx((expected.value, expected.low, expected.high))


@pytest.mark.parametrize("design", DESIGNS)
def test_identical_models_differ_by_nothing_within_an_interval(design):
    models = {"a": SCORES, "b": SCORES.copy()}
    comparison = ff.compare(TRUTH, score=models, labels=ANIMALS, **design)
    json.dumps(comparison.to_dict(), allow_nan=False)
    for each in [*comparison.differences, comparison.difference("a", "b", "roc_auc[cat]")]:
        assert each.value == 0
        assert each.low < 0 < each.high or each.method == "bootstrap"


@pytest.mark.parametrize("name", ["mcc", "f1_macro", "precision_weighted", "kappa_quadratic", "log_loss", "brier"])
@pytest.mark.parametrize("design", [{}, {"weight": np.resize(WEIGHTS, 10 * ROWS)}, {"prevalence": SHARES}])
def test_the_bootstrap_agrees_with_the_default_among_many_cases(name, design):
    many = {"truth": np.tile(TRUTH, 10), "score": np.tile(SCORES, (10, 1)), "labels": ANIMALS, **design}
    drawn, default = ff.evaluate(**many, interval="bootstrap", resamples=500)[name], ff.evaluate(**many)[name]
    assert drawn.method == "bootstrap"
    assert drawn.high - drawn.low == approx(default.high - default.low, rel=0.25)


@pytest.mark.parametrize("design", DESIGNS)
def test_a_saved_or_pickled_result_is_the_same(design, tmp_path):
    result = ff.evaluate(TRUTH, PREDICTED, require="sensitivity[cat]>=0.5", **design)
    result.save(tmp_path / "saved.json")
    for again in ff.load(tmp_path / "saved.json"), pickle.loads(pickle.dumps(result)):
        assert flat(again.to_dict()) == {
            key: approx(each, rel=1e-5, abs=1e-9) if isinstance(each, float) else each
            for key, each in flat(result.to_dict()).items()
        }
        assert "cat" in str(again)


def test_a_saved_comparison_keeps_its_differences(tmp_path):
    comparison = ff.compare(TRUTH, {"a": PREDICTED, "b": OTHER}, by=SITES, cluster=CLUSTERS)
    comparison.save(tmp_path / "saved.json")
    again = ff.load(tmp_path / "saved.json")
    assert again.differences == comparison.differences
    assert str(again).splitlines()[3:] == str(comparison).splitlines()[3:]


def test_columns_of_scores_are_matched_by_name():
    frame = pd.DataFrame(SCORES, columns=ANIMALS).iloc[:, ::-1]
    expected = figures(ff.evaluate(TRUTH, score=SCORES, labels=ANIMALS))
    for found in (
        ff.evaluate(TRUTH, score=frame),
        ff.evaluate("y", score={label: label for label in frame}, data=frame.assign(y=TRUTH)),
        ff.evaluate("y", score=list(frame), data=frame.assign(y=TRUTH)),
        ff.evaluate(CODES, score=SCORES.tolist()),
    ):
        assert {key: figures(found)[key] for key in expected if "kappa_" not in key} == approx(
            {key: value for key, value in expected.items() if "kappa_" not in key}
        )


def test_two_columns_of_probabilities_are_a_yes_no_score():
    truth, both = CODES == 0, np.column_stack([1 - SCORES[:, 0], SCORES[:, 0]])
    expected = ff.evaluate(truth, score=SCORES[:, 0]).roc_auc
    assert ff.evaluate(truth, score=both).roc_auc == expected
    words = np.where(truth, "cat", "other")
    assert ff.evaluate(words, score=both, labels=["other", "cat"], positive="cat").roc_auc == expected


def test_scores_that_are_no_probabilities_get_only_ranking_metrics():
    result = ff.evaluate(CODES, score=SCORES * 0.5)
    assert "log_loss" not in result.metrics
    assert result.roc_auc_macro == ff.evaluate(CODES, score=-SCORES, direction="lower").roc_auc_macro


def test_the_top_class_is_calibrated_as_a_yes_no_score():
    expected = ff.evaluate(TRUTH == PREDICTED, score=SCORES.max(1)).calibration_slope
    assert ff.evaluate(CODES, score=SCORES).calibration_slope.value == approx(expected.value)


def test_a_certain_mistake_makes_log_loss_infinite():
    assert ff.evaluate([0, 1, 2], score=np.eye(3)[[0, 1, 1]]).log_loss.value == math.inf


def test_a_crosstab_brings_its_labels_but_no_order():
    result = ff.from_matrix(pd.crosstab(TRUTH, PREDICTED), rows="actual")
    assert figures(result) == approx(figures(ff.evaluate(TRUTH, PREDICTED)))


def test_the_commonest_confusion_comes_first():
    result = ff.from_matrix([[5, 1, 0], [3, 5, 2], [0, 0, 5]], rows="actual", labels=[*"abc"])
    assert result.confusions(2) == [("b", "a", 3, 0.3), ("b", "c", 2, 0.2)]


def test_only_the_metrics_asked_for_are_given():
    found = ff.evaluate(CODES, score=SCORES, metric=["recall_macro", "auc_macro", "f1[2]"]).to_dict()
    assert list(found["metrics"]) == ["sensitivity_macro", "roc_auc_macro", "f1[2]"]
    assert list(found["classes"]["0"]["metrics"]) == ["sensitivity", "roc_auc", "f1"]


def test_the_callers_arrays_may_be_reused_at_once():
    truth, scores, weights = CODES.astype(np.uint8), np.asfortranarray(SCORES), WEIGHTS.copy()
    result = ff.evaluate(truth, score=scores, weight=weights, labels=iter(range(4)))
    truth[:], scores[:], weights[:] = 0, 0, 1
    assert figures(result) == approx(figures(ff.evaluate(CODES, score=SCORES, weight=WEIGHTS)))


def test_a_thousand_classes_stay_readable():
    truth = np.tile(np.arange(1000), 3)
    text = str(ff.evaluate(truth, np.where(np.arange(3000) % 7, truth, 0)))
    assert len(text.splitlines()) < 70
    assert max(map(len, text.splitlines())) <= 80


def test_two_columns_of_ids_are_refused():
    with pytest.raises(ff.InputError, match="id column"):
        ff.evaluate(np.arange(3000), np.arange(3000))


def test_a_crosstab_of_whole_numbers_has_their_order():
    matrix = pd.crosstab(CODES.astype(float), SCORES.argmax(1))
    expected = theirs.cohen_kappa_score(CODES, SCORES.argmax(1), weights="linear")
    assert ff.from_matrix(matrix, rows="actual").kappa_linear.value == approx(expected)


def test_each_group_has_its_curves():
    curve = ff.evaluate(CODES, score=SCORES, by=SITES).curve("roc")
    alone = ff.evaluate(CODES[SITES == "b"], score=SCORES[SITES == "b"]).curve("roc")
    assert curve[curve.group == "b"].sensitivity.tolist() == alone.sensitivity.tolist()


def test_the_terminal_output(snapshot):
    assert str(ff.evaluate([*"aaabbbccde"], [*"aabbbbcfaa"], labels=[*"abcdefg"], require="f1[b]>=0.2")) == snapshot
    assert str(ff.evaluate(TRUTH, PREDICTED).explain("f1_macro")) == snapshot


REFUSALS = {
    "id column": lambda: ff.evaluate(np.arange(100), np.arange(100) % 3),
    "no shared label": lambda: ff.evaluate([*"abc"], [0, 1, 2]),
    "scores as labels": lambda: ff.evaluate([0, 1, 2], [0, 0.7, 2]),
    "letter case": lambda: ff.evaluate(["cat", "dog", "fox"], ["Cat", "dog", "fox"]),
    "one share": lambda: ff.evaluate(TRUTH, PREDICTED, prevalence=0.1),
    "shares short of 1": lambda: ff.evaluate(TRUTH, PREDICTED, prevalence=dict.fromkeys(ANIMALS, 0.2)),
    "share lacking": lambda: ff.evaluate(TRUTH, PREDICTED, prevalence={"cat": 0.5, "dog": 0.5}),
    "one score": lambda: ff.evaluate(TRUTH, score=SCORES[:, 0]),
    "other kinds": lambda: ff.compare_independent({"a": ff.evaluate(TRUTH, OTHER), "b": ff.evaluate([1], [1])}),
    "costs": lambda: ff.evaluate(TRUTH, PREDICTED, cost_fp=1, cost_fn=2),
    "threshold": lambda: ff.evaluate(CODES, score=SCORES, threshold=0.5),
    "no average": lambda: ff.evaluate(TRUTH, PREDICTED)["recall"],
    "no order": lambda: ff.evaluate(TRUTH, PREDICTED)["kappa_linear"],
    "no such class": lambda: ff.evaluate(TRUTH, PREDICTED, require="f1[dogs]>=0.5"),
    "unnamed columns": lambda: ff.evaluate(TRUTH, score=SCORES),
    "column lacking": lambda: ff.evaluate(TRUTH, score={"cat": SCORES[:, 0], "dog": SCORES[:, 1]}, labels=ANIMALS),
}


@pytest.mark.parametrize("case", REFUSALS)
def test_refusals_name_the_cause_and_the_fix(case, snapshot):
    with pytest.raises(ff.InputError) as refusal:
        REFUSALS[case]()
    assert str(refusal.value) == snapshot


def test_a_single_class_or_label_has_intervals():
    for result in ff.evaluate(["cat"] * 3, ["cat"] * 3, metric="f1_macro"), ff.evaluate({"a": [1] * 3}, {"a": [1] * 3}):
        assert (result.f1_macro.low, result.f1_macro.value) == approx((0.025 ** (1 / 3), 1))
