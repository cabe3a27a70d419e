import re

import numpy as np
import pytest

import fourfold as ff

TRUTH = np.arange(400) % 3 == 0
NOISY = np.random.default_rng(4).normal(size=400) + TRUTH
SCORES = {
    "spread": NOISY,
    "float32": NOISY.astype(np.float32),
    "crowded": 1 - 1e-9 * np.exp(-NOISY),
    "negative and huge": 1e200 * (NOISY - 9),
    "long whole numbers": (2**60 + 1000 * NOISY.round(3).astype(object) // 1).astype(np.int64),
}


def printed(result):
    return re.search(r"Positive when score [≥≤] (\S+)", str(result))[1]


@pytest.mark.parametrize("rule", ["youden", "specificity>=0.2"])
@pytest.mark.parametrize("direction", ["higher", "lower"])
@pytest.mark.parametrize("name", SCORES)
def test_the_printed_threshold_calls_the_same_cases_positive(name, direction, rule):
    asked = {"score": SCORES[name], "direction": direction, "resamples": 100}
    truth = TRUTH if direction == "higher" else ~TRUTH
    chosen = ff.evaluate(truth, threshold=rule, **asked)
    assert ff.evaluate(truth, threshold=printed(chosen), **asked).counts == chosen.counts


@pytest.mark.parametrize(
    ("below", "score", "text"),
    [(2.1, 2.467793761779157, "2.467"), (2.46771, 2.467793761779157, "2.46779"), (2.1, 123.456, "123.456")],
)
def test_it_keeps_the_digits_that_decide_a_case(below, score, text):
    result = ff.evaluate([0, 0, 1, 1], score=[0, below, score, 999], threshold="youden")
    assert (printed(result), result.threshold.value) == (text, score)


def test_a_typed_threshold_prints_as_typed():
    assert printed(ff.evaluate(TRUTH, score=NOISY, threshold=0.123456789)) == "0.123456789"


def test_a_page_and_a_comparison_print_the_short_one_throughout(tmp_path):
    result = ff.evaluate(TRUTH, score=NOISY, threshold="youden", resamples=100)
    result.save(tmp_path / "a.html")
    both = ff.compare(TRUTH, score={"score": NOISY, "other": NOISY**3}, threshold="youden", resamples=100)
    for text in (tmp_path / "a.html").read_text("utf-8"), str(both):
        assert f"≥ {printed(result)}" in text
        assert str(result.threshold) not in text
