"""Users' text on a figure: never maths, never too long, and in a font that has its letters."""

import textwrap
from dataclasses import dataclass, field
from typing import Any

import matplotlib

from fourfold._core.errors import printable
from fourfold._render import fonts


@dataclass(slots=True)
class Lettering:
    by_viewer: bool = False
    """Whether the text stays text, as in SVG, so that the viewer's fonts draw it."""
    families: list[str] = field(default_factory=list)

    def __call__(self, words: str, width: int = 60, lines: int = 2) -> str:
        words = "".join(map(self._letter, printable(words)))
        if any(ord(each) >= 0x2E80 for each in words):  # East Asian letters are twice as wide
            width = width * 2 // 3
        wrapped = textwrap.wrap(words, width)
        if len(wrapped) > lines:
            # Long labels tend to differ at their ends.
            wrapped[lines - 1 :] = ["…" + words[-width + 1 :]] if lines > 1 else [_without_middle(words, width)]
        return "\n".join(wrapped)

    @property
    def style(self) -> dict[str, Any]:
        """Text properties for everything lettered so far."""
        family = [*matplotlib.rcParams["font.family"], *self.families]
        return {"parse_math": False, "usetex": False, "fontfamily": family}

    @property
    def bold(self) -> dict[str, Any]:
        """Fonts for other scripts often have one weight only, and matplotlib complains of that."""
        return self.style | ({} if set(self.families) - {fonts.FAMILY} else {"weight": "bold"})

    def _letter(self, character: str) -> str:
        if self.by_viewer or character.isascii():
            return character
        names = [fonts.FAMILY] if fonts.is_covered(character) else [font.name for font in fonts.fallbacks(character)]
        if names and not set(names) & set(self.families):
            self.families.append(names[0])
        return character if names else fonts.spelled(character)


def _without_middle(words: str, width: int) -> str:
    return f"{words[: width // 2]}…{words[-(width // 2) + 1 :]}"
