import numpy as np
import pytest
from scipy import stats
from statsmodels.stats.proportion import proportion_confint

import fourfold as ff


def passes(positives, rate, rule):
    """The exact chance that a study of this size passes, by fourfold's own check."""
    found = np.arange(positives + 1)
    passing = [bool(ff.from_counts(tp=k, fn=positives - k, fp=0, tn=1).check(rule)) for k in found]
    return stats.binom.pmf(found, positives, rate) @ passing


def binormal_studies(plan, auc, studies):
    random = np.random.default_rng(0)
    truth = np.repeat([1, 0], [plan.positives, plan.negatives])
    shift = 2**0.5 * stats.norm.ppf(auc)
    return [ff.evaluate(truth, score=random.normal(size=len(truth)) + shift * truth) for _ in range(studies)]


def test_a_margin_takes_the_fewest_cases_that_reach_it():
    plan = ff.plan(sensitivity=0.9, specificity="85%", prevalence="1/10", margin=0.05)
    for size, rate in (plan.positives, 0.9), (plan.negatives, 0.85):
        widths = [np.ptp(proportion_confint(rate * n, n, method="wilson")) for n in (size, size - 1)]
        assert widths[0] <= 0.1 < widths[1]
    assert plan.people == 10 * plan.positives


@pytest.mark.parametrize(("rate", "least", "power"), [(0.9, 0.8, 0.8), (0.99, 0.9, 0.9), (1, 0.95, 0.8)])
def test_a_planned_study_passes_as_often_as_promised(rate, least, power):
    rule = f"sensitivity>={least}"
    size = ff.plan(sensitivity=rate, require=rule, power=power).positives
    assert min(passes(size + more, rate, rule) for more in (0, 1, 7)) >= power > passes(size - 1, rate, rule)


def test_a_cohort_passes_two_rules_as_often_as_promised():
    rules = ["sensitivity>=0.8", "fpr<=0.1"]
    plan = ff.plan(sensitivity=0.9, specificity=0.95, prevalence=0.3, require=rules)
    draws = np.random.default_rng(0).multinomial(plan.people, [0.27, 0.035, 0.03, 0.665], 1000)
    passed = [all(ff.from_counts(tp=tp, fp=fp, fn=fn, tn=tn, require=rules).checks) for tp, fp, fn, tn in draws]
    assert 0.78 < np.mean(passed) < 0.95


@pytest.mark.parametrize(("auc", "least", "prevalence"), [(0.85, 0.75, None), (0.95, 0.9, 0.1)])
def test_a_planned_auc_study_passes_as_often_as_promised(auc, least, prevalence):
    plan = ff.plan(auc=auc, prevalence=prevalence, require=f"auc>={least}")
    passed = [bool(study.check(f"auc>={least}")) for study in binormal_studies(plan, auc, 600)]
    assert 0.765 < np.mean(passed) < 0.88


def test_a_planned_auc_study_has_the_wanted_width():
    studies = binormal_studies(ff.plan(auc=0.8, prevalence=0.2, margin=0.05), 0.8, 200)
    assert 0.095 < np.mean([study.roc_auc.high - study.roc_auc.low for study in studies]) < 0.102


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"margin": 0.05}, "what you expect"),
        ({"sensitivity": 0.9}, "goal"),
        ({"sensitivity": 0.9, "margin": 5}, "5%"),
        ({"sensitivity": 0.9, "margin": 1e-9}, "more than"),
        ({"sensitivity": 0.9, "margin": 0.05, "power": 0.9}, "require="),
        ({"sensitivity": 0.9, "require": "sensitivity>=0.9"}, "below what you expect"),
        ({"sensitivity": 0.9, "require": "specificity>=0.8"}, "specificity="),
        ({"sensitivity": 0.9, "require": "f1>=0.8"}, "Cannot plan"),
    ],
)
def test_refusals(options, cause):
    with pytest.raises(ff.InputError, match=cause):
        ff.plan(**options)
