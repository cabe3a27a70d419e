import pickle

import numpy as np
import pytest
import sklearn
from pytest import approx
from sklearn import metrics as theirs
from sklearn.datasets import make_classification
from sklearn.linear_model import LogisticRegression, RidgeClassifier
from sklearn.model_selection import GridSearchCV, TunedThresholdClassifierCV, cross_validate
from sklearn.neighbors import KNeighborsClassifier

import fourfold as ff
from fourfold.metrics import scorer

X, Y = make_classification(150, 6, n_informative=4, n_classes=3, random_state=0)
WORDS, SICK = np.array(["cat", "dog", "fox"])[Y], np.where(Y == 0, "ill", "well")
WEIGHTS = np.random.default_rng(0).uniform(0.1, 5, len(Y))
EITHER = "accuracy balanced_accuracy matthews_corrcoef f1_macro precision_weighted neg_log_loss"


@pytest.mark.parametrize(
    ("truth", "names"),
    [
        (Y == 0, f"{EITHER} neg_brier_score f1 roc_auc average_precision"),
        (SICK, f"{EITHER} roc_auc"),
        (WORDS, f"{EITHER} neg_brier_score roc_auc_ovr roc_auc_ovr_weighted roc_auc_ovo"),
    ],
)
def test_scorers_agree_with_those_of_the_same_name(truth, names):
    model = LogisticRegression().fit(X, truth)
    for name in names.split():
        assert scorer(name)(model, X, truth) == approx(theirs.get_scorer(name)(model, X, truth)), name


@pytest.mark.parametrize("model", [LogisticRegression(), RidgeClassifier(), KNeighborsClassifier()])
def test_the_positive_class_may_be_the_first(model):
    expected = theirs.get_scorer("average_precision")(model.fit(X, Y == 0), X, Y == 0)
    assert scorer("average_precision", positive="ill")(model.fit(X, SICK), X, SICK) == approx(expected)


def test_one_of_several_classes_can_be_positive():
    model = LogisticRegression().fit(X, WORDS)
    assert scorer("recall", positive="dog")(model, X, WORDS) == approx((model.predict(X[Y == 1]) == "dog").mean())


def test_a_fold_may_lack_a_class():
    model, some = LogisticRegression().fit(X, WORDS), Y != 1
    expected = theirs.log_loss(WORDS[some], model.predict_proba(X[some]), labels=model.classes_)
    assert scorer("neg_log_loss")(model, X[some], WORDS[some]) == approx(-expected)
    partial = LogisticRegression().fit(X[some], WORDS[some])
    aucs = [theirs.roc_auc_score(k == Y, each) for k, each in zip((0, 2), partial.predict_proba(X).T, strict=True)]
    assert scorer("roc_auc_macro")(partial, X, WORDS) == approx((sum(aucs) + 0.5) / 3)
    ill = LogisticRegression().fit(X, SICK)
    assert np.isnan(scorer("sensitivity", positive="ill")(ill, X[Y != 0], SICK[Y != 0]))


def test_a_stated_prevalence():
    truth = Y == 0
    model, weights = LogisticRegression().fit(X, truth), np.where(truth, 0.01 / truth.mean(), 0.99 / (~truth).mean())
    expected = theirs.precision_score(truth, model.predict(X), sample_weight=weights)
    assert scorer("precision", prevalence="1%")(model, X, truth) == approx(expected)


def test_several_labels():
    truth = X[:, :3] > 0
    model = KNeighborsClassifier().fit(X, truth)
    assert scorer("f1_micro")(model, X, truth) == approx(theirs.get_scorer("f1_micro")(model, X, truth))
    for name in "roc_auc", "average_precision":
        assert scorer(name)(model, X, truth) == approx(theirs.get_scorer(name)(model, X, truth))


def test_a_class_may_be_named_in_the_metric_and_several_may_be_positive():
    model = LogisticRegression().fit(X, WORDS)
    said = model.predict(X)
    assert scorer("recall[dog]")(model, X, WORDS) == approx((said[Y == 1] == "dog").mean())
    assert scorer("f1", positive=["dog", "fox"])(model, X, WORDS) == approx(theirs.f1_score(Y > 0, said != "cat"))
    with pytest.raises(ff.InputError, match="one class's score"):
        scorer("roc_auc", positive=["dog", "fox"])(model, X, WORDS)


def test_the_alphabet_is_no_order_of_grades():
    for grades, labels in (["low", "mid", "high"], ["low", "mid", "high"]), (["2", "10", "30"], None):
        truth = np.array(grades)[Y]
        model = LogisticRegression().fit(X, truth)
        expected = theirs.cohen_kappa_score(truth, model.predict(X), labels=grades, weights="quadratic")
        assert scorer("kappa_quadratic", labels=labels)(model, X, truth) == approx(expected)
    with pytest.raises(ff.InputError, match="labels="):
        scorer("kappa_quadratic")(model.fit(X, WORDS), X, WORDS)


def test_a_scorer_tunes_a_threshold():
    ours, expected = (
        TunedThresholdClassifierCV(LogisticRegression(), scoring=each, cv=2, thresholds=9).fit(X, SICK)
        for each in (scorer("f1", positive="ill"), theirs.make_scorer(theirs.f1_score, pos_label="ill"))
    )
    assert (ours.best_threshold_, ours.best_score_) == approx((expected.best_threshold_, expected.best_score_))
    undefined_at_one_end = TunedThresholdClassifierCV(LogisticRegression(), scoring=scorer("mcc"), cv=2, thresholds=9)
    assert 0 < undefined_at_one_end.fit(X, Y == 0).best_score_ < 1


def test_weights_come_through_metadata_routing():
    with sklearn.config_context(enable_metadata_routing=True):
        scoring = {
            "ours": scorer("f1_macro"),
            "theirs": theirs.get_scorer("f1_macro").set_score_request(sample_weight=True),
            "unweighted": scorer("f1_macro").set_score_request(sample_weight=False),
        }
        model = LogisticRegression().set_fit_request(sample_weight=False)
        found = cross_validate(model, X, WORDS, scoring=scoring, cv=2, params={"sample_weight": WEIGHTS})
    assert found["test_ours"] == approx(found["test_theirs"])
    assert found["test_ours"] != approx(found["test_unweighted"])


def test_a_parallel_search_with_a_metric_of_ones_own():
    ff.register_metric("threat", lambda tp, fp, fn, tn: tp / (tp + fp + fn))
    try:
        scoring = {"ours": scorer("threat"), "theirs": "jaccard"}
        search = GridSearchCV(LogisticRegression(), {"C": [0.01, 1]}, scoring=scoring, refit="ours", cv=2, n_jobs=2)
        assert pickle.loads(pickle.dumps(scorer("neg_fpr"))).negated
        found = search.fit(X, Y == 0, sample_weight=WEIGHTS).cv_results_
    finally:
        ff._api.custom.withdraw("threat")
    assert found["mean_test_ours"] == approx(found["mean_test_theirs"])


@pytest.mark.parametrize(
    ("name", "words"), [("fpr", "neg_fpr"), ("neg_f1", "'f1'"), ("prevalence", "neither"), ("f1_macr", "f1_macro")]
)
def test_a_name_that_cannot_be_maximised_is_refused(name, words):
    with pytest.raises(ff.InputError, match=words):
        scorer(name)
