import pytest
from studies import SCREENING, rows_of

import fourfold as ff


# Wilson's interval of 125/140 is 83.1% to 93.4%, and that of 10/60 is 9.3% to 28.0%.
@pytest.mark.parametrize(
    ("rule", "verdict"),
    [
        ("sensitivity>=0.83", "pass"),
        ("Recall ≥ 84 %", "inconclusive"),
        ("sensitivity>.94", "fail"),
        ("fpr<=0.29", "pass"),
        ("type I error < 9%", "fail"),
        ("fbeta(2)>=0.5", "pass"),
        ("mcc>-0.1", "pass"),
    ],
)
def test_verdicts(rule, verdict):
    check = ff.from_counts(**SCREENING).check(rule)
    assert (check.verdict, bool(check)) == (verdict, verdict == "pass")


def test_nothing_passes_without_an_interval():
    for result in (
        ff.from_counts(tp=0, fp=5, fn=0, tn=5),
        ff.from_counts(**SCREENING, interval="none"),
        ff.from_counts(tp=5, fp=0, fn=0, tn=5, interval="bootstrap"),
        ff.from_rates(sensitivity=0.99, specificity=0.9),
    ):
        assert result.check("sensitivity>=0").verdict == "inconclusive"


@pytest.mark.parametrize(("least", "verdict"), [(0.87, "pass"), (0.92, "fail")])
def test_the_cases_that_an_inconclusive_check_asks_for_settle_it(least, verdict):
    rule = f"sensitivity>={least}"
    growth = 1 + ff.from_counts(**SCREENING).check(rule).more_cases / 200
    larger, smaller = ({cell: round(n * growth * f) for cell, n in SCREENING.items()} for f in (1.1, 0.8))
    assert [ff.from_counts(**cells).check(rule).verdict for cells in (larger, smaller)] == [verdict, "inconclusive"]


def test_indeterminate_results_pass_only_at_their_worst_and_fail_only_at_their_best():
    result = ff.evaluate([1] * 1000, [1] * 800 + [0] * 50 + ["?"] * 150, indeterminate="?")
    verdicts = [result.check(f"sensitivity>={least}").verdict for least in (0.75, 0.9, 0.958, 0.97)]
    assert verdicts == ["pass", "inconclusive", "inconclusive", "fail"]


def test_a_rule_can_be_asked_of_every_group():
    truth, predicted = rows_of(tp=900, fp=0, fn=100, tn=0)
    result = ff.evaluate(truth, predicted, by=["north"] * 850 + ["south"] * 150)
    assert result.check("sensitivity>=0.8")
    check = result.check("sensitivity>=0.8", every_group=True)
    assert (check.verdict, check.parts["north"].verdict) == ("fail", "pass")


@pytest.mark.parametrize(
    "rule",
    ["", "sensitivity", "sensitivity=0.9", "sensitivity=>0.9", "sensitivity>=", "sensitivity>=90", "sensitivity>=0,9",
     "sensitivity>=baseline", "sensitivity>=nan", "sens>=0.9", "0.9<=sensitivity", "auc>=0.9", None],
)  # fmt: skip
def test_malformed_rules_are_refused(rule):
    with pytest.raises(ff.InputError):
        ff.from_counts(**SCREENING).check(rule)


@pytest.mark.parametrize("bar", [0.9, 0.8999, 0.89997])
def test_the_grounds_show_which_side_of_the_bar_a_limit_is_on(bar):
    result = ff.from_counts(tp=8996, fp=1, fn=935, tn=20)
    printed = float(result.check(f"recall>={bar}").text.split(" is ")[1].partition("%")[0]) / 100
    assert abs(printed - bar) > 1e-9
    assert (printed > bar) == (result.sensitivity.low > bar)
