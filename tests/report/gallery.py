"""A result of every kind, and of every awkward shape, for reports to be made of."""

import numpy as np

import fourfold as ff

_RANDOM = np.random.default_rng(7)
SIZE = 600
TRUTH = _RANDOM.random(SIZE) < 0.3
MARKER = _RANDOM.normal(1.6 * TRUTH)
RISK = 1 / (1 + np.exp(2.1 - 1.6 * MARKER))
OTHER = 1 / (1 + np.exp(1.5 - _RANDOM.normal(TRUTH)))
SITE = _RANDOM.choice(["North", "South", "St Mary's University Hospital"], SIZE)
WEIGHT = _RANDOM.uniform(0.5, 3, SIZE)
PATIENT = _RANDOM.integers(0, 150, SIZE)
GRADE = np.digitize(MARKER, [-1, 0, 1, 2]) + 1
CALL = np.where(_RANDOM.random(SIZE) < 0.05, "invalid", np.where(RISK > 0.3, "yes", "no"))
WORDS = np.where(TRUTH, "yes", "no")
ANIMALS = np.array(["cat", "dog", "guinea pig", "horse", "rabbit"])
ANIMAL = _RANDOM.choice(5, SIZE, p=[0.35, 0.3, 0.2, 0.1, 0.05])
ODDS = np.exp(_RANDOM.normal(2 * np.eye(5)[ANIMAL]))
CHANCES = ODDS / ODDS.sum(1, keepdims=True)
GUESS = np.where(_RANDOM.random(SIZE) < 0.3, _RANDOM.integers(0, 5, SIZE), ANIMAL)
TAGS = _RANDOM.random((SIZE, 4)) < 0.3
MANY = _RANDOM.integers(0, 1000, 20_000)

RESULTS = {
    "counts": lambda: ff.from_counts(tp=125, fp=10, fn=15, tn=50),
    "rare": lambda: ff.from_counts(tp=125, fp=10, fn=15, tn=50, prevalence="2/10000"),
    "perfect": lambda: ff.from_counts(tp=2, fp=0, fn=0, tn=7),
    "never-positive": lambda: ff.from_counts(tp=0, fp=0, fn=3, tn=7),
    "one-class": lambda: ff.from_counts(tp=0, fp=2, fn=0, tn=7),
    "quoted": lambda: ff.from_rates(sensitivity=0.9, specificity=0.95, prevalence=0.01),
    "quoted-alone": lambda: ff.from_rates(sensitivity=0.9, specificity=0.95),
    "one-ratio": lambda: ff.evaluate(TRUTH, RISK > 0.3, metric="dor", interval="log"),
    "indeterminate": lambda: ff.evaluate(WORDS, CALL, positive="yes", indeterminate="invalid", by=SITE),
    "probabilities": lambda: ff.evaluate(TRUTH, score=RISK, threshold=0.3),
    "marker": lambda: ff.evaluate(TRUTH, score=np.exp(2 * MARKER)),
    "chosen": lambda: ff.evaluate(TRUTH, score=-MARKER, direction="lower", threshold="youden", by=SITE),
    "grades": lambda: ff.evaluate(TRUTH, score=GRADE, threshold=4, interval="bootstrap", resamples=200),
    "design": lambda: ff.evaluate(TRUTH, score=RISK, threshold=0.3, weight=WEIGHT, cluster=PATIENT, prevalence=0.01),
    "infinite": lambda: ff.evaluate([1, 1, 0, 0], score=[np.inf, 1e308, -np.inf, 0], threshold=np.inf),
    "yes-no-score": lambda: ff.evaluate(TRUTH, score=RISK > 0.3, threshold=1),
    "huge-whole-scores": lambda: ff.evaluate(TRUTH, score=GRADE + 2**62),
    "constant": lambda: ff.evaluate(TRUTH, score=np.full(SIZE, 0.5)),
    "one-class-score": lambda: ff.evaluate([1, 1, 1], score=[0.2, 0.7, 0.9], threshold=0.5, positive=1),
    "models": lambda: ff.compare(TRUTH, predicted={"old": OTHER > 0.3, "new": RISK > 0.3}, by=SITE),
    "scores": lambda: ff.compare(TRUTH, score={"old": OTHER, "new": RISK, "grade": GRADE / 6}),
    "cuts": lambda: ff.compare(TRUTH, score={"old": OTHER, "new": MARKER}, threshold={"old": 0.3, "new": 0.8}),
    "classes": lambda: ff.evaluate(ANIMALS[ANIMAL], ANIMALS[GUESS], by=SITE, weight=WEIGHT),
    "class-scores": lambda: ff.evaluate(ANIMALS[ANIMAL], score=CHANCES, labels=list(ANIMALS), prevalence="balanced"),
    "class-models": lambda: ff.compare(ANIMAL, predicted={"old": GUESS, "new": CHANCES.argmax(1)}),
    "100-classes": lambda: ff.evaluate(MANY % 100, np.where(MANY % 7, MANY, np.roll(MANY, 1)) % 100),
    "1000-classes": lambda: ff.evaluate(MANY, np.where(np.arange(len(MANY)) % 4, MANY, np.roll(MANY, 1))),
    "labels": lambda: ff.evaluate(TAGS, TAGS ^ (np.roll(TAGS, 1, 0) & np.roll(TAGS, 2, 0))),
    "studies": lambda: ff.compare_independent({"a": RESULTS["counts"](), "b": RESULTS["perfect"]()}),
}
