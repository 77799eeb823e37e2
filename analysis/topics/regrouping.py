"""Brings topics up to date, one bounded window of discussions at a time.

An import, a backfill and ten minutes of live talk all take this one path, so they end with much the same topics.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from analysis.topics.clustering import find_clusters, rows_by
from analysis.topics.continuity import inherit_topics, postponed_moves
from analysis.topics.judging import Reader, judge_groups
from analysis.topics.model import Member, Membership
from analysis.topics.profiles import Profiles, profile_sketches

# So many discussions are clustered together: about 8,000 messages. Earlier guesses within it can still be mended.
WINDOW = 1_200
# So many, the window included, supply the known topics, the rarity of terms and the reference for coherence.
NEIGHBOURHOOD = 4_000
# A discussion is a topic by itself from this many messages. Several discussions need half as many between them.
LEAST_MESSAGES = 6
# So few changes to discussions that have a topic are not worth clustering a past window again.
MOST_TOUCH_UPS = 5

# Gives the NEIGHBOURHOOD discussions nearest to a time, nearest first.
Nearby = Callable[[float], list[Member]]


@dataclass
class Grouping:
    """What a run has decided so far: where discussions belong, and which topics are coherent."""

    read: Reader
    memberships: dict[int, Membership] = field(default_factory=dict)
    verdicts: dict[int, bool] = field(default_factory=dict)

    def regroup(
        self, waiting: Mapping[int, float], own: Nearby, fresh_ids: Iterator[int], public: Nearby | None = None
    ) -> Iterator[int]:
        """Place each discussion of `waiting`, which gives their times, oldest first. Yields each when it is done.

        Others of our `own` may move too. The `public` ones lend their topics to a private channel, and never change.
        """
        pending, newest = set(waiting), max(waiting.values(), default=0)
        for discussion, time in waiting.items():
            if discussion in pending:
                near = sorted(self._as_decided(own(time)), key=lambda member: member.discussion not in pending)
                # In order of time, so that ties fall the same way whatever set the run off.
                window = sorted(near[:WINDOW], key=lambda member: member.sketch.time)
                changed = [row for row, member in enumerate(window) if member.discussion in pending]
                # Stands if it was purged just now, or if more than a neighbourhood share its instant.
                self.memberships[discussion] = Membership()
                stale = [window[row] for row in changed]
                if stale and window[-1].sketch.time < newest and _are_touch_ups(stale):
                    self.memberships |= {each.discussion: each.membership for each in stale if each.membership}
                elif changed:
                    lent = self._as_decided(public(window[changed[-1]].sketch.time)) if public else []
                    self._regroup_window(window, changed, near[WINDOW:], lent, fresh_ids)
                pending.difference_update(member.discussion for member in window)
            yield discussion

    def _as_decided(self, members: Sequence[Member]) -> list[Member]:
        return [Member(id, sketch, self.memberships.get(id, stored)) for id, sketch, stored in members]

    def _regroup_window(
        self, window: list[Member], changed: list[int], around: list[Member], lent: list[Member], ids: Iterator[int]
    ) -> None:
        members = window + around + lent
        profiles = profile_sketches([member.sketch for member in members])
        topics = _choose_topics(members, len(window), profiles, ids)
        rows = sorted({*changed, *(row for row, member in enumerate(window) if member.topic != topics[row])})
        self.memberships |= {window[row].discussion: _placed(window[row], topics[row], window[-1]) for row in rows}
        touched = {topics[row] for row in rows} | {window[row].topic for row in rows}
        touched -= {member.topic for member in lent}
        standing = [*topics, *(member.topic for member in around)]
        groups = rows_by(topic if topic in touched else None for topic in standing)
        self.verdicts |= judge_groups(groups, members, profiles, self.read)


def _are_touch_ups(changed: Sequence[Member]) -> bool:
    return len(changed) <= MOST_TOUCH_UPS and all(member.topic is not None for member in changed)


def _choose_topics(members: list[Member], size: int, profiles: Profiles, fresh_ids: Iterator[int]) -> list[int | None]:
    """A topic for each of the first `size` members."""
    window = members[:size]
    clusters = find_clusters(profiles.head(size), [member.topic for member in window])
    known_around = {member.topic for member in members[size:]} - {None}
    topics: list[int | None] = [None] * size
    for group, topic in zip(clusters.groups, inherit_topics(clusters, members, profiles), strict=True):
        if topic in known_around or _is_enough([window[row] for row in group]):
            for row in group:
                topics[row] = topic or -1 - group[0]  # a new topic is negative until it is sure to exist
    for row in postponed_moves(window, topics, clusters.affinity):
        topics[row] = window[row].topic
    _number_new_topics(window, topics, fresh_ids)
    return topics


def _is_enough(members: Sequence[Member]) -> bool:
    messages = sum(member.sketch.messages for member in members)
    if len(members) == 1:
        return messages >= LEAST_MESSAGES and members[0].sketch.people > 1
    return messages >= LEAST_MESSAGES / 2


def _number_new_topics(window: Sequence[Member], topics: list[int | None], fresh_ids: Iterator[int]) -> None:
    """A new topic that postponed moves have left too small waits as well."""
    for provisional, rows in rows_by(topics).items():
        if provisional < 0:
            topic = next(fresh_ids) if _is_enough([window[row] for row in rows]) else None
            for row in rows:
                topics[row] = topic or window[row].topic


def _placed(member: Member, topic: int | None, newest: Member) -> Membership:
    if member.topic not in (None, topic):
        return Membership(topic, moved=newest.sketch.time)
    return Membership(topic, moved=member.membership.moved if member.membership else 0.0)
