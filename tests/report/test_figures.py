import numpy as np
import pytest
from matplotlib.figure import Figure
from report.gallery import MARKER, RESULTS, RISK, TRUTH
from sklearn import metrics

import fourfold as ff
from fourfold._results import report
from fourfold._results.report.catalogue import figure


def line(result, kind, number=0):
    series = figure(result, kind).drawing.series[number]
    return np.array(series.x), np.array(series.y)


@pytest.mark.parametrize("size", [600, 60_000])
def test_thinned_curves_keep_their_areas(size):
    random = np.random.default_rng(size)
    truth = random.random(size) < 0.2
    scores = random.normal(truth)
    result = ff.evaluate(truth, score=scores, interval="none")
    for kind, area in [("roc", metrics.roc_auc_score), ("precision-recall", metrics.average_precision_score)]:
        x, y = line(result, kind)
        assert len(x) <= 1000
        assert np.trapezoid(y, x) == pytest.approx(area(truth, scores), abs=0.002)


def test_the_calibration_of_many_rows_matches_the_librarys_table():
    random = np.random.default_rng(1)
    risk = random.beta(1, 4, 50_000)
    result = ff.evaluate(random.random(len(risk)) < risk, score=risk)
    table, drawn = result.curve("calibration"), figure(result, "calibration").drawing.series[1]
    expected = table[["predicted", "observed", "observed_low", "observed_high"]].to_numpy().T
    np.testing.assert_allclose([drawn.x, drawn.y, drawn.low, drawn.high], expected, atol=1e-3)


@pytest.mark.parametrize("direction", ["higher", "lower"])
def test_the_bars_are_each_classes_histogram(direction):
    edges, shares = line(ff.evaluate(TRUTH, score=MARKER, direction=direction), "scores")
    counts, _ = np.histogram(MARKER[TRUTH].clip(edges[0], edges[-1]), edges)
    np.testing.assert_allclose(shares, counts / TRUTH.sum())


def test_the_decision_curve_is_net_benefit():
    risks, benefits = line(RESULTS["probabilities"](), "decision-curve")
    calls = RISK[:, None] >= risks
    expected = (calls[TRUTH].sum(0) - calls[~TRUTH].sum(0) * risks / (1 - risks)) / len(TRUTH)
    np.testing.assert_allclose(benefits, expected, atol=1e-12)


def test_the_matrix_has_actual_classes_as_rows():
    grid = figure(RESULTS["counts"](), "matrix").drawing
    assert grid.texts == (("125\n89.3%", "15\n10.7%"), ("10\n16.7%", "50\n83.3%"))


def test_a_forest_shows_each_groups_interval():
    result = RESULTS["chosen"]()
    row, north = figure(result, "groups").drawing.rows[0], result.groups["North"].roc_auc
    assert (row.label, row.value, row.low, row.high) == ("North", north.value, north.low, north.high)


def test_plot_draws_on_the_given_axes_with_words_on_them():
    ax = Figure().subplots()
    assert RESULTS["probabilities"]().plot("ROC", ax=ax) is ax
    assert (ax.get_xlabel(), ax.get_ylabel()) == ("False positive rate (1 − specificity)", "Sensitivity")


def test_one_figure_can_be_a_pdf(tmp_path):
    report.save(RESULTS["counts"](), tmp_path / "matrix.pdf", figure="matrix")
    assert b"/Subtype /Image" not in (tmp_path / "matrix.pdf").read_bytes()


@pytest.mark.parametrize(
    ("kind", "message"), [("rocc", "Did you mean 'roc'"), ("calibration", "needs probabilities.*It has: .*matrix")]
)
def test_a_figure_that_cannot_be_drawn_says_why(kind, message):
    with pytest.raises(ff.InputError, match=message):
        RESULTS["counts"]().plot(kind)
