"""Measures of whether a topic's words belong together, and judges built on them."""
