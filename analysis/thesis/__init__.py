"""Finds discussions by clustering on text alone, as in "Discovering topics in Slack message streams" (2020).

Section and equation numbers in this package are the thesis's. docs/papers.md lists where we depart from it.
"""
