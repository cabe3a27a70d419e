import os
import shutil

import pytest

_QUIET = ("gpu", "quic", "background-networking", "component-update", "sync")


@pytest.fixture(scope="module")
def browser():
    names = (os.environ.get("CHROMIUM", ""), "chromium", "chromium-browser", "google-chrome")
    program = next(filter(None, map(shutil.which, names)), None)
    if program is None:
        pytest.skip("no Chromium on PATH or in $CHROMIUM, so the report's sliders were not tested in a browser")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        launched = playwright.chromium.launch(executable_path=program, args=[f"--disable-{each}" for each in _QUIET])
        yield launched
        launched.close()


@pytest.fixture
def opened(browser, tmp_path):
    """Opens a result's page. The test fails on any console message, script error or request for another file."""
    contexts, trouble = [], []

    def open_page(result, **options):
        path = tmp_path / f"report-{len(contexts)}.html"
        result.save(path)
        contexts.append(browser.new_context(**options))
        page = contexts[-1].new_page()
        page.on("console", lambda message: trouble.append(message.text))
        page.on("pageerror", lambda error: trouble.append(str(error)))
        page.on("request", lambda request: request.url == path.as_uri() or trouble.append(request.url))
        page.goto(path.as_uri())
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert not trouble
