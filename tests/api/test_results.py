import json
import pickle
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from sklearn.metrics import confusion_matrix
from studies import INFECTIONS, SCREENING, cells, codes, figures, risks, rows_of

import fourfold as ff

TRUTH, RISK = risks(120)
CALLS = np.where(RISK > 0.4, "yes", "no")
DESIGN = {"weight": 1 + RISK, "cluster": np.arange(120) // 3, "by": np.arange(120) % 3}
OF_LABELS = {
    "counts": lambda: ff.from_counts(**INFECTIONS, prevalence="2/10000", require="npv>=0.9", cost_fp=1, cost_fn=9),
    "quoted": lambda: ff.from_rates(sensitivity=0.9, specificity=0.95, prevalence=0.01),
    "dropped": lambda: ff.evaluate([1, None, 0], [1, 1, 0], missing="drop", metric="f1", interval="bootstrap", seed=4),
    "unclear": lambda: ff.evaluate(
        TRUTH, np.where(RISK > 0.8, "?", CALLS), indeterminate="?", weight=RISK, by=DESIGN["by"]
    ),
    "design": lambda: ff.evaluate(TRUTH, CALLS, **DESIGN, prevalence=0.1, require="f1>=0.1", every_group=True),
    "chosen cut": lambda: ff.evaluate(TRUTH, score=RISK).at("youden"),
    "paired": lambda: ff.compare(TRUTH, {"a": CALLS, "b": RISK > 0.5}, **DESIGN, baseline="b", primary="f1"),
    "apart": lambda: ff.compare_independent({"a": ff.from_counts(**SCREENING), "b": ff.from_counts(**INFECTIONS)}),
}
RESULTS = OF_LABELS | {
    "score": lambda: ff.evaluate(TRUTH, score=RISK, threshold="f1", **DESIGN),
    "scores": lambda: ff.compare(TRUTH, score={"a": RISK, "b": RISK.round(1)}, by=DESIGN["by"], threshold=0.5),
}


@pytest.mark.parametrize("name", RESULTS)
def test_every_result_is_strict_json_a_frame_narrow_text_and_pickles(name):
    result = RESULTS[name]()
    saved = json.dumps(result.to_dict(), allow_nan=False)
    assert json.dumps(pickle.loads(pickle.dumps(result)).to_dict()) == saved
    assert {"metric", "value", "low", "high"} <= set(result.to_frame().columns)
    assert max(map(len, str(result).splitlines())) <= 80
    assert "<table" in result._repr_html_()


@pytest.mark.parametrize("name", OF_LABELS)
def test_a_saved_result_opens_whole(name, tmp_path):
    result = OF_LABELS[name]()
    result.save(tmp_path / "result.json")
    assert ff.load(tmp_path / "result.json").to_dict() == result.to_dict()


def test_a_saved_design_still_answers_new_questions(tmp_path):
    result = OF_LABELS["design"]()
    result.save(tmp_path / "result.json")
    assert figures(ff.load(tmp_path / "result.json").at_prevalence(0.5)) == approx(figures(result.at_prevalence(0.5)))


def test_a_file_of_version_1_opens():
    result = ff.load(Path(__file__).parent / "saved" / "binary-version-1.json")
    assert cells(result) == [125, 10, 15, 50]
    assert result.precision.value == approx(0.00107, abs=5e-6)


@pytest.mark.parametrize(
    ("change", "cause"),
    [({"format_version": 2}, "newer"), ({"kind": "score"}, "no scores"), ({"counts": {"tp": 1}}, "damaged"),
     ({"counts": SCREENING | {"fn": -1}}, "fn")],
)  # fmt: skip
def test_saved_files_that_are_refused(tmp_path, change, cause):
    (tmp_path / "result.json").write_text(json.dumps(ff.from_counts(**SCREENING).to_dict() | change))
    with pytest.raises(ff.InputError, match=cause):
        ff.load(tmp_path / "result.json")


def test_a_result_neither_changes_the_callers_arrays_nor_follows_them():
    truth, risk, weight = TRUTH.astype(np.uint8), RISK.copy(), 1 + RISK
    expected = ff.evaluate(TRUTH, score=RISK, weight=1 + RISK, by=TRUTH[::-1], threshold=0.5).to_dict()
    result = ff.evaluate(truth, score=risk, weight=weight, by=truth[::-1], threshold=0.5)
    ff.evaluate(truth, score=risk).to_dict()
    assert np.array_equal(risk, RISK)
    truth[:], risk[:], weight[:] = 0, 0, 1
    assert result.to_dict() == expected


@pytest.mark.parametrize("scale", [1e-200, 0.3, 1e200])
def test_the_scale_of_weights_changes_only_the_counts(scale):
    result, scaled = (ff.evaluate(TRUTH, score=RISK, threshold=0.4, weight=each * (1 + RISK)) for each in (1, scale))
    assert figures(scaled) == approx(figures(result))
    assert cells(scaled) == approx([scale * each for each in cells(result)], rel=1e-12, abs=0)


def test_matrices_as_other_tools_give_them():
    truth, predicted = rows_of(**SCREENING)
    for matrix, options in (
        (confusion_matrix(truth, predicted), {"rows": "actual", "labels": [0, 1]}),
        (confusion_matrix(truth, predicted), {"rows": "actual", "positive": 1}),
        (pd.crosstab(predicted, truth), {"rows": "predicted"}),
        ([[125, 15], [10, 50]], {"rows": "actual", "labels": ["ill", "well"], "positive": "ill"}),
    ):
        assert ff.from_matrix(matrix, **options).to_dict()["counts"] == SCREENING


@pytest.mark.parametrize(
    ("matrix", "options", "cause"),
    [
        ([[1, 2], [3, 4]], {}, "labels="),
        ([[1, 2], [3, 4]], {"labels": ["a", "b"]}, "positive="),
        ([[1, 2], [3, -4]], {"labels": [0, 1]}, r"matrix\[1\]\[1\]"),
        ([[0.9, 0.1], [0.2, 0.8]], {"labels": [0, 1]}, "whole"),
        ([[1, 2, 3], [4, 5, 6]], {}, "square"),
        ([[1, 2], [3]], {}, "square"),
        (pd.crosstab(np.array([0, 1]), np.array([0, 1]), margins=True), {}, "totals"),
    ],
)
def test_matrices_that_are_refused(matrix, options, cause):
    with pytest.raises(ff.InputError, match=cause):
        ff.from_matrix(matrix, rows="actual", **options)


def test_quoted_rates_give_only_what_they_can():
    result = ff.from_rates(sensitivity="90%", specificity=0.95)
    assert (result["lr_positive"].value, result.at_prevalence("1%").precision.value) == approx((18, 9 / 58.5))
    assert "prevalence" in result.precision.reason
    assert np.isnan(result.sensitivity.low)


def test_natural_frequencies():
    assert tuple(ff.from_counts(**SCREENING, prevalence="2 in 10,000").frequencies) == (100_000, 18, 16_663, 2, 83_317)


def test_notes_appear_only_when_they_apply():
    assert codes(ff.from_counts(**SCREENING)) == set()
    assert codes(ff.from_counts(tp=0, fp=0, fn=2, tn=9998)) == {"few-cases", "accuracy-below-baseline"}
    assert codes(ff.from_counts(tp=10, fp=10, fn=10, tn=70)) == {"accuracy-below-baseline"}


def test_explain_works_the_formula():
    text = ff.from_counts(**INFECTIONS).explain("f1")
    assert "2 × 2 / (2 × 2 + 0 + 1)" in text
    assert "not whenever they are equal" in " ".join(text.split())


@pytest.mark.parametrize(
    ("code", "unloaded"),
    [
        ("from fourfold.cli import run; run(['--help'])", "numpy"),
        ("from fourfold.cli import run; run(['demo'])", "matplotlib"),
        ("import fourfold; print(fourfold.evaluate([1, 0], [1, 0]))", "pandas"),
    ],
)
def test_heavy_libraries_load_only_when_needed(code, unloaded):
    subprocess.run([sys.executable, "-c", f"{code}; import sys; assert {unloaded!r} not in sys.modules"], check=True)


@pytest.mark.parametrize(
    ("rates", "expected"),
    [
        ((45 / 47, 0.9), (10_000, 96, 990, 4, 8_910)),
        ((0.9, 0.95), (1_000, 9, 50, 1, 940)),
        ((1, 1), (1_000, 10, 0, 0, 990)),
        ((0.02, 0.9), (10_000, 2, 990, 98, 8_910)),
        ((0.8, 0.99998), (100_000, 800, 2, 200, 98_998)),
    ],
)
def test_natural_frequencies_round_no_outcome_to_nobody(rates, expected):
    assert ff.from_rates(sensitivity=rates[0], specificity=rates[1], prevalence=0.01).frequencies == expected
