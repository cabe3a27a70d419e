"""A label that the user names is a class, even if it is one of the files' words for a missing value."""

import pandas as pd
import pytest

import fourfold as ff
from fourfold._inputs.files import separated

WRITERS = {
    "csv": lambda frame, path: frame.to_csv(path, index=False),
    "long.csv": lambda frame, path: frame.to_csv(path, index=False),
    "xlsx": lambda frame, path: frame.to_excel(path, index=False),
    "parquet": lambda frame, path: frame.to_parquet(path),
    "jsonl": lambda frame, path: frame.to_json(path, orient="records", lines=True),
}


@pytest.fixture(params=WRITERS)
def saved(request, tmp_path, monkeypatch):
    if request.param == "long.csv":
        monkeypatch.setattr(separated, "STREAMED_FROM", 0)

    def save(**columns):
        WRITERS[request.param](pd.DataFrame(columns), path := tmp_path / f"a.{request.param}")
        return path

    return save


def test_indeterminate_results_are_not_dropped(saved):
    truth = ["yes", "yes", "yes", "no", "N/A", "no", "no"]
    predicted = ["yes", "N/A", " n/a", "no", "yes", "NA", None]
    path = saved(truth=truth, predicted=predicted)
    expected = ff.evaluate(truth[:4], predicted[:4], indeterminate="N/A")
    for names in (), ("truth", "predicted"):
        found = ff.evaluate(*names, data=path, indeterminate="N/A", missing="drop")
        assert found.context.rows.dropped == 3
        assert found.to_dict()["metrics"] == expected.to_dict()["metrics"]


@pytest.mark.parametrize(("word", "limit"), [("NA", None), ("null", None), ("NaN", "1kB")])
def test_a_side_may_be_named_so(saved, word, limit):
    path = saved(y=[word, "EU", word, "EU"] * 9, s=[0.9, 0.5, 0.4, 0.1] * 9)
    assert ff.evaluate("y", score="s", data=path, positive=word, memory_limit=limit).auc.value == 0.75
    assert ff.evaluate("y", score="s", data=path, negative=word.lower(), memory_limit=limit).auc.value == 0.25


def test_classes_may_be_named_so_but_groups_stay_missing(saved):
    path = saved(y=["NA", "EU", "AS", "NA"], p=["NA", "EU", "NA", "NA"], site=["a", "a", "b", "NA"])
    assert ff.evaluate("y", "p", data=path, labels=["NA", "EU", "AS"]).accuracy.value == 0.75
    assert len(ff.rebalance("y", data=path, method="oversample", positive="NA", negative=["EU", "AS"])) == 4
    with pytest.raises(ff.InputError, match="'site' has 1 missing value"):
        ff.evaluate("y", "p", data=path, labels=["NA", "EU", "AS"], by="site")


def test_indeterminate_is_refused_for_a_score_before_it_is_read(tmp_path):
    (path := tmp_path / "a.csv").write_text("truth,score,b\n1,0.9,1\n0,invalid,0\n")
    for call in (
        lambda: ff.evaluate("truth", score="score", data=path, indeterminate="invalid"),
        lambda: ff.evaluate(data=path, threshold=0.5, indeterminate="invalid"),
        lambda: ff.compare("truth", score=["score", "b"], data=path, indeterminate="invalid"),
        lambda: ff.evaluate([1, 0], score=[0.9, "invalid"], indeterminate="invalid"),
        lambda: ff.Accumulator(indeterminate="invalid").update([1, 0], score=[0.9, "invalid"]),
    ):
        with pytest.raises(ff.InputError, match=r"indeterminate.* is for .*predicted.* labels"):
            call()
    with pytest.raises(ff.InputError, match="Name the predicted column"):
        ff.evaluate(data=path, indeterminate="invalid")
