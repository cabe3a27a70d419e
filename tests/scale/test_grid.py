"""What runs on the grid of scores, what is refused, and how little comes back from an engine."""

import duckdb
import numpy as np
import polars as pl
import pytest
from scale.lazy import assert_same, study

import fourfold as ff
from fourfold._inputs.engines import tallies
from fourfold._inputs.engines.table import Table

TABLE = study(60_000)


def both(table=TABLE, **options):
    return (ff.evaluate("y", score="risk", data=data, **options) for data in (table.lazy(), table))


@pytest.fixture
def fetched(monkeypatch):
    """The number of rows in each answer of an engine."""
    sizes, fetch = [], Table.fetch

    def counting(table, query):
        found = fetch(table, query)
        sizes.append(len(next(iter(found.values()))))
        return found

    monkeypatch.setattr(Table, "fetch", counting)
    return sizes


@pytest.mark.parametrize("direction", ["higher", "lower"])
def test_every_point_of_a_curve_on_the_grid_is_a_point_of_the_whole_curve(direction):
    grid, whole = (each.curve("roc", library="polars") for each in both(direction=direction, weight="w"))
    assert 2000 < len(grid) < len(whole) / 10
    same = grid.join(whole, on="threshold")
    assert len(same) == len(grid)
    for rate in "fpr", "sensitivity":
        assert same[rate].to_numpy() == pytest.approx(same[f"{rate}_right"].to_numpy())
        assert np.diff(grid[rate]).max() < np.diff(whole[rate]).max() + 0.005


@pytest.mark.parametrize("order", ["rising", "falling"])
@pytest.mark.parametrize("power", [1, 60])
def test_the_grid_is_fine_however_the_rows_are_ordered_and_the_scores_skewed(order, power):
    risk = np.random.default_rng(1).random(len(TABLE)) ** power
    table = TABLE.with_columns(risk=risk).sort("risk", descending=order == "falling")
    found, _ = both(table, metric="auc")
    assert np.diff(found.curve_columns("roc")["fpr"]).max() < 0.02


@pytest.mark.parametrize("rule", ["youden", "sensitivity>=0.9", "specificity>=0.9"])
def test_a_threshold_rule_chooses_on_the_grid_and_counts_exactly(rule):
    found, expected = both(threshold=rule)
    assert found.counts == expected.at(found.threshold.value).counts
    assert found.youden.value == pytest.approx(expected.youden.value, abs=0.002)
    assert rule == "youden" or found.check(rule)
    assert "grid of" in next(note.text for note in found.notes if note.code == "score-grid")


@pytest.mark.parametrize("sharpness", [1, 6])
def test_calibration_is_close_to_that_of_all_rows(sharpness):
    odds = (pl.col("risk") / (1 - pl.col("risk"))) ** sharpness
    found, expected = both(TABLE.with_columns(risk=odds / (1 + odds)))
    for name in "calibration_intercept", "calibration_slope":
        assert found[name].value == pytest.approx(expected[name].value, rel=1e-5)
    curves = [each.curve_columns("calibration") for each in (found, expected)]
    # Both put the edges of their bins on grids of their own, which moves a point by far less than its interval.
    width = curves[1]["observed_high"] - curves[1]["observed_low"]
    for name in "predicted", "observed", "observed_low":
        assert (np.abs(curves[0][name] - curves[1][name]) < width / 4).all()


def test_with_clusters_the_grid_gives_no_interval_that_ignores_them():
    found, _ = both(cluster="patient")
    for curve, column in ("calibration", "observed"), ("net-benefit", "net_benefit"):
        assert np.isfinite(found.curve_columns(curve)[column]).all()
        assert np.isnan(found.curve_columns(curve)[f"{column}_low"]).all()
    assert "no intervals" in str(found)


@pytest.mark.parametrize("options", [{}, {"cluster": "patient", "by": "site", "threshold": 0.3}])
def test_reports_say_that_they_use_a_grid(tmp_path, options):
    found, _ = both(**options)
    found.save(tmp_path / "report.html")
    assert "use a grid of" in (tmp_path / "report.html").read_text(encoding="utf-8")
    assert f"{found.roc_auc.value:.3f}" in str(found.explain("auc"))


def test_many_small_groups_are_exact_and_their_rests_on_the_grid():
    found, expected = both(TABLE.with_columns(g=pl.col("patient") % 150), by="g", metric="auc,ap")
    assert_same(found.to_dict()["groups"], expected.to_dict()["groups"])
    assert "The rest of the rows" in found.notes[0].text
    for ours, exact in zip(found.group_differences, expected.group_differences, strict=True):
        assert [ours.value, ours.low] == pytest.approx([exact.value, exact.low], abs=0.002)


@pytest.mark.parametrize(
    ("options", "named"),
    [
        ({"metric": "partial_auc(0.1)"}, "partial_auc"),
        ({"require": "ks>=0.2"}, "'ks'"),
        ({"interval": "bootstrap"}, "bootstrap"),
        ({"threshold": "youden", "cluster": "patient"}, "threshold rule 'youden'"),
    ],
)
def test_what_needs_the_rows_is_refused_by_name(options, named):
    with pytest.raises(ff.InputError, match=f"{named}.*needs the rows in memory"):
        ff.evaluate("y", score="risk", data=TABLE.lazy(), **options)


def test_several_scores_and_scores_as_text_are_refused():
    with pytest.raises(ff.InputError, match=r"Several scores \('risk', 'w'\)"):
        ff.compare("y", score=["risk", "w"], data=TABLE.lazy())
    with pytest.raises(ff.InputError, match="cast the column"):
        ff.evaluate("y", score="site", data=TABLE.lazy())


def test_data_that_changes_between_questions_is_refused():
    connection = duckdb.connect()
    connection.from_arrow(TABLE.to_arrow()).create("log")
    found = ff.evaluate("y", score="risk", data=connection.table("log"))
    assert connection.sql("show tables").fetchall() == [("log",)]
    connection.execute("insert into log (y, risk) values (1, 0.5)")
    with pytest.raises(ff.InputError, match="other rows"):
        found.at_prevalence(0.1)


def test_only_sums_come_back(fetched):
    ff.compare("y", ["old", "new"], data=TABLE.lazy(), cluster="patient").to_dict()
    ff.evaluate("y", score="risk", data=TABLE.lazy(), cluster="patient", threshold=0.3).to_dict()
    assert max(fetched) < 8000 < TABLE["patient"].n_unique()


def test_all_groups_share_one_ranking_query(fetched):
    found = ff.evaluate("y", score="risk", data=TABLE.lazy(), by=["site", "sex"], prevalence=0.1, threshold=0.3)
    asked = len(fetched)
    found.to_dict(), str(found)
    assert len(fetched) == asked <= 6


def test_weighted_clusters_come_back_as_one_if_alike_and_else_have_a_limit(monkeypatch):
    monkeypatch.setattr(tallies, "MOST_SUMS", 5000)
    table, options = TABLE.with_columns(w=10 - 9 * pl.col("y")), {"cluster": "patient", "weight": "w"}
    assert_same(*(ff.evaluate("y", "old", data=data, **options) for data in (table.lazy(), table)))
    with pytest.raises(ff.InputError, match="more than 5,000 sums"):
        ff.evaluate("y", "old", data=TABLE.lazy(), cluster="patient", weight="w")


def test_a_bootstrap_draws_identical_clusters_one_by_one():
    options = {"cluster": "patient", "interval": "bootstrap", "metric": "f1"}
    found, expected = (ff.evaluate("y", "old", data=data, **options).f1 for data in (TABLE.lazy(), TABLE))
    assert found.high - found.low == pytest.approx(expected.high - expected.low, rel=0.1)
