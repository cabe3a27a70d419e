"""Writing measured figures into a page of the manual."""

import re
from pathlib import Path

DOCS = Path(__file__).parents[1] / "docs"


def write(page, **sections):
    """Each section replaces what stands between its two marks."""
    text = (DOCS / page).read_text(encoding="utf-8")
    for name, content in sections.items():
        start, end = f"<!-- {name}: written by the study -->", f"<!-- end of {name} -->"
        text, marks = re.subn(f"{start}.*{end}", f"{start}\n\n{content}\n\n{end}", text, flags=re.DOTALL)
        assert marks == 1, f"{page} has lost the marks of its {name}"
    (DOCS / page).write_text(text, encoding="utf-8")
