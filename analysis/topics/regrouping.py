"""Brings topics up to date, one bounded window of discussions at a time."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from analysis.topics.clustering import find_clusters, rows_by
from analysis.topics.continuity import inherit_topics, postponed_moves
from analysis.topics.judging import judge_groups
from analysis.topics.model import Member, Membership
from analysis.topics.profiles import profile_sketches

# So many discussions are clustered together. The cost of each grows with this, and so does what is open to repair.
WINDOW = 1_200
# So many, the window included, supply the known topics, the rarity of terms and the reference for coherence.
NEIGHBOURHOOD = 4_000
# Less talk than this is no topic, unless it spans two discussions and has half as much.
LEAST_MESSAGES = 6

# The NEIGHBOURHOOD discussions nearest to a time, nearest first.
Nearby = Callable[[float], list[Member]]


@dataclass
class Grouping:
    """What a run has decided so far, by discussion and by topic."""

    memberships: dict[int, Membership] = field(default_factory=dict)
    verdicts: dict[int, bool] = field(default_factory=dict)

    def updated(self, members: Sequence[Member]) -> list[Member]:
        decided = self.memberships
        return [Member(id, sketch, decided.get(id, membership)) for id, sketch, membership in members]


def regroup(
    grouping: Grouping,
    waiting: Mapping[int, float],
    own: Nearby,
    fresh_ids: Iterator[int],
    public: Nearby | None = None,
) -> Iterator[None]:
    """Add to `grouping` a place for each discussion in `waiting` (with its time, oldest first). Yields once for each.

    Others of our `own` may move too. The `public` ones lend their topics to a private channel, and never change.
    """
    pending = set(waiting)
    for discussion, time in waiting.items():
        # Talk that shares one instant can outnumber a neighbourhood; what is left out of it gets no topic.
        if discussion in pending:
            near = sorted(grouping.updated(own(time)), key=lambda member: member.discussion not in pending)
            # Oldest first, so that ties fall the same way whatever set the run off.
            window = sorted(near[:WINDOW], key=lambda member: member.sketch.time)
            latest = max((member.sketch.time for member in window if member.discussion in pending), default=time)
            lent = grouping.updated(public(latest)) if public else []
            grouping.memberships[discussion] = Membership()
            if window:
                _regroup_window(grouping, window, near[WINDOW:], lent, fresh_ids)
            pending.difference_update(member.discussion for member in window)
        yield


def _regroup_window(
    grouping: Grouping, window: list[Member], around: list[Member], lent: list[Member], fresh_ids: Iterator[int]
) -> None:
    members = window + around + lent
    profiles = profile_sketches([member.sketch for member in members])
    clusters = find_clusters(profiles.head(len(window)), [member.topic for member in window])
    # Until it is sure to exist, a new topic goes by a negative number.
    topics: list[int | None] = [None] * len(window)
    known = {member.topic for member in around + lent}
    for index, (group, topic) in enumerate(
        zip(clusters.groups, inherit_topics(clusters, members, profiles), strict=True)
    ):
        if (topic and topic in known) or _is_enough([window[row] for row in group]):
            for row in group:
                topics[row] = topic or -1 - index
    postponed = postponed_moves(window, topics, clusters.affinity)
    for row in postponed:
        topics[row] = window[row].topic
    _number_new_topics(window, topics, fresh_ids)
    grouping.memberships |= _memberships(window, topics)
    everywhere = rows_by([*topics, *(member.topic for member in around)])
    ours = set(topics) - {member.topic for member in lent}
    grouping.verdicts |= judge_groups({topic: rows for topic, rows in everywhere.items() if topic in ours}, profiles)


def _is_enough(members: Sequence[Member]) -> bool:
    messages = sum(member.sketch.messages for member in members)
    if len(members) == 1:
        return messages >= LEAST_MESSAGES and members[0].sketch.people > 1
    return messages >= LEAST_MESSAGES / 2


def _number_new_topics(window: Sequence[Member], topics: list[int | None], fresh_ids: Iterator[int]) -> None:
    """Give ids to new topics. One that postponed moves have left too small waits as well."""
    for provisional, rows in rows_by(topics).items():
        if provisional < 0:
            topic = next(fresh_ids) if _is_enough([window[row] for row in rows]) else None
            for row in rows:
                topics[row] = topic or window[row].topic


def _memberships(window: Sequence[Member], topics: Sequence[int | None]) -> dict[int, Membership]:
    memberships = {}
    for member, topic in zip(window, topics, strict=True):
        moved = member.membership.moved if member.membership else 0.0
        has_moved = member.topic not in (None, topic)
        memberships[member.discussion] = Membership(topic, moved=window[-1].sketch.time if has_moved else moved)
    return memberships
