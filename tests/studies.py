"""Small studies that many tests share."""

import numpy as np
from hypothesis import strategies as st

SCREENING = {"tp": 125, "fp": 10, "fn": 15, "tn": 50}
INFECTIONS = {"tp": 2, "fp": 0, "fn": 1, "tn": 7}

tables = st.fixed_dictionaries(dict.fromkeys(SCREENING, st.integers(0, 40))).filter(lambda cells: any(cells.values()))
full_tables = st.fixed_dictionaries(dict.fromkeys(SCREENING, st.integers(1, 40)))


def rows_of(tp, fp, fn, tn):
    return np.repeat([1, 0, 1, 0], [tp, fp, fn, tn]), np.repeat([1, 1, 0, 0], [tp, fp, fn, tn])


@st.composite
def scored(draw, weighted=False):
    """Both classes, with ties, negative scores and infinities."""
    score = st.sampled_from([-np.inf, -1.5, -0.0, 0.0, 0.25, 1.0, np.inf]) | st.floats(-3, 3, width=32)
    rows = draw(st.lists(st.tuples(st.integers(0, 1), score, st.integers(1, 5)), max_size=30))
    truth, scores, weights = map(np.array, zip((1, draw(score), 1), (0, draw(score), 2), *rows, strict=True))
    return (truth, scores, weights / 2) if weighted else (truth, scores)


def risks(size, seed=0, prevalence=0.3):
    """The truth, and probabilities that are informative but not calibrated."""
    random = np.random.default_rng(seed)
    truth = (random.random(size) < prevalence).astype(int)
    return truth, 1 / (1 + np.exp(1 - 1.4 * truth - random.normal(size=size)))


def figures(result):
    return [getattr(each, part) for each in result.metrics.values() for part in ("value", "low", "high")]


def cells(result):
    return list(result.counts)


def codes(result):
    return {note.code for note in result.notes}
