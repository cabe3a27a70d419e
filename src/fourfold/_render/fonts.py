"""Fonts for users' text: the DejaVu Sans that comes with matplotlib, then whatever the machine has for the rest."""

from functools import cache
from pathlib import Path

import matplotlib
from matplotlib.font_manager import FontEntry, fontManager
from matplotlib.ft2font import FT2Font

FAMILY = "DejaVu Sans"
REGULAR, BOLD = (Path(matplotlib.get_data_path(), "fonts", "ttf", f"DejaVuSans{each}.ttf") for each in ("", "-Bold"))


def is_covered(character: str) -> bool:
    return character.isascii() or ord(character) in _characters(str(REGULAR))


def fallbacks(character: str) -> list[FontEntry]:
    """The machine's fonts that can draw this character, in an order that never changes."""
    return [font for font in _installed() if ord(character) in _characters(font.fname)]


def spelled(character: str) -> str:
    """What stands for a character that no font has. Unlike an empty box, it keeps two labels apart."""
    return f"[U+{ord(character):04X}]"


@cache
def _installed() -> list[FontEntry]:
    own = matplotlib.get_data_path()
    upright = (font for font in fontManager.ttflist if font.style == "normal" and not font.fname.startswith(own))
    ordered = sorted(upright, key=lambda font: (font.weight not in (400, "normal"), "Serif" in font.name, font.fname))
    return [font for font in ordered if "lastresort" not in font.name.replace(" ", "").lower()]


@cache
def _characters(path: str) -> frozenset[int]:
    try:
        font = FT2Font(path)
    except (OSError, RuntimeError):  # matplotlib's list of fonts outlives the fonts
        return frozenset()
    return frozenset(font.get_charmap() if font.scalable else ())
