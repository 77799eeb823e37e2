"""Wires analysis and storage to Slack, the schedule and the command line."""
