import re
import subprocess
import sys

import numpy as np
import openpyxl
import pytest
from report.gallery import MARKER, RESULTS, RISK, SIZE, TRUTH

import fourfold as ff
from fourfold._core.document import Explorer, References, Summary
from fourfold._core.wording import percent
from fourfold._results import report
from fourfold._results.report.assembly import report_document


def block(result, kind):
    return next(each for each in report_document(result, "screen").blocks if isinstance(each, kind))


def written(result, path):
    result.save(path)
    return path.read_text(encoding="utf-8")


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", RESULTS)
def test_every_kind_of_result_has_a_small_page_and_a_described_method(name, tmp_path):
    result = RESULTS[name]()
    page = written(result, tmp_path / "report.html")
    assert len(page.encode()) < 400_000
    assert not re.search(r"\b(nan|None)\b(?! of)", page)
    assert "<figure>" in page
    text = written(result, tmp_path / "report.md")
    assert "the method named" not in text, "an interval has no words in literature.py"
    cited = set(re.findall(r"\\\[(\d+)\\\]", text))
    assert cited == set(re.findall(r"^(\d+)\. ", text, re.MULTILINE))


@pytest.mark.parametrize(
    ("ending", "start"),
    [
        ("docx", b"PK"),
        ("PDF", b"%PDF"),
        ("xlsx", b"PK"),
        ("tex", b"\\document"),
        ("svg", b"<?xml"),
        ("png", b"\x89PNG"),
    ],
)
def test_the_ending_names_the_format_and_the_bytes_repeat(ending, start, tmp_path):
    paths = [tmp_path / f"{name}.{ending}" for name in "ab"]
    for path in paths:
        RESULTS["one-class"]().save(path)
    assert paths[0].read_bytes().startswith(start)
    assert paths[0].read_bytes() == paths[1].read_bytes()


def test_the_opening_says_what_the_result_means():
    assert block(RESULTS["rare"](), Summary).texts[1:3] == (
        "The test finds 89.3% of the positive cases and clears 83.3% of the negative cases.",
        "At the stated prevalence of 0.02%, a positive result is right 0.107% of the time, "
        "and a negative result is right 99.9974% of the time.",
    )


def test_the_methods_follow_what_was_computed(tmp_path):
    exact = ff.evaluate(TRUTH, RISK > 0.3, interval="clopper-pearson", confidence=0.9, metric="sensitivity")
    text = written(exact, tmp_path / "a.md")
    assert "90% confidence intervals were computed for sensitivity by the Clopper–Pearson method" in text
    assert [each.split()[0] for each in block(exact, References).texts] == ["Clopper"]
    text = written(RESULTS["design"](), tmp_path / "a.md")
    assert all(words in text for words in ("were weighted", "within clusters", "stated prevalence of 1.0%"))
    assert "Decision curve" not in text
    assert "No intervals were computed" in written(RESULTS["quoted"](), tmp_path / "a.md")


@pytest.mark.parametrize("direction", ["higher", "lower"])
@pytest.mark.parametrize(
    "scores",
    [RISK.astype(np.float32).round(2), np.exp(3 * MARKER), (RISK * 255.9).astype(np.uint8), (MARKER * 40).astype(int)],
    ids=["float32", "skewed", "bytes", "whole"],
)
def test_every_stop_of_the_threshold_slider_matches_a_count_by_hand(scores, direction):
    (trial,) = block(ff.evaluate(TRUTH, score=scores, direction=direction, interval="none"), Explorer).trials
    assert 10 < len(trial.readings["threshold"]) < 70
    for (label,), (sensitivity,) in zip(trial.readings["threshold"], trial.readings["sensitivity"], strict=True):
        calls = scores >= float(label[2:]) if direction == "higher" else scores <= float(label[2:])
        assert sensitivity == percent(calls[TRUTH].mean())


def test_the_page_holds_no_patients_score(tmp_path):
    page = written(ff.evaluate(TRUTH[:40], score=1000 + 100 * MARKER[:40]), tmp_path / "a.html")
    assert not [each for each in 1000 + 100 * MARKER[:40] if str(each)[:7] in page]


def test_a_thousand_groups_fit_a_small_page_and_a_whole_workbook(tmp_path):
    result = ff.evaluate(np.tile(TRUTH, 20), np.tile(RISK, 20) > 0.3, by=np.arange(20 * SIZE) % 1000, metric="npv")
    assert len(written(result, tmp_path / "a.html").encode()) < 400_000
    result.save(tmp_path / "a.xlsx")
    assert max(sheet.max_row for sheet in openpyxl.load_workbook(tmp_path / "a.xlsx", read_only=True)) > 1000


def test_a_workbook_has_the_limits_as_numbers(tmp_path):
    result = RESULTS["counts"]()
    result.save(tmp_path / "a.xlsx")
    header, first = list(openpyxl.load_workbook(tmp_path / "a.xlsx")["3 Every number"].values)[1:3]
    assert header[:4] == ("Metric", "Estimate", "Lower limit", "Upper limit")
    assert first[2:4] == pytest.approx((result.sensitivity.low, result.sensitivity.high))


def test_a_comparison_of_classes_has_each_models_matrix(tmp_path):
    text = written(RESULTS["class-models"](), tmp_path / "a.md")
    assert all(f"Confusion matrix of {name}." in text for name in ("old", "new"))


@pytest.mark.parametrize("name", ["probabilities", "design", "classes", "class-scores", "labels", "100-classes"])
def test_each_formula_unfolds_to_a_sum_that_gives_its_value(name):
    result = RESULTS[name]()
    for metric in result.chosen_metrics():
        if metric.name.startswith("calibration") or metric.name == "prevalence":  # fitted or stated, not summed
            continue
        step = result.worked(metric)[0].removeprefix("  = ")
        assert re.search(r"[/×−]| - ", step), metric.name
        if "…" not in step:
            step = re.sub(r" \([a-z ,]+\)|,", "", step).translate({215: "*", 8722: "-", 8730: "sqrt", 178: "**2"})
            assert eval(step, {"sqrt": np.sqrt}) == pytest.approx(result.estimate(metric).value, rel=2e-3), metric.name


def test_a_few_dozen_groups_are_all_listed(tmp_path):
    names = [f"site-{i % 30:02}" for i in range(SIZE)]
    text = written(ff.evaluate(TRUTH, RISK > 0.3, by=names), tmp_path / "a.md")
    assert all(f"| {name}" in text for name in names)


@pytest.mark.parametrize("ending", ["html", "pdf", "docx"])
def test_long_and_many_names_still_fit(ending, tmp_path):
    names = np.array([f"{'病院 long name ' * 150}{i}" for i in range(21)])
    result = ff.evaluate(TRUTH, RISK > 0.3, by=names[np.arange(SIZE) % 21], metric=["sensitivity", "specificity"])
    result.save(tmp_path / f"a.{ending}")
    assert (tmp_path / f"a.{ending}").stat().st_size < (400_000 if ending == "html" else 4_000_000)


def test_a_page_stays_small_when_every_letter_takes_many_bytes(tmp_path):
    names = np.array([f"{i} " + '<&"病>' * 30 for i in range(20)])
    scores = {name: np.roll(RISK, shift) for shift, name in enumerate(names[:6])}
    result = ff.compare(TRUTH, score=scores, threshold=0.3, by=names[np.arange(SIZE) % 20])
    assert len(written(result, tmp_path / "a.html").encode()) < 400_000


def test_an_unknown_ending_is_refused_with_the_known_ones(tmp_path):
    with pytest.raises(ff.InputError, match=r"End its name with \.html, \.docx"):
        RESULTS["counts"]().save(tmp_path / "report.doc")
    assert not list(tmp_path.iterdir())


def test_a_failed_report_leaves_the_old_one_whole(tmp_path):
    (old := tmp_path / "roc.png").write_text("old")
    with pytest.raises(ff.InputError, match="no 'roc' figure"):
        report.save(RESULTS["counts"](), old, figure="roc")
    assert [(each, each.read_text()) for each in tmp_path.iterdir()] == [(old, "old")]


def test_a_report_without_figures_does_not_load_matplotlib(tmp_path):
    code = (
        "import sys, fourfold; result = fourfold.from_counts(tp=1, fp=2, fn=3, tn=4); print(result)\n"
        "for ending in ('md', 'tex', 'xlsx'): result.save('a.' + ending)\n"
        "sys.exit('matplotlib' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", code], cwd=tmp_path, capture_output=True).returncode == 0


def test_the_sliders_never_show_a_possible_error_as_none():
    (trial,) = block(ff.evaluate(TRUTH, score=MARKER, interval="none"), Explorer).trials
    for (sensitivity,), missed in zip(trial.readings["sensitivity"], trial.readings["fn"], strict=True):
        assert ("0" in missed) == (sensitivity == "100.0%")
    assert any("<1" in missed for missed in trial.readings["fn"])


@pytest.mark.parametrize("classes", [2, 3])
@pytest.mark.parametrize("role", ["weight", "cluster", "count"])
def test_the_report_of_a_saved_result_still_states_its_design(role, classes, tmp_path):
    truth, design = np.arange(60) % classes, {role: 1 + np.arange(60) // 4}
    for result in (
        ff.evaluate(truth, np.sort(truth), **design),
        ff.compare(truth, {"a": truth, "b": 0 * truth}, **design),
    ):
        result.save(tmp_path / "saved.json")
        text = written(ff.load(tmp_path / "saved.json"), tmp_path / "a.md")
        assert ("were weighted" in text, "within clusters" in text) == (role == "weight", role == "cluster")


def test_a_group_column_keeps_its_name():
    table = {"y": [0, 1] * 2, "bypass": list("aabb")}
    assert "By bypass" in str(ff.evaluate("y", "y", by="bypass", data=table))
