import copy
import pickle
from concurrent.futures import ProcessPoolExecutor
from functools import reduce
from multiprocessing import get_context
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scale.lazy import assert_same, study

import fourfold as ff

COLUMNS = {name: column.to_numpy() for name, column in study(300).to_dict().items()}
SAVED = Path(__file__).with_name("version-1.accumulator")


def columns(roles, rows=slice(None)):
    return {role: COLUMNS[name][rows] for role, name in roles.items()}


@given(
    output=st.sampled_from([{"predicted": "old"}, {"score": "risk"}, {"truth": "kind", "predicted": "guess"}]),
    design=st.sets(st.sampled_from([("weight", "w"), ("count", "n")])),
    cuts=st.lists(st.integers(0, 300), max_size=6).map(sorted),
    random=st.randoms(use_true_random=False),
)
def test_any_batches_merged_in_any_order_give_the_result_of_all_rows(output, design, cuts, random):
    roles, states = {"truth": "y"} | output | dict(design), [ff.Accumulator() for _ in range(3)]
    for rows in np.split(np.argsort(COLUMNS["y"]), cuts):
        random.choice(states).update(**columns(roles, rows))
    random.shuffle(states)
    options = {"threshold": 0.3, "prevalence": 0.1} if "score" in roles else {}
    assert_same(reduce(ff.Accumulator.merge, states).result(**options), ff.evaluate(**columns(roles), **options))


def test_spellings_may_differ_between_batches():
    state = ff.Accumulator().update([True, False], [1, 1]).update(["1.0", " 0"], np.array([0.0, 0.0], np.float32))
    assert tuple(state.result().counts) == (1, 1, 1, 1)
    state = ff.Accumulator(positive="ill").update(["Ill"], ["ill "]).update(["well"], ["ILL"])
    assert tuple(state.result().counts) == (1, 1, 0, 0)


def test_an_unforeseen_label_can_be_declared_at_the_end():
    state = ff.Accumulator(positive="yes").update(["yes", "no", "no"], ["yes", "no", "?"])
    with pytest.raises(ff.InputError, match=r"third: '\?'"):
        state.result()
    assert state.result(negative=["no", "?"]).counts.tn == 2


@pytest.mark.parametrize(
    ("batch", "message"),
    [
        ({"truth": [1, 0], "score": [0.5]}, "same length"),
        ({"truth": [], "score": [0.5]}, "no rows"),
        ({"truth": [1, 0], "score": [0.5, np.nan]}, "missing"),
        ({"truth": [1, 0], "score": [0.5, 1], "weight": [1, -1]}, "not negative"),
        ({"truth": [1, 0], "predicted": [1, 0]}, "already holds scores"),
        ({"truth": [1, 0], "score": [2**60, 2**60 + 1]}, "same type of score"),
        ({"truth": [1, 0]}, "either"),
    ],
)
def test_a_refused_batch_changes_nothing(batch, message):
    state = ff.Accumulator().update([1, 0], score=[0.75, 0.5])
    before = pickle.dumps(state)
    with pytest.raises(ff.InputError, match=message):
        state.update(**batch)
    assert pickle.dumps(state) == before


def test_arrays_results_copies_and_merged_states_stay_apart():
    truth, score, weight = np.array([1, 0, 1], np.uint8), np.array([0.9, 0.5, 0.1]), np.array([3.0, 1, 1])
    state = ff.Accumulator().update(truth, score=score, weight=weight)
    truth[:], score[:], weight[:] = 0, 0, 1
    earlier, twin, total = state.result(), copy.copy(state), ff.Accumulator().merge(state)
    state.update([1], score=[0.95])
    assert [each.roc_auc.value for each in (earlier, twin.result(), total.result())] == [0.75] * 3
    assert state.result().roc_auc.value == 0.8


def test_scores_keep_their_own_precision():
    state = ff.Accumulator().update([1], score=np.float32([0.7])).update([0], score=np.float32([0.5]))
    assert state.result(threshold=0.7).counts.tp == 1
    state = ff.Accumulator(direction="lower").update([1], score=[2**62]).update([0], score=np.uint64([2**62 + 1]))
    assert state.result().roc_auc.value == 1


def test_dropped_rows_are_counted_over_all_batches():
    state = ff.Accumulator(missing="drop").update([None], [1]).update([], [])
    with pytest.raises(ff.InputError, match="no rows"):
        state.result()
    result = state.update([1, 0], [1, None]).result()
    assert (result.rows, result.notes[0].code) == ((1, 2), "rows-dropped")


def test_the_state_of_labels_has_a_fixed_size():
    state, batch = ff.Accumulator(), columns({"truth": "kind", "predicted": "guess", "weight": "w"})
    sizes = [len(pickle.dumps(state.update(**batch))) for _ in range(50)]
    assert max(sizes) < sizes[1] + 20


def test_ids_are_refused_even_when_they_come_a_few_at_a_time():
    state = ff.Accumulator().update([1] * 4000, np.arange(4000) + 0.5)
    with pytest.raises(ff.InputError, match="look like scores"):
        state.update([1] * 4000, np.arange(4000) + 0.25)


def test_unlike_accumulators_do_not_merge():
    state = ff.Accumulator(positive=1)
    assert state.merge(ff.Accumulator(positive=True)) is state
    for other in ff.Accumulator(positive=0), ff.Accumulator(positive=1, direction="lower"), state, [1, 0]:
        with pytest.raises(ff.InputError, match=r"differ in|itself|another Accumulator"):
            state.merge(other)


def test_states_pass_between_processes():
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        theirs = pool.submit(ff.Accumulator().update, [1, 0], score=[0.5, 0.25]).result()
    assert theirs.update([0], score=[0.75]).result().roc_auc.value == 0.5


@pytest.mark.parametrize("roles", [{"predicted": "new", "weight": "w"}, {"score": "risk", "count": "n"}])
def test_a_saved_state_goes_on_where_it_stopped(tmp_path, roles):
    roles, state = {"truth": "y", **roles}, ff.Accumulator(positive=1)
    for rows in slice(0), slice(100), slice(100, None):
        state.update(**columns(roles, rows)).save(tmp_path / "state")
        state = ff.Accumulator.load(tmp_path / "state")
    assert_same(state.result(), ff.evaluate(**columns(roles), positive=1))
    assert [each.name for each in tmp_path.iterdir()] == ["state"]


def test_a_file_of_version_1_loads():
    """It holds ill at 9, 8, 7, 4 weighing 1, 2, 1, 2, well at 6, 5, 3, 2, 1 weighing 1, 1, 3, 1, 2, and a gap."""
    result = ff.Accumulator.load(SAVED).result(threshold=6)
    assert result.roc_auc.value == pytest.approx(44 / 48)
    assert (tuple(result.counts), result.rows) == ((4, 1, 2, 7), (9, 1))


def test_any_damage_is_refused(tmp_path):
    whole, path = SAVED.read_bytes(), tmp_path / "state"
    flipped = [whole[:at] + bytes([whole[at] ^ 1]) + whole[at + 1 :] for at in range(len(whole))]
    for content in [*flipped, *(whole[:at] for at in range(len(whole))), whole + b"\n"]:
        path.write_bytes(content)
        with pytest.raises(ff.InputError, match=r"damaged|not a saved accumulator"):
            ff.Accumulator.load(path)


def test_newer_foreign_and_absent_files_are_refused(tmp_path):
    (tmp_path / "newer").write_bytes(SAVED.read_bytes().replace(b"accumulator 1", b"accumulator 2"))
    (tmp_path / "pickled").write_bytes(pickle.dumps(ff.Accumulator()))
    for name, message in ("newer", "Upgrade"), ("pickled", "not a saved accumulator"), ("none", "no such file"):
        with pytest.raises(ff.InputError, match=message):
            ff.Accumulator.load(tmp_path / name)


def test_a_failed_save_keeps_the_old_file(tmp_path, monkeypatch):
    def full(_):
        raise OSError(28, "No space left on device")

    (path := tmp_path / "state").write_bytes(b"old")
    monkeypatch.setattr("os.fsync", full)
    with pytest.raises(ff.InputError, match="no space left"):
        ff.Accumulator().save(path)
    assert (path.read_bytes(), [*tmp_path.iterdir()]) == (b"old", [path])
