"""Lays scores out as plain-text tables."""

from collections.abc import Iterable, Sequence

from tabulate import tabulate


def table(headers: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    """Fractions get three decimals, and None a dash."""
    return tabulate(rows, headers, floatfmt=".3f", intfmt=",", missingval="-")
