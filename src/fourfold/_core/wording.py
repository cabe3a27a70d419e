"""How numbers are written for people, in every output format alike."""

import math

UNDEFINED = "undefined"
_MOST_DECIMALS = 12


def percent(rate: float) -> str:
    """One decimal, and more near the ends: never 0.0% or 100.0% for a rate that is neither."""
    if not math.isfinite(rate):
        return number(rate)
    value = 100 * rate
    decimals = 1
    if 0 < abs(value) < 1:
        decimals = 2 - math.floor(math.log10(abs(value)))
    elif 99.9 < abs(value) < 100:
        decimals = 1 - math.floor(math.log10(100 - abs(value)))
    if decimals > _MOST_DECIMALS:
        return f"{value:.2e}%" if abs(value) < 1 else f"{math.copysign(100 - 10**-_MOST_DECIMALS, value):.12f}%"
    whole, _, fraction = f"{value + 0.0:.{decimals}f}".partition(".")
    return f"{whole}.{fraction.rstrip('0') or '0'}%"


def number(value: float) -> str:
    """Three decimals for small numbers, fewer for large ones; never 0.000 or 1.000 for what is neither."""
    if math.isnan(value):
        return UNDEFINED
    if math.isinf(value):
        return "∞" if value > 0 else "-∞"
    size = abs(value)
    if size >= 1e9 or 0 < size < 1e-6:
        return f"{value:.2e}"
    if size >= 10:
        return f"{value:,.1f}" if size < 1000 else f"{value:,.0f}"
    gap = min(size, 1 - size)
    decimals = 1 - math.floor(math.log10(gap)) if 1e-12 < gap < 0.01 and (size < 0.5 or gap < 0.001) else 3
    return f"{value + 0.0:.{decimals}f}"


def limits(low: float, value: float, high: float, is_rate: bool) -> tuple[str, str]:
    """An interval's limits. In a wide one, a limit near 0 or 1 gets only the digit that keeps it off that end."""
    write = percent if is_rate else number

    def written(limit: float) -> str:
        gap = min(abs(limit), 1 - abs(limit))
        if not (high - low >= 0.01 and 0 < gap < 0.01 and gap <= abs(limit - value)):
            return write(limit)
        if limit > 0.9999:
            return ">99.99%" if is_rate else ">0.9999"
        decimals = -math.floor(math.log10(gap))
        if decimals > 6:
            return write(limit)
        return percent(round(limit, decimals)) if is_rate else f"{limit:.{decimals}f}"

    return written(low), written(high)


def count(value: float) -> str:
    """A number of cases, or a sum of weights."""
    if value == round(value) and abs(value) < 1e18:
        return f"{round(value):,}"
    return f"{value:,.1f}" if 100 <= value < 1e15 else f"{value:.4g}"


def plural(amount: float, one: str, many: str | None = None) -> str:
    return f"{count(amount)} {one if amount == 1 else many or one + 's'}"


def p_value(p: float) -> str:
    return "" if math.isnan(p) else "<0.001" if p < 0.001 else f"{p:.3f}"


def level(confidence: float) -> str:
    return f"{100 * confidence:.10g}%"


def joined(words: list[str], last: str = "and") -> str:
    """a, b and c"""
    return "".join(words) if len(words) < 2 else f"{', '.join(words[:-1])} {last} {words[-1]}"
