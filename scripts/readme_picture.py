"""Makes docs/images/report.png from the demo's report. Needs Playwright, and Chromium on PATH."""

import io
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from PIL import Image
from playwright.sync_api import sync_playwright

PICTURE = Path(__file__).parent.parent / "docs" / "images" / "report.png"
WIDTH, GAP = 860, 16
QUIET = ("gpu", "quic", "background-networking", "component-update", "sync")


def whole_page(report: Path) -> tuple[Image.Image, int, int]:
    """The page as a picture, and where its sliders begin and its first row of figures ends."""
    chromium = shutil.which("chromium") or sys.exit("Chromium is not on PATH.")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium, args=[f"--disable-{each}" for each in QUIET])
        page = browser.new_page(viewport={"width": WIDTH, "height": 900})
        page.goto(report.as_uri())
        sliders, figure = (page.locator(each).first.bounding_box() for each in ("#explorer", "figure"))
        picture = Image.open(io.BytesIO(page.screenshot(full_page=True)))
    return picture, round(sliders["y"]) + 2, round(figure["y"] + figure["height"]) + GAP


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        report = Path(folder, "demo-report.html")
        subprocess.run([sys.executable, "-m", "fourfold", "demo", "--output", report], check=True, capture_output=True)
        page, top, bottom = whole_page(report)
    # The top of the page on the left; the sliders and the first figures on the right.
    picture = Image.new("RGB", (2 * WIDTH + GAP, bottom - top), "#dde2e8")
    picture.paste(page.crop((0, 0, WIDTH, bottom - top)), (0, 0))
    picture.paste(page.crop((0, top, WIDTH, bottom)), (WIDTH + GAP, 0))
    picture.quantize(256, Image.Quantize.MEDIANCUT, dither=Image.Dither.NONE).save(PICTURE, optimize=True)


if __name__ == "__main__":
    main()
