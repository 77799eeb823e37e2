"""Splits prose into words."""

import re

_WORD = re.compile(r"[^\W_]+")


def words(prose: str) -> list[str]:
    """Every word, in order and in lower case."""
    return _WORD.findall(prose.lower())


def terms(prose: str) -> list[str]:
    """The words that carry subject matter, in order, each in the form under which it is counted."""
    return [word for word in words(prose) if len(word) > 3]
