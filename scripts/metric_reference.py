"""Prints the manual's reference of metrics from the registry: python scripts/metric_reference.py > docs/metrics.md"""

from fourfold._formulas.metric import REGISTRIES
from fourfold._results.documents.explanation import FAMILIES, ON_AVERAGES, called, formula_of, title_of

INTRODUCTION = """# Metrics

Any of a metric's names works in `result[name]`, `--metric`, `--require` and `fourfold.metrics`. Letter case does not
count, and spaces may stand for underscores. A metric with a parameter is named like a call: `fbeta(2)`.
`fourfold explain NAME` prints the same entries. [Methods](methods.md) gives each one's interval.

TP and FN are the positives that the test found and missed; FP and TN the negatives that it alarmed and cleared.

<!-- Written by scripts/metric_reference.py. -->"""


def entry(metric):
    names = ", ".join(f"`{name}`" for name in (called(metric), *metric.aliases))
    facts = "From {:g} to {:g}".format(*metric.range).replace("inf", "∞")
    facts += f"; {metric.better} is better." if metric.better else "."
    meaning = f"{metric.meaning} {metric.caution}".strip()
    return f"### {title_of(metric)}\n\n{names}\n\n{meaning}\n\n`{formula_of(metric)}`. {facts}"


def main():
    print(INTRODUCTION)
    for family, title in FAMILIES.items():
        print(f"\n## {title}")
        for metric in REGISTRIES[family]:
            print(f"\n{entry(metric)}")
    print(f"\n## Averages\n\n{ON_AVERAGES}")


if __name__ == "__main__":
    main()
