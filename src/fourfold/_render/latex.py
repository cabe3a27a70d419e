"""A document as LaTeX, with booktabs tables."""

import re
from pathlib import Path

from fourfold._core.document import Block, Document, Heading, Lines, Notes, Paragraph, References, Summary, Table
from fourfold._core.errors import printable
from fourfold._render.paper import Part, parts

_SYMBOLS = {
    "−": "-",
    "×": r"\times",
    "÷": r"\div",
    "≥": r"\geq",
    "≤": r"\leq",
    "∞": r"\infty",
    "√": r"\surd",
    "±": r"\pm",
    "≈": r"\approx",
    "→": r"\rightarrow",
    "·": r"\cdot",
    "²": "{}^2",
    "Σ": r"\Sigma",
    "≠": r"\neq",
    "α": r"\alpha",
    "β": r"\beta",
    "κ": r"\kappa",
    "σ": r"\sigma",
    "μ": r"\mu",
    "χ": r"\chi",
}
_ESCAPES = str.maketrans(
    {
        **{each: "\\" + each for each in "&%$#_{}"},
        **{each: "{" + each + "}" for each in "[]*"},  # after \\ or \item these would be read as arguments
        **{each: rf"\ensuremath{{{name}}}" for each, name in _SYMBOLS.items()},
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "|": r"\textbar{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "`": r"\textasciigrave{}",
        "–": "--",
        "—": "---",
    }
)


_LONGEST_FLOAT = 40
_LINE = 88  # characters of a small table across a page
_PACKAGES = r"\usepackage{array,booktabs,longtable}"
_PREAMBLE = rf"""\documentclass[a4paper]{{article}}
\usepackage[margin=25mm]{{geometry}}
{_PACKAGES}
\usepackage{{float,iftex,parskip}}
\ifPDFTeX
\usepackage[T1]{{fontenc}}
\usepackage{{lmodern}}
%s\else
\usepackage{{fontspec}}
\fi
\setlength{{\LTcapwidth}}{{\linewidth}}
\sloppy"""


def text(document: Document) -> str:
    """A fragment to paste into a paper."""
    return f"% Needs {_PACKAGES}\n\n{_body(document, floats=True)}"


def write(document: Document, path: Path) -> None:
    """A whole file that compiles."""
    body = _body(document, floats=False)
    # pdfLaTeX stops at a character that its fonts lack, so each is given its code point to print instead.
    stand_ins = "".join(
        rf"\ifcsname u8:\detokenize{{{each}}}\endcsname\else"
        rf"\DeclareUnicodeCharacter{{{ord(each):04X}}}{{{{[}}U+{ord(each):04X}{{]}}\allowbreak}}\fi" + "\n"
        for each in sorted(set(body))
        if not each.isascii()
    )
    path.write_bytes(f"{_PREAMBLE % stand_ins}\n\n{_environment('document', body)}\n".encode())


def _body(document: Document, floats: bool) -> str:
    title = rf"\section*{{{_escaped(document.title)}}}" if document.title else ""
    return "\n\n".join(part for part in [title, *(_block(block, floats) for block in document.blocks)] if part)


def _escaped(words: str) -> str:
    return re.sub(r"-(?=-)", "-\0", printable(words)).translate(_ESCAPES).replace("\0", "{}")


def _block(block: Block, floats: bool) -> str:
    match block:
        case Heading():
            return rf"\subsection*{{{_escaped(block.text)}}}"
        case Paragraph():
            return _escaped(block.text)
        case Summary():
            return "\n\n".join(map(_escaped, block.texts))
        case Lines():
            return _environment("flushleft", "\\\\\n".join(_escaped(line).strip() or "~" for line in block.lines))
        case Notes():
            return "\n\n".join(rf"\noindent\textbf{{Note.}} {_escaped(note)}" for note in block.texts)
        case References():
            return _environment("enumerate", "\n".join(rf"\item {_escaped(each)}" for each in block.texts))
        case Table():
            return "\n\n".join(_table(part, floats) for part in parts(block, _LINE))
    return ""


def _environment(name: str, body: str, arguments: str = "") -> str:
    return f"\\begin{{{name}}}{arguments}\n{body}\n\\end{{{name}}}" if body else ""


def _table(part: Part, floats: bool) -> str:
    long = len(part.rows) > _LONGEST_FLOAT
    # Without stated widths, a longtable lines up only on LaTeX's second run.
    # Letters of other scripts may print as code points, which are much wider.
    texts = [*part.header, *(cell.text for row in part.rows for cell in row)]
    fixed = part.wraps or long or any(each.isalpha() and ord(each) > 0x24F for each in "".join(texts))
    widths = part.shares if fixed else [None] * len(part.header)
    columns = "{" + "".join(_column(i < part.text_columns, share) for i, share in enumerate(widths)) + "}"
    head = [r"\toprule", " & ".join(map(_escaped, part.header)) + r" \\", r"\midrule"]
    body = [*(" & ".join(_cell(cell.text) for cell in row) + r" \\" for row in part.rows), r"\bottomrule"]
    caption = rf"\caption{{{_escaped(part.caption)}}}" if part.caption else ""
    if not long:
        grid = _environment("tabular", "\n".join([*head, *body]), columns)
        return _environment("table", f"\\centering\\small{caption}\n\\smallskip\n{grid}", "[htbp]" if floats else "[H]")
    lines = [*([caption + r"\\"] if caption else []), *head, r"\endfirsthead", *head, r"\endhead", *body]
    return "{\\small\n" + _environment("longtable", "\n".join(lines), columns) + "}"


def _column(left: bool, share: float | None) -> str:
    if share is None:
        return "l" if left else "r"
    return rf">{{\ragged{'right' if left else 'left'}\arraybackslash}}p{{\dimexpr{share:.3f}\linewidth-2\tabcolsep}}"


def _cell(words: str) -> str:
    return r"\quad " * words.startswith(" ") + _escaped(re.sub(r"(?<!\S)-(?=[\d∞])", "−", words.strip(" ")))
