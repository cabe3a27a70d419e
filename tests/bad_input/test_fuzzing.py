"""Whatever is typed or stored, the outcome is a result or a clear error. FUZZ=5000 runs that many examples."""

import contextlib
import copy
import io
import json
import os

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from studies import SCREENING, risks

import fourfold as ff
from fourfold._formulas.metric import REGISTRIES
from fourfold.cli import run
from fourfold.cli.commands import program

fuzz = settings(max_examples=int(os.environ.get("FUZZ", "150")))
NUMBERS = [
    *("0", "1", "2", "-1", "0.5", "0.9", "95%", "100%", "2/10000", "1/0", "0,5", "1e-300", "1e308", "1e999", "nan"),
    *("inf", "-inf", "20", "100", "9" * 30, "9" * 400, "٣", "²", "", " ", "0.999999999999999", "1e-15"),
]
METRICS = [
    f"{metric.name}({metric.parameter.example})" if metric.parameter else metric.name
    for registry in REGISTRIES.values()
    for metric in registry
]
number = st.sampled_from(NUMBERS)
metric = st.sampled_from(METRICS) | st.builds(
    "{}({})".format, st.sampled_from(METRICS).map(lambda m: m.split("(")[0]), number
)
rule = st.builds(
    "{}{}{}{}".format, metric, st.sampled_from([">=", "<", "=", "≥"]), st.sampled_from(["", "", "baseline-"]), number
)
typed = number | metric | rule | st.text(max_size=12)
anything = (
    typed
    | st.floats()
    | st.integers()
    | st.booleans()
    | st.lists(typed, max_size=2)
    | st.dictionaries(typed, typed, max_size=2)
)

COLUMNS = ["y", "p", "q", "s", "t", "w", "n", "g", "one", "gaps", "wild"]
column, label = st.sampled_from(COLUMNS), st.sampled_from(["0", "1", "a", "b", "c", "?"])
# Values that are likely to get past the first checks, by option.
PLAUSIBLE = {
    **dict.fromkeys(["truth", "predicted", "score", "count", "weight", "cluster", "by", "baseline"], column),
    **dict.fromkeys(["positive", "negative", "indeterminate", "labels", "reference"], label),
    **dict.fromkeys(["metric", "primary"], metric),
    "threshold": number | st.sampled_from(["youden", "f1", "cost", "sensitivity>=0.3", "specificity>=0.3"]),
    "require": rule,
    "direction": st.just("lower"),
    "missing": st.just("drop"),
    "method": st.sampled_from(["oversample", "undersample"]),
    "interval": st.sampled_from(["wilson", "jeffreys", "log", "delong", "bootstrap", "none"]),
    "format": st.sampled_from(["json", "csv", "markdown", "latex"]),
    "resamples": st.just("50"),
    "ratio": st.sampled_from(["0", "0.5", "1", "2", "1e-20", "1e20"]),
    "curve": st.sampled_from(
        ["roc", "thresholds", "precision-recall", "calibration", "calibration-smooth", "net-benefit", "prevalence"]
    ),
}
STARTS = [
    ["counts", "--tp=3", "--fp=0", "--fn=0", "--tn=1"],
    ["rates", "--sensitivity=1", "--specificity=0"],
    ["plan", "--sensitivity=0.9", "--margin=0.1"],
    ["rebalance", "FILE", "--truth=y", "--method=oversample"],
    *(["evaluate", "FILE", *words.split()] for words in [
        "--truth=y --predicted=p", "--truth=y --score=s", "--truth=y --score=wild", "--truth=one --score=s",
        "--truth=g --predicted=g", "--truth=y --predicted=gaps --missing=drop",
    ]),
    *(["compare", "FILE", *words.split()] for words in [
        "--truth=y --predicted=p --predicted=q", "--truth=y --score=s --score=t", "--truth=one --score=s --score=wild",
    ]),
    ["compare", "--counts=a=tp:1,fp:0,fn:0,tn:0", "--counts=b=tp:5,fp:0,fn:1,tn:9"],
]  # fmt: skip


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    made = tmp_path_factory.mktemp("fuzz")
    truth, risk = risks(24)
    rows = np.arange(24)
    table = [
        *(truth, 1 * (risk > 0.4), 1 * (risk > 0.6), risk, risk.round(1), rows % 5 / 2, rows % 3),
        *(np.array(list("abc"))[rows % 7 % 3], 0 * rows + 1, np.where(rows % 4, truth.astype(str), "")),
        np.array(["inf", "-inf", "1e308", "0"])[rows % 4],
    ]
    (made / "study.csv").write_text("\n".join(",".join(map(str, row)) for row in [COLUMNS, *zip(*table, strict=True)]))
    return made


def used(result):
    json.dumps(result.to_dict(), allow_nan=False)
    return str(result)


@fuzz
@given(st.data())
def test_command_lines(folder, data):
    words = [str(folder / "study.csv") if word == "FILE" else word for word in data.draw(st.sampled_from(STARTS))]
    options = [
        each for each in program.commands[words[0]].params if each.opts[0].startswith("--") and each.name != "output"
    ]
    for option in data.draw(st.lists(st.sampled_from(options), max_size=4)):
        value = data.draw(PLAUSIBLE.get(option.name, number) if data.draw(st.integers(0, 9)) else typed)
        words.append(option.opts[0] if option.is_flag else f"{option.opts[0]}={value}")
    words += [f"--output={folder / 'out.csv'}"] if words[0] == "rebalance" else []
    output, errors = io.TextIOWrapper(io.BytesIO(), "utf-8"), io.StringIO()
    with contextlib.redirect_stdout(output), contextlib.redirect_stderr(errors):
        status = run(words)
    assert status in (0, 1, 2, 3), f"{words}\n{errors.getvalue()}"
    assert ("Error: " in errors.getvalue()) == (status == 2)


@fuzz
@given(
    st.sampled_from(["tp", "prevalence", "confidence", "metric", "require", "interval", "resamples", "seed"]), anything
)
def test_options_of_any_type(name, value):
    with contextlib.suppress(ff.InputError):
        assert used(ff.from_counts(**SCREENING | {name: value}))


@fuzz
@given(
    st.sampled_from(
        ["threshold", "direction", "positive", "labels", "by", "weight", "count", "cluster", "missing", "data"]
    ),
    anything,
)
def test_columns_of_any_type(name, value):
    with contextlib.suppress(ff.InputError):
        assert used(ff.evaluate([1, 0], score=[0.7, 0.2], **{name: value}))


@fuzz
@given(
    st.lists(
        st.sampled_from(
            [
                "y",
                "p",
                "Y ",
                "1",
                "0",
                "yes",
                "title",
                ",",
                ";",
                "\t",
                '"',
                "\n",
                "\n",
                "\r",
                "\0",
                "y,p\n",
                "1,0\n",
                "sep=;",
            ]
        ),
        max_size=30,
    )
)
def test_the_search_for_a_header(folder, pieces):
    (folder / "typed.csv").write_text("".join(pieces), newline="")
    with contextlib.suppress(ff.InputError):
        assert used(ff.evaluate("y", "p", data=folder / "typed.csv"))


def saved_results():
    truth, risk = risks(30)
    design = {"weight": risk, "cluster": np.arange(30) // 2, "by": np.arange(30) % 2}
    return [
        ff.from_counts(**SCREENING, prevalence=0.1, require="f1>=0.1").to_dict(),
        ff.evaluate(
            truth, np.where(risk > 0.7, "?", 1 * (risk > 0.4)), indeterminate="?", metric="f1", **design
        ).to_dict(),
        ff.compare(truth, {"a": risk > 0.4, "b": risk > 0.5}, metric="f1").to_dict(),
        ff.evaluate(np.arange(30) % 3, np.arange(30) % 4, metric="f1_macro").to_dict(),
    ]


@fuzz
@given(st.data())
def test_saved_results_with_one_part_changed(folder, data):
    saved = holder = copy.deepcopy(data.draw(st.sampled_from(SAVED)))
    while True:
        key = data.draw(st.sampled_from(list(holder) if isinstance(holder, dict) else range(len(holder))))
        if not (isinstance(holder[key], dict | list) and holder[key] and data.draw(st.integers(0, 4))):
            break
        holder = holder[key]
    holder[key] = data.draw(st.none() | anything)
    (folder / "saved.json").write_text(json.dumps(saved))
    try:
        result = ff.load(folder / "saved.json")
    except ff.InputError:
        return
    assert used(result)


SAVED = saved_results()
