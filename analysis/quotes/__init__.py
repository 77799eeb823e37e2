"""Picks the sentences that stand for a discussion. Every quote is a verbatim part of a post."""

from analysis.quotes.openers import opening
from analysis.quotes.outcomes import outcome
from analysis.quotes.questions import open_question
from analysis.quotes.sentences import Quote

__all__ = ["Quote", "open_question", "opening", "outcome"]
