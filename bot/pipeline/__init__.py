"""Feeds stored messages through the analysis and stores what it finds."""
