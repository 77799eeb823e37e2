"""Gives topics their titles and keywords."""

from analysis.labels.labelling import Draft, Labeller, finish, label_topics

__all__ = ["Draft", "Labeller", "finish", "label_topics"]
