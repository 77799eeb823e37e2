"""Measures how far something runs through a topic's discussions."""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import reduce
from itertools import chain
from operator import and_

from analysis.labels.reading import Discussion

# The message that opens a discussion usually names its subject, so every mention of its terms counts for more.
OPENING_ECHO = 1.6
# A discussion is half about something that this many of its messages mention, plus this share of them.
HALFWAY_MENTIONS = 1.5
HALFWAY_SHARE = 0.2


class Spread:
    """A topic's discussions, each with a say that grows slowly with its length, so no long thread drowns the rest."""

    def __init__(self, discussions: Sequence[Discussion]) -> None:
        self.discussions = discussions
        self.openings = [_opening(discussion) for discussion in discussions]
        roots = [math.sqrt(len(discussion) + 1) for discussion in discussions]
        whole = sum(roots)
        self.says = [root / whole for root in roots]
        self._halfway = [HALFWAY_MENTIONS + HALFWAY_SHARE * len(discussion) for discussion in discussions]
        self.messages: Counter[str] = Counter()
        self.shares: dict[str, dict[int, float]] = defaultdict(dict)  # by term, then by discussion
        for index, discussion in enumerate(discussions):
            opening = discussion[self.openings[index]].terms
            for term, count in Counter(chain.from_iterable(reading.terms for reading in discussion)).items():
                self.messages[term] += count
                self.shares[term][index] = self.share(index, count * OPENING_ECHO + 1 if term in opening else count)

    def share(self, discussion: int, mentions: float) -> float:
        """How much of the topic, from 0 to 1, so many mentions in one discussion account for."""
        return self.says[discussion] * mentions / (mentions + self._halfway[discussion])

    def of(self, term: str) -> float:
        return sum(self.shares[term].values())

    def of_all(self, terms: Sequence[str]) -> list[float]:
        """The share of each discussion that holds all of these terms."""
        shares = [self.shares[term] for term in terms if term in self.shares]
        common = reduce(and_, (each.keys() for each in shares))
        return [min(each[index] for each in shares) for index in sorted(common)]


def _opening(discussion: Discussion) -> int:
    """Past "Hi all"."""
    return next((index for index, reading in enumerate(discussion[:3]) if len(reading.terms) > 1), 0)
