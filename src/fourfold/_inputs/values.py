"""Single values of options, as Python passes them or as people type them."""

import math
import numbers
import re
from collections.abc import Iterable, Mapping
from decimal import Decimal
from typing import Any, TypeVar

from fourfold._core.errors import InputError, listed, option, shown, suggestion

T = TypeVar("T", bound=str)
_NUMBER = re.compile(r"[-+]?(?:(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d{1,4})?|inf|infinity)", re.ASCII | re.IGNORECASE)
_GROUPED = re.compile(r"[1-9]\d{0,2}([,_ ])\d{3}(?:\1\d{3})*", re.ASCII)
_EXAMPLES = {"margin": "0.05 or 5%", "confidence": "0.95 or 95%", "power": "0.8 or 80%"}


def refusal(name: str, value: object, wanted: str) -> InputError:
    return InputError(f"{option(name).rstrip('=')} must be {wanted}, not {shown(value)}.")


def as_number(value: object, grouped: bool = False) -> float | None:
    """A whole number stays an exact int. With `grouped`, 10,000 is ten thousand. None for what is no number."""
    if type(value) is float or (type(value) is int and abs(value) < 1e300):
        return value if value == value else None
    if hasattr(value, "item") and getattr(value, "ndim", None) == 0:
        value = value.item()
    if isinstance(value, str):
        text = value.strip().replace("−", "-")
        if grouped and _GROUPED.fullmatch(text):
            text = re.sub(r"\D", "", text)
        elif not _GROUPED.fullmatch(text.lstrip("+-")):
            text = text.replace(",", ".")
        if len(text) > 300 or not _NUMBER.fullmatch(text):
            return None
        return int(text) if text.lstrip("+-").isdigit() else float(text)
    if isinstance(value, bool) or not isinstance(value, (numbers.Real, Decimal)):
        return None
    try:
        return None if math.isnan(value) else int(value) if isinstance(value, numbers.Integral) else float(value)
    except (OverflowError, ValueError):
        return None


def as_share(value: object) -> float | None:
    """0.0002, "0.02%", "2/10000" or "2 in 10,000"."""
    if not isinstance(value, str):
        return as_number(value)
    text = value.strip().lower()
    parts = [text[:-1], "100"] if text.endswith("%") else re.split(r"/|\bin\b|\bper\b", text)
    if len(parts) != 2:
        return as_number(text)
    top, bottom = (as_number(part, grouped=not text.endswith("%")) for part in parts)
    if top is None or not bottom or not math.isfinite(top + bottom):
        return None
    return float(Decimal(repr(top)) / Decimal(repr(bottom)))


def share(name: str, value: object, *, ends: bool = False) -> float:
    """A number between 0 and 1; with `ends`, those two as well."""
    found = as_share(value)
    if found is None or not (0 <= found <= 1 if ends else 1e-15 <= found <= 1 - 1e-15):
        span = "from 0 to 1" if ends else "above 0 and below 1"
        examples = _EXAMPLES.get(name, "0.95, 95% or 2/10000")
        hint = f" For {found:g}%, write {found:g}%." if found and 1 <= found < 100 + ends else ""
        raise InputError(f"{refusal(name, value, f'a share {span}, such as {examples}')}{hint}")
    return float(found)


def prevalence_of(value: object) -> float | None:
    if value is None:
        return None
    return 0.5 if isinstance(value, str) and value.strip().lower() == "balanced" else share("prevalence", value)


def whole(name: str, value: object, least: int = 0, most: int = 10**18) -> int:
    found = as_number(value, grouped=True)
    if found is None or not least <= found <= most or found != int(found):
        span = f"from {least:,} to {most:,}" if most < 10**12 or (found or 0) > most else f"of {least} or more"
        raise refusal(name, value, f"a whole number {span}")
    return int(found)


def positive_number(name: str, value: object) -> float:
    found = as_number(value)
    if found is None or not 1e-30 <= found <= 1e30:
        raise refusal(name, value, "a number above 0 (between 1e-30 and 1e30)")
    return float(found)


def choice(name: str, value: object, allowed: Iterable[T]) -> T:
    allowed = list(allowed)
    text = value.strip().lower().replace("_", "-") if isinstance(value, str) else ""
    for each in allowed:
        if text == each:
            return each
    raise InputError(f"{refusal(name, value, f'one of {listed(allowed, 20)}')}{suggestion(text, allowed)}")


def several(value: Any) -> list[Any]:
    """One value or a list of them, as a list."""
    if value is None:
        return []
    single = (
        isinstance(value, (str, bytes, Mapping)) or not isinstance(value, Iterable) or getattr(value, "ndim", 1) == 0
    )
    return [value] if single else list(value.tolist() if hasattr(value, "tolist") else value)


def costs_of(cost_fp: object, cost_fn: object) -> tuple[float, float] | None:
    if cost_fp is None and cost_fn is None:
        return None
    if cost_fp is None or cost_fn is None:
        raise InputError(
            f"Give both costs: {option('cost_fp')} for a false positive, {option('cost_fn')} for a false negative."
        )
    return positive_number("cost_fp", cost_fp), positive_number("cost_fn", cost_fn)
