"""Made-up predictions."""

import numpy as np


def binary(rows, prevalence=0.3, seed=0):
    """The truth as int64, a score of both signs, and that score as a probability."""
    random = np.random.default_rng([seed, rows])
    truth = (random.random(rows) < prevalence).astype(np.int64)
    truth[:2] = 0, 1
    score = random.normal(size=rows) + 1.5 * truth - 1
    return truth, score, 1 / (1 + np.exp(-score))


def noisy(values, seed=1):
    return values + np.random.default_rng(seed).normal(0, 0.5, len(values))


def weights(rows):
    return np.random.default_rng(2).lognormal(size=rows)


def codes(rows, distinct, seed=3):
    return np.random.default_rng(seed).integers(distinct, size=rows)


def classes(rows, distinct):
    truth = codes(rows, distinct)
    return truth, np.where(np.random.default_rng(4).random(rows) < 0.8, truth, codes(rows, distinct, seed=5))
