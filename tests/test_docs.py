"""Every `python` and `console` block in the manual is run, page by page, in a scratch folder."""

import doctest
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from fourfold._formulas.metric import REGISTRIES

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r"^```(python|console)\n(.*?)^```", re.MULTILINE | re.DOTALL)
COMMAND = re.compile(r"^\$ ((?:.*\\\n)*.*)\n((?:(?!\$ ).*\n)*)", re.MULTILINE)
FLAGS = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE


def shell(command):
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "encoding": "utf-8"}
    return subprocess.run(command, shell=True, env=os.environ | {"PATH": path, "PYTHONUTF8": "1"}, **options).stdout


@pytest.fixture
def own_metrics_are_forgotten():
    before = {family: list(registry) for family, registry in REGISTRIES.items()}
    yield
    for family, registry in REGISTRIES.items():
        for metric in [each for each in registry if each not in before[family]]:
            registry.withdraw(metric)


@pytest.mark.parametrize(
    "page", [page for page in PAGES if BLOCK.search(page.read_text("utf-8"))], ids=lambda p: p.name
)
def test_examples_give_what_they_show(page, tmp_path, monkeypatch, own_metrics_are_forgotten):
    monkeypatch.chdir(tmp_path)
    names, runner = {"__name__": "__main__"}, doctest.DocTestRunner(optionflags=FLAGS)
    for language, block in BLOCK.findall(page.read_text("utf-8")):
        if language == "python":
            test = doctest.DocTestParser().get_doctest(block, names, page.name, str(page), 0)
            assert test.examples, f"A python block without >>> runs nothing:\n{block}"
            assert runner.run(test, clear_globs=False).failed == 0
            names = test.globs
            continue
        assert block.startswith("$ ")
        for command, expected in COMMAND.findall(block):
            printed = shell(command)
            assert doctest.OutputChecker().check_output(expected, printed, FLAGS), f"$ {command}\n{printed}"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:|#)([^)#\s]+)", page.read_text("utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []


@pytest.mark.parametrize("module", ["", "._api.evaluation", "._api.tables", "._api.planning", "._api.rebalancing"])
def test_docstring_examples(module):
    __import__(f"fourfold{module}")
    outcome = doctest.testmod(sys.modules[f"fourfold{module}"])
    assert outcome.attempted and not outcome.failed


def test_the_metric_reference_is_current():
    written = shell(f'python "{ROOT / "scripts" / "metric_reference.py"}"')
    assert (ROOT / "docs" / "metrics.md").read_text("utf-8") == written, "Run scripts/metric_reference.py again."
