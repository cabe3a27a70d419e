"""A document as LaTeX, with booktabs tables."""

import re

from fourfold._core.document import Block, Document, Heading, Lines, Notes, Paragraph, Table
from fourfold._core.errors import printable

_SYMBOLS = {
    "−": "-", "×": r"\times", "÷": r"\div", "≥": r"\geq", "≤": r"\leq", "∞": r"\infty", "√": r"\surd", "±": r"\pm",
    "≈": r"\approx", "→": r"\rightarrow", "·": r"\cdot", "²": "{}^2", "Σ": r"\Sigma", "≠": r"\neq",
    "α": r"\alpha", "β": r"\beta", "κ": r"\kappa", "σ": r"\sigma", "μ": r"\mu", "χ": r"\chi",
}
_ESCAPES = str.maketrans(
    {
        **{each: "\\" + each for each in "&%$#_{}"},
        **{each: "{" + each + "}" for each in "[]*"},  # after \\ or \item these would be read as arguments
        **{each: rf"\ensuremath{{{name}}}" for each, name in _SYMBOLS.items()},
        "\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}", "|": r"\textbar{}",
        "<": r"\textless{}", ">": r"\textgreater{}", "`": r"\textasciigrave{}", "–": "--", "—": "---",
    }
)


def text(document: Document) -> str:
    """A fragment to paste into a paper that loads booktabs."""
    parts = [rf"\section*{{{escaped(document.title)}}}" if document.title else "", *map(_block, document.blocks)]
    return "\n\n".join([r"% Needs \usepackage{booktabs}", *(part for part in parts if part)])


def escaped(words: str) -> str:
    return re.sub(r"-(?=-)", "-\0", printable(words)).translate(_ESCAPES).replace("\0", "{}")


def _block(block: Block) -> str:
    match block:
        case Heading():
            return rf"\subsection*{{{escaped(block.text)}}}"
        case Paragraph():
            return escaped(block.text)
        case Lines():
            return _environment("flushleft", "\\\\\n".join(escaped(line).strip() or "~" for line in block.lines))
        case Notes():
            return "\n\n".join(rf"\noindent\textbf{{Note.}} {escaped(note)}" for note in block.texts)
        case Table():
            return _table(block)


def _environment(name: str, body: str, arguments: str = "") -> str:
    return f"\\begin{{{name}}}{arguments}\n{body}\n\\end{{{name}}}" if body else ""


def _table(table: Table) -> str:
    header, rows = table.grid()
    columns = "".join("l" if i < table.text_columns else "r" for i in range(len(header)))
    body = [" & ".join(escaped(cell.text) for cell in row) + r" \\" for row in rows]
    lines = [r"\toprule", " & ".join(map(escaped, header)) + r" \\", r"\midrule", *body, r"\bottomrule"]
    caption = f"\\caption{{{escaped(table.caption)}}}\n" if table.caption else ""
    grid = _environment("tabular", "\n".join(lines), f"{{{columns}}}")
    return _environment("table", f"\\centering\n{caption}{grid}", "[htbp]")
