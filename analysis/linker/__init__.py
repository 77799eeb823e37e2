"""Untangles a channel into discussions, with a small learned model."""

from analysis.linker.finding import find_discussions

__all__ = ["find_discussions"]
