import csv
import inspect
import io
import json
import re
import subprocess
import sys

import pytest
from studies import SCREENING

import fourfold as ff
from fourfold.cli.commands import program

COUNTS = ["counts", *(f"--{cell}={count}" for cell, count in SCREENING.items())]
DEMO = [ff.demo_path(), "--truth", "diagnosis", "--positive", "malignant"]
SHOWN = {
    "counts": COUNTS,
    "rare": [*COUNTS, "--prevalence", "2/10000", "--all"],
    "nobody found": ["counts", "--tp=0", "--fp=0", "--fn=2", "--tn=9998"],
    "worked": [*COUNTS, "--metric", "recall", "--metric", "lr+", "--explain"],
    "rates": ["rates", "--sensitivity", "90%", "--specificity", "95%", "--prevalence", "1%"],
    "explain": ["explain", "type", "I", "error"],
    "costs": ["compare", "--counts=A=tp:125,fp:10,fn:15,tn:50", "--counts=B=tp:90,fp:4,fn:50,tn:96",
              "--cost-fp=1", "--cost-fn=5", "--prevalence=10%"],
    "plan": ["plan", "--sensitivity=0.9", "--specificity=0.85", "--prevalence=0.1", "--margin=0.05"],
}  # fmt: skip
REFUSED = {
    "negative count": [*COUNTS[:-1], "--tn=-1"],
    "percent without its sign": [*COUNTS, "--prevalence", "2"],
    "an option twice": [*COUNTS, "--tp=3"],
    "format": [*COUNTS, "--format", "jsno"],
    "no positive": ["evaluate", *DEMO[:3], "--score", "radius"],
    "scores as labels": ["evaluate", *DEMO, "--predicted", "logistic"],
    "unknown column": ["evaluate", *DEMO, "--score", "radious"],
    "no threshold": ["evaluate", *DEMO, "--score", "radius", "--metric", "sensitivity"],
    "threshold with a sign": ["evaluate", *DEMO, "--score", "radius", "--threshold", ">15"],
    "one model": ["compare", *DEMO, "--score", "radius"],
    "cells": ["compare", "--counts=A=1,2,3,4", "--counts=B=1,2,3,4"],
}


@pytest.mark.parametrize("name", SHOWN)
def test_terminal_output(cli, name, snapshot):
    status, output, errors = cli(*SHOWN[name])
    assert (status, errors) == (0, "")
    assert max(map(len, output.splitlines())) <= 80
    assert output == snapshot


@pytest.mark.parametrize("name", REFUSED)
def test_messages(cli, name, snapshot):
    status, output, errors = cli(*REFUSED[name])
    assert (status, output) == (2, "")
    assert errors == snapshot


def test_json_is_the_librarys_dict(cli):
    printed = cli("evaluate", *DEMO, "--score=logistic", "--threshold=youden", "--prevalence=1%", "--format=json")[1]
    options = {"positive": "malignant", "threshold": "youden", "prevalence": 0.01, "data": ff.demo_path()}
    assert json.loads(printed) == ff.evaluate("diagnosis", score="logistic", **options).to_dict()


def test_csv_holds_metrics_or_a_curve(cli):
    first = next(csv.DictReader(io.StringIO(cli(*COUNTS, "--format=csv")[1])))
    assert (first["metric"], float(first["value"])) == ("sensitivity", 125 / 140)
    lines = cli("evaluate", *DEMO, "--score=radius", "--curve=roc")[1].splitlines()
    assert (lines[0], len(lines)) == ("threshold,fpr,sensitivity,specificity", 458)


@pytest.mark.parametrize(("rules", "status"), [([0.8], 0), ([0.8, 0.88], 3), ([0.88, 0.97], 1)])
def test_requirements_set_the_exit_status(cli, rules, status):
    assert cli(*COUNTS, *(f"--require=sensitivity>={least}" for least in rules))[0] == status


def test_each_model_may_have_its_own_threshold(cli):
    words = "--score=size=radius", "--score=model=logistic", "--threshold=size=15", "--threshold=model=sensitivity>=0.9"
    models = json.loads(cli("compare", *DEMO, *words, "--format=json")[1])["models"]
    assert [model["threshold"]["rule"] for model in models.values()] == [None, "sensitivity>=0.9"]


def test_saved_results_are_compared_under_their_files_names(cli, tmp_path):
    for name in "ours", "theirs":
        cli(*COUNTS, "--output", tmp_path / f"{name}.json")
    assert "theirs minus ours" in cli("compare", tmp_path / "ours.json", tmp_path / "theirs.json")[1]


def test_a_bug_is_not_a_verdict(cli, monkeypatch):
    monkeypatch.setattr(ff, "from_counts", lambda **_: 1 / 0)
    assert cli(*COUNTS)[0] == 70


def test_a_reader_that_leaves_early_is_not_a_verdict():
    process = subprocess.Popen(
        [sys.executable, "-m", "fourfold", *COUNTS], stdout=subprocess.PIPE, stderr=subprocess.PIPE
    )
    process.stdout.close()
    assert (process.stderr.read(), process.wait()) == (b"", 141)


@pytest.mark.parametrize(
    ("command", "function"),
    {
        "counts": "from_counts",
        "rates": "from_rates",
        **{name: name for name in ("evaluate", "compare", "plan", "rebalance")},
    }.items(),
)
def test_every_library_option_is_an_option_of_the_command(cli, command, function):
    options = set(inspect.signature(getattr(ff, function)).parameters) - {"data"}
    assert options <= {parameter.name for parameter in program.commands[command].params}
    assert f"fourfold {command} " in cli(command, "--help")[1].partition("Examples:")[2]


@pytest.mark.parametrize("form", ["text", "json", "csv", "markdown", "latex"])
def test_output_ends_with_one_line_break(cli, form):
    output = cli(*COUNTS, "--format", form)[1]
    assert output == output.rstrip("\n") + "\n"


@pytest.mark.parametrize("command", program.commands)
def test_help_lists_every_option_once(cli, command):
    listed = re.findall(r"^  (?:-h, )?(--[\w-]+)", cli(command, "--help")[1], re.MULTILINE)
    flags = [flag for each in program.commands[command].params for flag in each.opts if flag.startswith("--")]
    assert sorted(listed) == sorted([*flags, "--help"])


@pytest.mark.parametrize(
    ("typed", "meant"), [("--cutoff", "--threshold"), ("--y_true", "--truth"), ("--sed", "--seed")]
)
def test_an_unknown_option_gets_a_hint(cli, typed, meant):
    status, _, errors = cli("evaluate", *DEMO, typed, "1")
    assert status == 2
    assert meant in errors


def test_a_mistyped_folder_is_refused_before_the_file_is_read(cli, tmp_path):
    errors = cli("evaluate", tmp_path / "absent.csv", "--output", tmp_path / "reprots" / "a.html")[2]
    assert "its folder does not exist" in errors


def test_a_figure_and_a_report_come_from_one_run(cli, tmp_path):
    assert cli(*COUNTS, "--output", tmp_path / "a.md", "--output", tmp_path / "a.svg", "--figure=matrix")[0] == 0
    assert "Sensitivity" in (tmp_path / "a.md").read_text("utf-8")
    assert "Sensitivity" not in (tmp_path / "a.svg").read_text("utf-8")


def test_explain_puts_the_working_in_a_report_too(cli, tmp_path):
    cli(*COUNTS, "--output", tmp_path / "plain.md")
    cli(*COUNTS, "--output", tmp_path / "worked.md", "--explain")
    assert ["125 / (125 + 15)" in (tmp_path / f"{name}.md").read_text("utf-8") for name in ("plain", "worked")] == [
        False,
        True,
    ]


def test_the_demo_takes_a_metric_of_labels(cli):
    status, output, _ = cli("demo", "--metric", "sensitivity")
    assert status == 0
    assert "logistic minus bayes" in output


def test_a_curve_without_intervals_has_no_columns_for_them(cli):
    output = cli(*SHOWN["rates"], "--curve=prevalence", "--format=text")[1]
    assert output.splitlines()[2].split() == ["prevalence", "precision", "npv"]
