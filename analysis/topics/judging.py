"""Asks the coherence judge which topics to hide."""

from collections.abc import Mapping

from analysis.coherence.evidence import BLOCK_TOKENS, TOP_WORDS
from analysis.coherence.judge import judge_tokens
from analysis.topics.profiles import Profiles

# The judge's own bar is a rating of 2.5 out of 3, which many useful topics miss. Hiding needs a clear failure.
LEAST_PROBABILITY = 0.2
# The terms of one or two discussions occur together by definition.
LEAST_DISCUSSIONS = 3


def judge_groups(topics: Mapping[int, list[int]], profiles: Profiles) -> dict[int, bool]:
    """Whether each topic, given as rows of `profiles`, is coherent. All the rows together are the reference."""
    large = {topic: rows for topic, rows in topics.items() if len(rows) >= LEAST_DISCUSSIONS}
    keywords = profiles.means(list(large.values())).leading_terms(TOP_WORDS)
    verdicts = dict(zip(large, judge_tokens(keywords, profiles.leading_terms(BLOCK_TOKENS)), strict=True))
    hidden = {topic for topic, one in verdicts.items() if one.has_evidence and one.probability < LEAST_PROBABILITY}
    return {topic: topic not in hidden for topic in topics}
