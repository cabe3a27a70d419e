"""Published methods against statsmodels, SciPy and their papers."""

import numpy as np
import pytest
from pytest import approx
from scipy import optimize, stats
from statsmodels.stats.contingency_tables import Table2x2, mcnemar
from statsmodels.stats.multitest import multipletests
from statsmodels.stats.proportion import confint_proportions_2indep, proportion_confint, score_test_proportions_2indep

import fourfold as ff
from fourfold._inference.bounds import level_of
from fourfold._inference.multiplicity import holm
from fourfold._inference.odds import score_interval
from fourfold._inference.proportions import modified_wilson

TABLES = [(125, 10, 15, 50), (18, 1000, 2, 98980), (1, 2, 3, 4), (7, 9, 6, 5)]


def result_of(table, **options):
    return ff.from_counts(**dict(zip(("tp", "fp", "fn", "tn"), table, strict=True)), **options)


def limits(estimate):
    return estimate.low, estimate.high


def paired(both, only_a, only_b, neither):
    calls = {"a": [1, 1, 0, 0, 0], "b": [1, 0, 1, 0, 0]}
    return ff.compare([1, 1, 1, 1, 0], calls, count=[both, only_a, only_b, neither, 5])


@pytest.mark.parametrize("confidence", [0.8, 0.95, 0.999])
@pytest.mark.parametrize(("ours", "theirs"), [("wilson",) * 2, ("clopper-pearson", "beta"), ("jeffreys",) * 2])
def test_proportions(ours, theirs, confidence):
    for found, cases in (1, 10), (5, 10), (29, 30), (125, 140), (3, 10**6):
        result = result_of((found, 0, cases - found, 1), interval=ours, confidence=confidence)
        assert limits(result.sensitivity) == approx(proportion_confint(found, cases, 1 - confidence, theirs))


@pytest.mark.parametrize("interval", ["auto", "wilson", "clopper-pearson", "jeffreys"])
def test_a_proportion_at_either_end_reaches_it(interval):
    result = result_of((10, 10, 0, 0), interval=interval)
    assert (result.sensitivity.high, result.specificity.low) == (1, 0)
    assert 0.6 < result.sensitivity.low == approx(1 - result.specificity.high) and result.sensitivity.low < 0.8


@pytest.mark.parametrize(("cases", "few"), [(50, 2), (51, 3)])
def test_modified_wilson_takes_the_poisson_limit_at_the_smallest_counts(cases, few):
    for found in range(1, 6):
        expected = proportion_confint(found, cases, method="wilson")[0]
        if found <= few:
            expected = stats.chi2.ppf(0.05, 2 * found) / 2 / cases
        assert result_of((found, 0, cases - found, 1)).sensitivity.low == approx(expected)


def test_modified_wilson_of_many_tables_is_that_of_each():
    shares, level = np.random.default_rng(0).integers(11, size=5000) / 10, level_of(0.95)
    each = {share: modified_wilson(share, np.float64(10), level) for share in set(shares)}
    assert np.transpose(modified_wilson(shares, np.full(5000, 10.0), level)) == approx(
        np.array([*map(each.get, shares)])
    )


@pytest.mark.parametrize("table", TABLES)
def test_ratios_on_the_log_scale(table):
    tp, fp, fn, tn = table
    result = result_of(table, interval="log")
    assert limits(result.lr_positive) == approx(Table2x2([[tp, fn], [fp, tn]]).riskratio_confint())
    assert limits(result.lr_negative) == approx(Table2x2([[fn, tp], [tn, fp]]).riskratio_confint())
    assert limits(result.dor) == approx(Table2x2([[tp, fn], [fp, tn]]).oddsratio_confint())


@pytest.mark.parametrize("table", TABLES)
def test_the_score_interval_of_the_odds_ratio_inverts_the_score_test(table):
    tp, fp, fn, tn = table

    def excess(log_ratio):
        test = score_test_proportions_2indep(tp, tp + fn, fp, fp + tn, np.exp(log_ratio), "odds-ratio", correction=True)
        return test.pvalue - 0.05

    centre = np.log(tp * tn / (fp * fn))
    expected = np.exp([optimize.brentq(excess, centre, centre + way) for way in (-6, 6)])
    assert np.ravel(score_interval(np.array(table, float)[:, None], level_of(0.95))) == approx(expected)
    found = result_of(table).dor
    if min(table) > 3:
        assert limits(found) == approx(expected)
    else:
        assert found.low <= expected[0] * (1 + 1e-9) and found.high > expected[1]


@pytest.mark.parametrize(
    ("a", "b"), [((56, 70), (48, 80)), ((9, 10), (3, 10)), ((5, 56), (0, 29)), ((10, 10), (0, 20))]
)
def test_newcombe(a, b):
    results = {name: result_of((x, 1, n - x, 1), interval="wilson") for name, (x, n) in {"a": a, "b": b}.items()}
    found = ff.compare_independent(results).difference("a", "b", "sensitivity")
    assert limits(found) == approx(confint_proportions_2indep(*a, *b, method="newcomb"))


@pytest.mark.parametrize("cells", [(70, 9, 0, 21), (6, 2, 1, 2), (5, 4, 4, 5), (8, 0, 0, 2), (500, 60, 90, 100)])
def test_mcnemar_and_bonett_price(cells):
    found = paired(*cells).difference("a", "b", "sensitivity")
    assert found.p_mcnemar == approx(mcnemar(np.reshape(cells, (2, 2))).pvalue)
    size = sum(cells) + 2
    one, other = (cells[1] + 1) / size, (cells[2] + 1) / size
    reach = stats.norm.ppf(0.975) * np.sqrt((one + other - (one - other) ** 2) / size)
    assert limits(found) == approx((one - other - reach, one - other + reach))


def test_the_paired_accuracy_is_bonett_and_prices_interval_for_being_right():
    calls = {"a": [1, 1, 0, 0] * 2, "b": [1, 0, 1, 0] * 2}
    found = ff.compare([1] * 4 + [0] * 4, calls, count=[6, 2, 1, 2, 1, 1, 4, 8]).difference("a", "b", "accuracy")
    assert limits(found) == approx(limits(paired(14, 6, 2, 3).difference("a", "b", "sensitivity")))


def test_holm():
    p_values = np.array([0.01, 0.04, 0.03, 0.005, 0.04, 0.9])
    expected = multipletests(p_values, method="holm")[1]
    assert holm(p_values) == approx(expected)
    assert holm(np.insert(p_values, 2, np.nan)) == approx(np.insert(expected, 2, np.nan), nan_ok=True)
