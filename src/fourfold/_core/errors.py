"""The one error that bad input raises, and the words that its messages share."""

from collections.abc import Iterable
from contextvars import ContextVar
from itertools import islice

ON_COMMAND_LINE: ContextVar[bool] = ContextVar("on_command_line", default=False)
_LONGEST_VALUE = 60


class InputError(ValueError):
    """The input cannot give a trustworthy answer. The message names the value, its place and the fix."""

    __module__ = "fourfold"


def option(name: str, value: object = None) -> str:
    """An option as the user would type it: `missing="drop"` in Python, `--missing drop` in a shell."""
    if ON_COMMAND_LINE.get():
        import shlex

        flag = "--" + name.replace("_", "-")
        return flag if value is None else f"{flag} {shlex.quote(printable(str(value)))}"
    if value is None:
        return f"{name}="
    return f'{name}="{printable(value)}"' if isinstance(value, str) else f"{name}={value}"


def repeated_option(name: str, values: list[str]) -> str:
    """An option with several values: a list in Python, repeated in a shell."""
    return " ".join(option(name, each) for each in values) if ON_COMMAND_LINE.get() else option(name, values)


def printable(text: str) -> str:
    """The text with control characters spelled out, so that it cannot steer a terminal."""
    return text if text.isprintable() else "".join(c if c.isprintable() else repr(c)[1:-1] for c in text)


def shown(value: object) -> str:
    """A user's value for a message: text in quotes, long values cut short."""
    text = printable(str(value)[: _LONGEST_VALUE + 1])
    if len(text) > _LONGEST_VALUE:
        text = text[: _LONGEST_VALUE - 3] + "..."
    return f"'{text}'" if isinstance(value, str) else text


def listed(values: Iterable[object], most: int = 8) -> str:
    """Some of the user's values for a message: 'a', 'b', 'c', ..."""
    first = [shown(value) for value in islice(values, most + 1)]
    return ", ".join([*first[:most], "..."] if len(first) > most else first)


def suggestion(word: str, known: Iterable[str]) -> str:
    """The sentence " Did you mean ...?" when one of the known words is close, else nothing."""
    from difflib import get_close_matches

    spellings = {each.strip().casefold(): each for each in known}
    close = get_close_matches(word[:200].strip().casefold(), spellings, n=1)
    return f" Did you mean {shown(spellings[close[0]])}?" if close else ""
