"""Writes the demo data from scikit-learn's copy of the Wisconsin diagnostic breast cancer data."""

import pandas as pd
from sklearn.datasets import load_breast_cancer
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import StratifiedKFold, cross_val_predict
from sklearn.naive_bayes import GaussianNB
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import fourfold

MODELS = {
    "bayes": GaussianNB(),
    "forest": RandomForestClassifier(500, min_samples_leaf=3, random_state=0),
    "logistic": make_pipeline(StandardScaler(), LogisticRegression()),
}


def main():
    data = load_breast_cancer(as_frame=True)
    malignant = data.target == list(data.target_names).index("malignant")
    table = pd.DataFrame({"diagnosis": data.target_names[data.target], "radius": data.data["mean radius"]})
    folds = StratifiedKFold(10, shuffle=True, random_state=0)
    for name, model in MODELS.items():
        risk = cross_val_predict(model, data.data, malignant, cv=folds, method="predict_proba")[:, 1]
        # Rounding must not turn a near certainty into a certainty.
        table[name] = risk.clip(1e-6, 1 - 1e-6).round(6)
    table.to_csv(fourfold.demo_path(), index=False, lineterminator="\n")


if __name__ == "__main__":
    main()
