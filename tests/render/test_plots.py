import warnings
from xml.etree import ElementTree

import matplotlib
import pytest
from matplotlib.figure import Figure

from fourfold._render.plots import images


@pytest.mark.parametrize("label", ["$5^$ & <up>", "_hidden", "悪性"])
def test_a_label_is_drawn_as_typed(figures, label):
    for figure in figures(label):
        texts = [each.text for each in ElementTree.fromstring(images.inline_svg(figure, "f")).iter("text")]
        assert texts.count(label) >= 2


def test_no_letter_is_drawn_as_an_empty_box(figures):
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        ax = images.on_axes(figures("悪性 \U00018b00")[0], Figure().subplots())
        ax.figure.draw_without_rendering()


@pytest.mark.parametrize("kind", ["svg", "png", "pdf"])
def test_a_file_neither_reads_nor_changes_the_users_settings(figures, kind):
    curves = figures("label")[:1]
    usual = images.image(curves, kind, dpi=50)
    with matplotlib.rc_context({"text.usetex": True, "font.size": 30, "savefig.bbox": "tight"}):
        before = matplotlib.rcParams.copy()
        assert images.image(curves, kind, dpi=50) == usual
        assert dict.items(matplotlib.rcParams) == dict.items(before)


def test_the_given_axes_get_the_numbers(figures):
    ax = Figure().subplots()
    assert images.on_axes(figures("label")[0], ax) is ax
    assert ax.lines[0].get_xydata().tolist() == [[0, 0], [0.2, 0.8], [1, 1]]
