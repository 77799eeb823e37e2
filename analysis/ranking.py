"""Orders discussions and topics by how many people took part, and tells how topics are moving."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum

from analysis.model import Activity, Period

# A change is a trend once it is half as much again, and more than counting noise.
TREND_RATIO = 1.5
SMALLEST_CHANGE = 2
TREND_STEPS = 7


class Trend(StrEnum):
    NEW = "new"
    GROWING = "growing"
    FADING = "fading"
    STEADY = "steady"


@dataclass(frozen=True)
class Topic:
    """One topic within one period."""

    id: int
    discussions: list[Activity]  # best first
    earlier: int | None  # discussions in the period before; None if nothing is known of that period

    @property
    def people(self) -> list[str]:
        """Those in the most discussions first."""
        return _commonest(person for discussion in self.discussions for person in discussion.people)

    @property
    def channels(self) -> list[str]:
        """Busiest first."""
        return _commonest(discussion.channel for discussion in self.discussions)

    @property
    def trend(self) -> Trend:
        now, before = len(self.discussions), self.earlier
        if before is None or abs(now - before) < max(SMALLEST_CHANGE, math.sqrt(now + before)):
            return Trend.STEADY
        if before == 0:
            return Trend.NEW
        if now >= before * TREND_RATIO:
            return Trend.GROWING
        return Trend.FADING if before >= now * TREND_RATIO else Trend.STEADY


def rank_discussions(discussions: Iterable[Activity]) -> list[Activity]:
    return sorted(discussions, key=lambda each: (-len(each.people), -each.messages, each.first, each.channel))


def rank_topics(discussions: Iterable[Activity], earlier: Mapping[int, int] | None) -> list[Topic]:
    members = defaultdict(list)
    for discussion in rank_discussions(discussions):
        if discussion.topic is not None:
            members[discussion.topic].append(discussion)
    topics = (Topic(id, found, None if earlier is None else earlier.get(id, 0)) for id, found in members.items())

    def standing(topic: Topic) -> tuple[int, int, int]:
        return -len({person for each in topic.discussions for person in each.people}), -len(topic.discussions), topic.id

    return sorted(topics, key=standing)


def rising(topics: Iterable[Topic]) -> list[Topic]:
    return [topic for topic in topics if topic.trend in (Trend.NEW, Trend.GROWING)]


def trend_line(discussions: Sequence[Activity], span: Period) -> list[int]:
    """How many of the discussions were first active in each equal part of `span`."""
    counts = [0] * TREND_STEPS
    for discussion in discussions:
        part = (discussion.first - span.start) / max(span.end - span.start, 1)
        counts[min(max(int(part * TREND_STEPS), 0), TREND_STEPS - 1)] += 1
    return counts


def _commonest(values: Iterable[str]) -> list[str]:
    return [value for value, _ in Counter(values).most_common()]
