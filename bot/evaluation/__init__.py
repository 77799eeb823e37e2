"""Scores the methods on a stored workspace, and shows the scores as tables and plots."""
