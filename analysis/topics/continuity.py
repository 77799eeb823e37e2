"""Decides which groups carry on a known topic, and limits how many discussions change topic in a day."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence

import numpy as np

from analysis.embedding import Vectors
from analysis.model import DAY
from analysis.topics.clustering import LEAST_AFFINITY, LOYALTY, Clusters, rows_by
from analysis.topics.model import Member
from analysis.topics.profiles import Profiles

# A group takes over a topic's id only if it holds this share of the topic's discussions in the window.
LEAST_INHERITANCE = 1 / 3
# Groups that carry on the same topic must come this near to merging with each other.
SIBLING_AFFINITY = 0.6 * LEAST_AFFINITY
# The share of discussions that may change topic within any day. The rest of a reshuffle waits for later days.
DAILY_MOVES = 0.07


def inherit_topics(clusters: Clusters, members: Sequence[Member], profiles: Profiles) -> list[int | None]:
    """For each group, the topic that it carries on. `members` are the window's discussions, then those around it."""
    size = len(clusters.affinity)
    outside = rows_by((member.topic for member in members[size:]), size)
    handicaps = np.array([clusters.handicaps[group].mean() for group in clusters.groups], np.float32)
    fits = profiles.means(clusters.groups).similarity(profiles.means(list(outside.values()))) - handicaps[:, None]
    topics: list[int | None] = [None] * len(clusters.groups)
    holders: defaultdict[int, list[int]] = defaultdict(list)
    claims = _by_members(clusters.groups, members[:size], outside, fits) + _by_likeness(clusters.groups, outside, fits)
    for index, topic, may_share in claims:
        group, held = clusters.groups[index], holders[topic]
        if topics[index] is None and (
            not held or (may_share and clusters.affinity[np.ix_(group, held)].mean() >= SIBLING_AFFINITY)
        ):
            topics[index] = topic
            held += group
    return topics


def _by_members(
    groups: list[list[int]], window: Sequence[Member], outside: Mapping[int, list[int]], fits: Vectors
) -> list[tuple[int, int, bool]]:
    """Claims of groups on the topics that their members were in, strongest first."""
    sizes = Counter(member.topic for member in window)
    columns = {topic: column for column, topic in enumerate(outside)}
    shares = Counter(
        (index, topic) for index, group in enumerate(groups) for row in group if (topic := window[row].topic)
    )
    claims = []
    for (index, topic), count in sorted(shares.items(), key=lambda item: (-item[1], item[0][1], item[0][0])):
        fit = fits[index, columns[topic]] if topic in columns else -np.inf
        is_heir = count >= LEAST_INHERITANCE * (sizes[topic] + len(outside.get(topic, ())))
        if is_heir or fit >= LEAST_AFFINITY - LOYALTY:
            claims.append((index, topic, fit >= LEAST_AFFINITY - LOYALTY))
    return claims


def _by_likeness(
    groups: list[list[int]], outside: Mapping[int, list[int]], fits: Vectors
) -> list[tuple[int, int, bool]]:
    """Claims on topics known from outside the window. A large topic beats a small one that fits by luck."""
    topics = list(outside)
    indices, columns = np.nonzero(fits >= LEAST_AFFINITY)
    pairs = np.array(list(map(len, groups)))[indices] * np.array(list(map(len, outside.values())), int)[columns]
    strengths = (fits[indices, columns] - LEAST_AFFINITY + LOYALTY) * np.sqrt(pairs)
    return [(int(indices[at]), topics[columns[at]], True) for at in np.argsort(-strengths, kind="stable")]


def postponed_moves(window: Sequence[Member], topics: Sequence[int | None], affinity: Vectors) -> list[int]:
    """The rows that should change topic but must wait. Those that fit their old topic worst go first."""
    yesterday = max(member.sketch.time for member in window) - DAY
    older = [member for member in window if member.sketch.time <= yesterday]
    settled = sum(member.membership is not None for member in older)
    spent = sum(member.membership is not None and member.membership.moved > yesterday for member in window)
    # History that has only now arrived is no day's news, and may overturn what was guessed without it.
    allowance = max(int(DAILY_MOVES * settled) - spent, 0) + len(older) - settled
    before = rows_by(member.topic for member in window)
    misfits = [
        (float(affinity[row, rows].mean()), row)
        for topic, rows in before.items()
        for row in rows
        if topics[row] != topic
    ]
    return [row for _, row in sorted(misfits)[allowance:]]
