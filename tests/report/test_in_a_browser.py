import pytest
from report.gallery import RESULTS, RISK, TRUTH

import fourfold as ff
from fourfold._core.wording import number, percent

pytestmark = pytest.mark.browser

READINGS = (
    "() => [...document.querySelectorAll('[data-reading]')].map(each => [each.dataset.reading, each.textContent])"
)
PEOPLE_DRAWN = """() => {
  const crowd = document.getElementById("crowd"), {width, height} = crowd.viewBox.baseVal, found = {};
  for (const path of crowd.children) {
    found[path.dataset.outcome] = 0;
    for (let x = 0.5; x < width; x++) for (let y = 0.5; y < height; y++)
      found[path.dataset.outcome] += path.isPointInFill(new DOMPoint(x, y));
  }
  return found;
}"""


def readings(page):
    pairs = page.evaluate(READINGS)
    assert len(set(map(tuple, pairs))) == len(dict(pairs)), "one number is shown with two values"
    return dict(pairs)


def slide_to(page, slider, reading):
    page.locator(f"#{slider}").press("Home")
    for _ in range(int(page.get_attribute(f"#{slider}", "max"))):
        if readings(page)[slider] != reading:
            page.keyboard.press("ArrowRight")
    assert readings(page)[slider] == reading


def assert_shows(page, test):
    expected = {
        name: percent(test[name].value) for name in ("sensitivity", "specificity", "precision", "npv", "accuracy")
    }
    expected |= {"f1": number(test.f1.value)} | {name: f"{n:,}" for name, n in test.frequencies._asdict().items()}
    shown = readings(page)
    assert {name: shown[name] for name in expected} == expected


def test_the_sliders_show_the_librarys_numbers(opened):
    result = RESULTS["probabilities"]()
    page = opened(result)
    assert_shows(page, result.at(0.3))
    slide_to(page, "threshold", "≥ 0.6")
    assert_shows(page, result.at(0.6))
    slide_to(page, "prevalence", "5.0%")
    test = result.at(0.6).at_prevalence(0.05)
    assert_shows(page, test)
    assert page.evaluate(PEOPLE_DRAWN) == {name: getattr(test.frequencies, name) for name in ("tp", "fn", "fp", "tn")}
    assert "interval" not in page.inner_text(".panel")
    page.click("#reset")
    assert_shows(page, result.at(0.3))


def test_a_rare_disease_gets_more_people(opened):
    page = opened(RESULTS["counts"]())
    assert page.is_hidden("#enlarged")
    slide_to(page, "prevalence", "0.02%")
    assert readings(page)["precision"] == "0.107%"
    assert page.inner_text("#in-words") == (
        "Of 100,000 people, 20 are positive and 99,980 negative. The test finds 18, misses 2 and wrongly flags 16,663."
    )
    assert page.is_visible("#enlarged")


def test_each_model_starts_at_its_own_threshold(opened):
    result = RESULTS["cuts"]()
    page = opened(result)
    page.select_option("#trial", "new")
    assert readings(page)["threshold"] == "≥ 0.8"
    assert_shows(page, result.models["new"].at(0.8))


def test_without_javascript_the_page_shows_the_same_start(opened):
    result = RESULTS["design"]()
    still, live = opened(result, java_script_enabled=False), opened(result)
    assert still.inner_text(".sides") == live.inner_text(".sides")
    assert still.inner_html("#crowd") == live.inner_html("#crowd")
    assert still.is_disabled("#prevalence")
    still.click("summary:text('Sensitivity')")
    assert "TP / (TP + FN)" in still.inner_text("details[open]")


@pytest.mark.parametrize("name", ["chosen", "models"])
def test_a_phone_never_scrolls_sideways(opened, name):
    page = opened(RESULTS[name](), viewport={"width": 340, "height": 700})
    page.click("summary")
    assert page.evaluate("document.documentElement.scrollWidth") == 340


def test_a_models_name_stays_text(opened):
    name = "</script><script>console.log(1)</script><b>"
    page = opened(ff.compare(TRUTH, predicted={name: RISK > 0.3, "other": RISK > 0.5}))
    assert name in page.inner_text("h1")
    assert page.inner_text("#trial option") == name


def test_a_long_word_does_not_push_the_numbers_off_the_page(opened):
    labels = [f"model_with_a_very_long_name_{'and_more_' * 6}{k}" for k in range(3)]
    page = opened(ff.evaluate(labels * 3, sorted(labels * 3)), viewport={"width": 1000, "height": 800})
    assert page.evaluate("[...document.querySelectorAll('.scroll')].every(box => box.scrollWidth <= box.clientWidth)")
