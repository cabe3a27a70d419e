"""A formula written once, as text. It is computed on arrays, printed, and printed with numbers put in."""

import ast
import re
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from fourfold._core.errors import InputError, shown

_FUNCTIONS: dict[str, Any] = {"sqrt": np.sqrt, "log": np.log, "abs": np.abs, "min": np.minimum, "max": np.maximum}
_GLOBALS = {"__builtins__": {}, **_FUNCTIONS}
_ALLOWED = (ast.Expression, ast.BinOp, ast.UnaryOp, ast.Name, ast.Load, ast.Constant, ast.Call)
_OPERATORS = (ast.Add, ast.Sub, ast.Mult, ast.Div, ast.Pow, ast.USub, ast.UAdd)
_NAME = re.compile(r"\b[A-Za-z_]\w*\b(?!\s*\()")
_LONGEST = 1000


class Expression:
    def __init__(self, text: str) -> None:
        self.text = text = text.strip().replace("^", "**")
        try:
            if len(text) > _LONGEST:
                raise SyntaxError(f"it is longer than {_LONGEST} characters")
            self.tree = ast.parse(text.lower(), mode="eval")
        except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
            raise InputError(f"The formula {shown(text)} cannot be read: {getattr(error, 'msg', error)}.") from None
        called = set()
        for node in ast.walk(self.tree):
            if not _is_arithmetic(node):
                raise InputError(
                    f"The formula {shown(text)} may hold only names, numbers, + - * / **, and {', '.join(_FUNCTIONS)}."
                )
            if isinstance(node, ast.Call):
                called.add(node.func)
            elif isinstance(node, ast.Constant) and isinstance(node.value, int):
                node.value = float(node.value)  # A power of whole numbers could grow without limit.
        names = (node.id for node in ast.walk(self.tree) if isinstance(node, ast.Name) and node not in called)
        self.names = tuple(dict.fromkeys(names))
        self._code = compile(self.tree, "<formula>", "eval")

    def __call__(self, values: Mapping[str, Any]) -> Any:
        return eval(self._code, _GLOBALS, values)

    def written(self, word: Callable[[str], str]) -> str:
        """The formula in ordinary notation, with `word` giving what stands for each name."""
        text = _NAME.sub(lambda name: word(name[0].lower()), self.text.replace(" - ", " − "))
        return re.sub(r"\*\*2\b(?!\.)", "²", text).replace("**", "^").replace("*", "×").replace("sqrt", "√")

    def as_fraction(self) -> tuple[list[str], list[str]] | None:
        """The names above and below the line, if the formula is one sum of names over another."""
        body = self.tree.body
        if not (isinstance(body, ast.BinOp) and isinstance(body.op, ast.Div)):
            return None
        top, bottom = _terms(body.left), _terms(body.right)
        return (top, bottom) if top and bottom else None


def _is_arithmetic(node: ast.AST) -> bool:
    if isinstance(node, ast.Call):
        function = _FUNCTIONS.get(getattr(node.func, "id", ""))
        return function is not None and len(node.args) == function.nin and not node.keywords
    if isinstance(node, ast.Constant):
        return type(node.value) in (int, float) and len(str(node.value)) < 300
    return isinstance(node, _ALLOWED + _OPERATORS)


def _terms(node: ast.expr) -> list[str] | None:
    if isinstance(node, ast.Name):
        return [node.id]
    if isinstance(node, ast.BinOp) and isinstance(node.op, ast.Add):
        left, right = _terms(node.left), _terms(node.right)
        return left + right if left and right else None
    return None
