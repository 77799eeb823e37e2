"""Answers, worked out from stored results for one audience. Slack and the command line share them."""
