"""Gives topics their titles and keywords."""

from analysis.labels.labelling import Draft, Labeller, label_topics

__all__ = ["Draft", "Labeller", "label_topics"]
