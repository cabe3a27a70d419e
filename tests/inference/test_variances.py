"""Closed-form variances of scores against brute force."""

import numpy as np
import pytest
import statsmodels.api as sm
from pytest import approx
from scipy.special import expit, logit
from scipy.stats import norm
from sklearn import metrics

import fourfold as ff
from fourfold._inference.auc import evidence_of
from fourfold._inference.influence import variance_of

Z = norm.ppf(0.975)


def study(seed, cases=40, decimals=1):
    random = np.random.default_rng(seed)
    truth = np.arange(cases) % 3 == 0
    return truth, *expit(np.round(truth - 0.8 + random.normal(size=(2, cases)), decimals))


def placements(truth, score):
    wins = (np.sign(score[truth][:, None] - score[~truth]) + 1) / 2
    return wins.mean(1), wins.mean(0)


def linear_of(name, truth, score, **options):
    result = ff.evaluate(truth, score=score, **options)
    return result.metric(name).linear(result.ranking, options.get("prevalence"))


@pytest.mark.parametrize("seed", range(3))
def test_delong(seed):
    truth, a, b = study(seed)
    first, second = placements(truth, a), placements(truth, b)
    found = ff.compare(truth, score={"a": a, "b": b}, interval="delong")
    gaps = [one - other for one, other in zip(first, second, strict=True)]
    for estimate, sides in (found.models["a"].roc_auc, first), (found.difference("a", "b", "auc"), gaps):
        value, error = sides[0].mean(), sum(side.var(ddof=1) / len(side) for side in sides) ** 0.5
        assert (estimate.low, estimate.high) == approx((value - Z * error, min(value + Z * error, 1)))
    assert estimate.p_value == approx(2 * norm.sf(abs(value) / error))


def test_obuchowski():
    truth, score, _ = study(0)
    cluster, sides = np.arange(40) // 4 % 7, placements(truth, score)
    a, b = (
        np.bincount(cluster[rows], side - side.mean()) / len(side)
        for rows, side in zip((truth, ~truth), sides, strict=True)
    )
    found = evidence_of(linear_of("auc", truth, score, cluster=cluster), plain=False)
    assert found.variance == approx(7 / 6 * ((a + b) ** 2).sum())


@pytest.mark.parametrize("decimals", [0, 1, 8])
@pytest.mark.parametrize("seed", range(3))
def test_the_jackknife_of_average_precision(seed, decimals):
    truth, score, _ = study(seed, 24, decimals)
    left_out = [metrics.average_precision_score(np.delete(truth, k), np.delete(score, k)) for k in range(24)]
    found, order = linear_of("ap", truth, score), np.lexsort((score, ~truth))
    falls = [scale * values(None, slice(None)) for scale, values in zip(found.scales, found.values, strict=True)]
    assert found.value - np.concatenate(falls) == approx(np.array(left_out)[order], abs=1e-12)
    # The falls are centred before they are scaled, which moves their variance by a term in 1/positives².
    assert variance_of(found) * (23 / 24) ** 2 == approx(23 * np.var(left_out), rel=1 / 8**2)


def calibration(truth, risk, weight, free):
    columns, offset = (np.ones(len(risk)), logit(risk)) if free == 1 else (sm.add_constant(logit(risk)), None)
    model = sm.GLM(truth.astype(float), columns, sm.families.Binomial(), offset=offset, var_weights=weight)
    return model.fit(tol=1e-13).params[-1]


def brier(truth, risk, weight):
    return np.average((truth - risk) ** 2, weights=weight)


WEIGHTED = {
    "average_precision": lambda y, p, w: metrics.average_precision_score(y, p, sample_weight=w),
    "brier": brier,
    "brier_scaled": lambda y, p, w: 1 - brier(y, p, w) / brier(y, np.average(y, weights=w), w),
    "log_loss": lambda y, p, w: -np.average(np.log(np.where(y, p, 1 - p)), weights=w),
    "observed_expected": lambda y, p, w: (w @ y) / (w @ p),
    "calibration_intercept": lambda y, p, w: calibration(y, p, w, 1),
    "calibration_slope": lambda y, p, w: calibration(y, p, w, 2),
}


@pytest.mark.parametrize("prevalence", [None, 0.1])
@pytest.mark.parametrize("name", WEIGHTED)
def test_an_influence_is_the_slope_of_the_metric_in_a_weight(name, prevalence):
    truth, risk, _ = study(1, 24)
    weight, cluster = np.random.default_rng(1).lognormal(size=24), np.arange(24) // 2

    def metric(weight):
        if prevalence:
            weight = weight * np.where(truth, prevalence / (weight @ truth), (1 - prevalence) / (weight @ ~truth))
        return WEIGHTED[name](truth, risk, weight)

    slopes = np.array([(metric(weight * (1 + 1e-6 * row)) - metric(weight)) / 1e-6 for row in np.eye(24)])
    for options, units in ({}, slopes), ({"cluster": cluster}, np.bincount(cluster, slopes)):
        found = linear_of(name, truth, risk, weight=weight, prevalence=prevalence, **options)
        assert found.value == approx(metric(weight))
        assert variance_of(found) == approx(len(units) * units.var(ddof=1), rel=1e-3)
