import numpy as np
import pytest

from fourfold._summaries.ordering import positions, sort_in_place, sorted_with_order
from fourfold._summaries.splitting import rejoined, split_by_class, tallied_by_class

SIZE = 300_000
RANDOM = np.random.default_rng(0)
SCORES = {
    "both signs": RANDOM.normal(size=SIZE),
    "ties and zeros": np.round(RANDOM.normal(size=SIZE), 1),
    "near ties": np.append(1 + RANDOM.integers(1000, size=SIZE - 2) * 2.0**-52, [-np.inf, np.inf]),
    "float32": RANDOM.random(SIZE, np.float32),
    "int64": RANDOM.choice([-(2**63), 0, 2**62], SIZE) + RANDOM.integers(1000, size=SIZE),
    "uint64": RANDOM.integers(2**64, size=SIZE, dtype=np.uint64),
    "one value": np.full(SIZE, 3, np.int8),
}


@pytest.mark.parametrize("kind", SCORES)
def test_rows_follow_their_scores(kind):
    ranked, order = sorted_with_order(SCORES[kind])
    assert np.array_equal(ranked, np.sort(SCORES[kind]))
    assert np.array_equal(SCORES[kind][order], ranked)
    assert np.array_equal(np.sort(order), np.arange(SIZE))


@pytest.mark.parametrize("kind", SCORES)
@pytest.mark.parametrize("prevalence", [0, 0.02, 0.5, 0.9])
def test_splitting_sorting_and_searching_agree_with_numpy(kind, prevalence):
    scores, positive = SCORES[kind], np.random.default_rng(1).random(SIZE) < prevalence
    ((positives, negatives),) = split_by_class(positive, [scores])
    assert np.array_equal(negatives, scores[~positive])
    assert np.array_equal(rejoined(positive, [positives, negatives]), scores)
    for found, own in zip(tallied_by_class(positive, scores), (positives, negatives), strict=True):
        assert all(map(np.array_equal, found, np.unique(own, return_counts=True)))
    sort_in_place(positives, negatives)
    assert np.array_equal(positives, np.sort(scores[positive]))
    assert np.array_equal(negatives, np.sort(scores[~positive]))
    assert np.array_equal(positions(negatives, positives, "right"), negatives.searchsorted(positives, "right"))
