"""A quick, seeded part of the coverage study. The bars are fixed, and the studies many enough to clear them."""

from dataclasses import replace

import pytest

from benchmarks.coverage import classes, differences, measuring, page, scores, tables, thresholds
from benchmarks.coverage.measuring import BOOTSTRAP, DEFAULT, FLOOR, WALD
from benchmarks.coverage.population import DESIGNS, Graded, HeavyTailed, Model, Scenario

TEST = Model(0.8, 0.9)
each_design = pytest.mark.parametrize("design", DESIGNS)


def short_of(least, part, scenario, studies, rows=None):
    figures = part.measure(scenario, studies, rows)
    assert figures and min(figure.studies for figure in figures.values()) > studies / 2
    return {row: figure.coverage for (row, _), figure in figures.items() if figure.coverage < least}


@each_design
@pytest.mark.parametrize(("cases", "prevalence", "shared_truth"), [(40, 0.3, False), (400, 0.2, True)])
def test_table_metrics_cover(design, cases, prevalence, shared_truth):
    scenario = Scenario(cases, prevalence, TEST, design, shared_truth and design in ("clusters", "both"))
    assert not short_of(FLOOR, tables.TABLES, scenario, 3000)


@pytest.mark.parametrize(("cases", "prevalence"), [(10, 0.5), (20, 0.1), (300, 0.01), (100_000, 0.0002)])
@pytest.mark.parametrize("model", [Model(0.6, 0.9), Model(0.99, 0.99)], ids=["weak", "sharp"])
def test_table_metrics_cover_with_few_positives(cases, prevalence, model):
    rows = ["Sensitivity", "F1", "MCC", "Kappa", "LR+", "Odds ratio", "Net benefit at 0.1"]
    assert not short_of(FLOOR, tables.TABLES, Scenario(cases, prevalence, model), 4000, rows)


def test_the_study_tells_a_bad_interval_from_a_good_one():
    figures = tables.TABLES.measure(Scenario(20, 0.5, Model(0.95, 0.95)), 2000, ["Sensitivity"], (WALD, BOOTSTRAP))
    coverage = {method: figure.coverage for (_, method), figure in figures.items()}
    # Both shrink to a point when no positive is missed, which happens in 0.975²⁰ = 60% of studies.
    assert coverage[WALD] == pytest.approx(0.4, abs=0.04)
    assert coverage[BOOTSTRAP] == pytest.approx(0.4, abs=0.08)
    assert coverage[DEFAULT] > 0.95


@pytest.mark.parametrize("design", ["clusters", "oversampled"])
def test_ignoring_the_design_would_not_cover(design):
    class Ignoring(Scenario):
        def sample(self, *arguments):
            sample = super().sample(*arguments)
            del sample.design["cluster"]
            return sample

    assert short_of(0.85, tables.TABLES, Ignoring(400, 0.2, TEST, design, design == "clusters"), 1000, ["Sensitivity"])


@each_design
def test_scores_and_probabilities_cover(design):
    assert not short_of(FLOOR, scores.SCORES, Scenario(60, 0.3, Model(0.9, 0.9), design), 500)


@pytest.mark.parametrize("design", ["plain", "both", "oversampled"])
def test_drawn_ranking_metrics_cover(design):
    assert not short_of(FLOOR, scores.RANKS, Scenario(100, 0.1, Model(0.645, 0.645), design), 300)


@each_design
def test_paired_differences_cover(design):
    scenario = Scenario(80, 0.3, TEST, design, rival=TEST.weaker())
    assert not short_of(FLOOR, differences.PAIRED_LABELS, scenario, 300)
    assert not short_of(FLOOR, differences.PAIRED_SCORES, scenario, 300, differences.SCORES[::2])


@pytest.mark.parametrize("design", ["plain", "both"])
def test_equal_models_are_called_different_no_more_often_than_the_level_allows(design):
    assert not short_of(0.95, differences.EQUAL_MODELS, Scenario(120, 0.3, TEST, design), 500)


def test_unequal_models_are_called_different():
    scenario = Scenario(600, 0.3, TEST, rival=TEST.weaker().weaker())
    assert len(short_of(0.05, differences.EQUAL_MODELS, scenario, 40)) == 4


@each_design
def test_a_promise_is_kept_at_least_as_often_as_stated(design):
    scenario = Scenario(500, 0.3, TEST, design)
    assert not short_of(0.95, thresholds.KEPT, replace(scenario, shared_truth=design == "clusters"), 500)


def test_rates_at_a_chosen_threshold_cover():
    rows = [row for row, (rule, _) in thresholds.CORRECTED.items() if rule == "youden"]
    assert not short_of(FLOOR, thresholds.OPTIMA, Scenario(40, 0.3, Model(0.82, 0.82)), 500, rows)


@pytest.mark.parametrize("model", [Graded(0.8, 0.85), HeavyTailed(0.8, 0.85)], ids=["ties", "heavy tails"])
def test_awkward_scores_cover(model):
    rows = ["Average precision", "Log loss", "Calibration slope"]
    assert not short_of(FLOOR, scores.SCORES, Scenario(150, 0.3, model, "weights"), 500, rows)
    assert not short_of(FLOOR, scores.RANKS, Scenario(36, 0.5, model), 400, ["Partial AUC to 0.1"])


def test_the_top_class_calibration_covers_with_few_mistakes():
    scenario = Scenario(80, 0.5, classes.Scorer(0.95, 0.95), classes=4)
    assert not short_of(FLOOR, classes.CLASSES, scenario, 300, ["Several classes: calibration slope"])


def test_a_paired_specificity_covers_where_one_positive_places_the_cut():
    model = Model(0.9, 0.92, spread=1.6)
    scenario = Scenario(100, 0.1, model, rival=model.weaker().weaker(), likeness=0.8)
    rows = ["Paired difference: Specificity at sensitivity 0.9"]
    assert not short_of(FLOOR, differences.PAIRED_RANKS, scenario, 300, rows)


@pytest.mark.parametrize(("coverage", "listed"), [(0.96, False), (0.995, True)])
def test_a_large_sample_mean_is_listed_only_if_it_stays_high_on_more_studies(coverage, listed):
    def simulate(scenario, random, studies, rows, methods, outcomes):
        """The first, small pass is lucky."""
        held = random.random(studies) < (1 if studies == 50 else coverage)
        outcomes.add("row", DEFAULT, 1.0, 0.0, 2.0 * held)

    part = measuring.Part("part", ["row"], [Scenario(2000, 0.3, TEST)], simulate, lambda scenario: 50)
    summaries = measuring.run(part)
    assert summaries["row", "plain", DEFAULT].large.coverage == pytest.approx(coverage, abs=0.015)
    assert ("wider than needed" in page.shortfalls(part.rows, summaries)) == listed
