import gc
import weakref

import numpy as np
import pytest
from pytest import approx
from sklearn import metrics

import fourfold as ff

RANDOM = np.random.default_rng(0)
TRUTH = RANDOM.random(300_000) < 0.2
RISK = 1 / (1 + np.exp(1 - TRUTH - RANDOM.normal(size=len(TRUTH))))
FEW = {
    "rounded": RISK.round(2).clip(0.01, 0.99),
    "float32": RISK.round(3).clip(0.01, 0.99).astype(np.float32),
    "grades": (5 * RISK).astype(np.int8),
    "mostly one value": np.where(RISK > 0.8, RISK, 0.25),
}


def figures(result, names):
    return [figure for name in names for figure in (result[name].value, result[name].low, result[name].high)]


@pytest.mark.parametrize("kind", FEW)
@pytest.mark.parametrize("direction", ["higher", "lower"])
def test_long_scores_with_few_values_are_tallied_and_give_what_their_rows_give(kind, direction):
    scores, options = FEW[kind], {"direction": direction, "threshold": "youden", "resamples": 200}
    tallied = ff.evaluate(TRUTH, score=scores, **options)
    by_row = ff.compare(TRUTH, score={"a": scores, "b": RISK}, **options).models["a"]
    assert tallied.ranking.design.cases is not None
    assert by_row.ranking.design.cases is None
    signed = scores if direction == "higher" else -scores
    assert tallied.roc_auc.value == approx(metrics.roc_auc_score(TRUTH, signed))
    assert tallied.average_precision.value == approx(metrics.average_precision_score(TRUTH, signed))
    assert (tallied.counts, tallied.rows) == (by_row.counts, by_row.rows)
    names = [*tallied.metrics, "ks", "recall_at(100)"]
    assert figures(tallied, names) == approx(figures(by_row, names), rel=1e-6, abs=1e-8, nan_ok=True)


@pytest.mark.parametrize("design", [{}, {"weight": RISK[:500]}, {"cluster": np.arange(500) // 5}])
def test_a_dropped_result_frees_its_rows_at_once(design):
    gc.disable()
    try:
        result = ff.evaluate(TRUTH[:500], score=RISK[:500], threshold=0.5, **design)
        result.to_dict(), result["ks"]
        ranking = weakref.ref(result.ranking)
        del result
        assert ranking() is None
    finally:
        gc.enable()
