"""The topics of a period, as one audience may see them."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from functools import cached_property

from analysis.corrections import Overlay, overlay_for
from analysis.model import Activity, Label, Period
from analysis.ranking import Topic, rank_discussions, rank_topics
from bot.audience import Audience
from bot.reports.cards import Card, cards
from bot.reports.labels import labels_for
from bot.reports.status import NOTABLE_BACKLOG, gaps
from bot.workspace import Workspace
from storage.activity import active_discussions, latest_in_topics, topic_sizes, whole_discussions
from storage.corrections import corrections_in_force
from storage.volume import talk_span

TITLE_DISCUSSIONS = 20


@dataclass(frozen=True)
class TopicCard:
    topic: Topic
    label: Label
    best: list[Card]


@dataclass(frozen=True)
class Overview:
    workspace: Workspace
    channels: frozenset[str]
    period: Period
    overlay: Overlay
    activities: list[Activity]  # merges applied; muted topics and chatter included
    topics: list[Topic]  # best first; muted ones left out

    @cached_property
    def discussions(self) -> list[Activity]:
        """Everything worth listing, best first."""
        muted = self.overlay.muted
        return rank_discussions(each for each in self.activities if not each.is_chatter and each.topic not in muted)

    @cached_property
    def others(self) -> list[Activity]:
        """Discussions that are in no topic, best first."""
        return rank_discussions(each for each in self.activities if not each.is_chatter and each.topic is None)

    @cached_property
    def span(self) -> Period:
        """The part of the period in which people talked."""
        first = min((each.first for each in self.activities), default=self.period.start)
        return Period(first, max((each.last for each in self.activities), default=first))

    @cached_property
    def gaps(self) -> str | None:
        awaiting = sum(each.messages for each in self.activities if each.awaits_topic)
        # A busy workspace always has a few discussions that began since topics were last brought up to date.
        is_behind = awaiting >= max(NOTABLE_BACKLOG, sum(each.messages for each in self.activities) / 10)
        return gaps(self.workspace, self.channels, self.period, is_behind=is_behind) or self._other_times()

    def _other_times(self) -> str | None:
        stored = None if self.activities else talk_span(self.workspace.db, self.channels)
        if stored is None:
            return None
        zone = self.workspace.settings.timezone
        first, last = (datetime.fromtimestamp(time, zone).date() for time in (stored.start, stored.end))
        return f"The stored messages run from {first} to {last}."

    def labels(self, topics: Iterable[int], *, keywords: bool = False) -> dict[int, Label]:
        """Worked out on each call, from this audience's messages alone. A name that someone gave comes first."""
        names = self.overlay.names
        labels = labels_for(self.workspace, self.activities, topics, keywords=keywords)
        return {id: replace(label, title=names.get(id, label.title)) for id, label in labels.items()}

    def topic_cards(self, topics: Sequence[Topic], quotes: int = 2) -> list[TopicCard]:
        labels = self.labels(topic.id for topic in topics) if topics else {}
        return [
            TopicCard(topic, labels[topic.id], list(cards(self.workspace, topic.discussions[:quotes]).values()))
            for topic in topics
            if topic.id in labels
        ]


def overview(
    workspace: Workspace,
    audience: Audience,
    period: Period,
    *,
    only: Iterable[str] | None = None,
    trends_at: float | None = None,
) -> Overview:
    """`only` narrows it to some channels. Trends are worked out when `trends_at` says what time it is."""
    channels = audience.channels if only is None else audience.channels.intersection(only)
    overlay = overlay_for(corrections_in_force(workspace.db), audience.channels, audience.person)
    activities = [
        each._replace(topic=overlay.merged[each.topic]) if each.topic in overlay.merged else each
        for each in active_discussions(workspace.db, channels, period)
    ]
    earlier = None if trends_at is None else _earlier_sizes(workspace, channels, period, overlay, trends_at)
    topics = rank_topics((each for each in activities if each.topic not in overlay.muted), earlier)
    return Overview(workspace, channels, period, overlay, activities, topics)


def title_of(workspace: Workspace, audience: Audience, topic: int, overlay: Overlay | None = None) -> str | None:
    """Outside any period, from the topic's latest discussions. Without an `overlay`, as the analysis made it."""
    db, overlay = workspace.db, overlay or Overlay()
    parts = [topic, *(source for source, target in overlay.merged.items() if target == topic)]
    latest = whole_discussions(db, audience.channels, latest_in_topics(db, audience.channels, parts, TITLE_DISCUSSIONS))
    members = [each._replace(topic=topic) for each in latest.values()]
    label = labels_for(workspace, members, [topic], keywords=False).get(topic)
    return overlay.names.get(topic, label.title) if label else None


def _earlier_sizes(
    workspace: Workspace, channels: frozenset[str], period: Period, overlay: Overlay, now: float
) -> Counter[int] | None:
    # A month that is three days old is compared with three days, or every topic would seem to fade.
    length = min(period.end, now) - period.start
    sizes = topic_sizes(workspace.db, channels, Period(period.start - length, period.start))
    if not sizes:
        return None
    merged: Counter[int] = Counter()
    for topic, size in sizes.items():
        if topic is not None:
            merged[overlay.final(topic)] += size
    return merged
