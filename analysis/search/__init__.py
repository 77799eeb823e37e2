"""Finds discussions by their words and their meaning, from statistics of one audience alone."""
