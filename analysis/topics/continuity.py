"""Decides which groups carry on a known topic, and limits how many discussions change topic in a day."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np

from analysis.embedding import Vectors
from analysis.model import DAY
from analysis.topics.clustering import LEAST_ABOUTNESS, LEAST_AFFINITY, LOYALTY, Clusters, needed_affinity, rows_by
from analysis.topics.model import Member
from analysis.topics.profiles import Profiles

# A group inherits a topic's id, however it now compares, if it holds this share of the topic's discussions.
LEAST_INHERITANCE = 1 / 3
# A known topic is no easier to join for having more discussions than this, or it would drift into a bag over the years.
MOST_FELLOWS = 6
# The share of discussions that may change topic within any day. The rest of a reshuffle waits for later days.
DAILY_MOVES = 0.07


class _Claim(NamedTuple):
    group: int
    topic: int
    may_share: bool  # with another group that has the topic already


def inherit_topics(clusters: Clusters, members: Sequence[Member], profiles: Profiles) -> list[int | None]:
    """For each group, the topic that it carries on. `members` are the window's discussions, then those around it."""
    groups, size = clusters.groups, len(clusters.affinity)
    outside = rows_by((member.topic for member in members[size:]), size)
    margins = _margins(clusters, list(outside.values()), profiles)
    topics: list[int | None] = [None] * len(groups)
    holders: defaultdict[int, list[int]] = defaultdict(list)
    for claim in chain(_by_members(groups, members, outside, margins), _by_likeness(groups, outside, margins)):
        group, held = groups[claim.group], holders[claim.topic]
        if topics[claim.group] is not None:
            continue
        if not held or (claim.may_share and clusters.affinity[np.ix_(group, held)].mean() >= LEAST_AFFINITY):
            topics[claim.group] = claim.topic
            held += group
    return topics


def _margins(clusters: Clusters, topics: list[list[int]], profiles: Profiles) -> Vectors:
    """By how much each group clears the bar for joining each of the topics around the window."""
    means = profiles.means(clusters.groups)
    margins = means.similarity(profiles.means(topics))
    margins -= np.array([clusters.handicaps[group].mean() for group in clusters.groups])[:, None]
    margins -= needed_affinity(np.array([min(len(rows), MOST_FELLOWS) for rows in topics], np.float32))
    margins[means.aboutness(profiles.cores(topics)) < LEAST_ABOUTNESS] = -np.inf
    return margins


def _by_members(
    groups: list[list[int]], members: Sequence[Member], outside: Mapping[int, list[int]], margins: Vectors
) -> Iterator[_Claim]:
    """Claims on the topics that the groups' members were in, the largest overlap first."""
    sizes = Counter(member.topic for member in members)
    columns = {topic: column for column, topic in enumerate(outside)}
    overlaps = Counter((topic, at) for at, group in enumerate(groups) for row in group if (topic := members[row].topic))
    for (topic, group), overlap in sorted(overlaps.items(), key=lambda item: (-item[1], item[0])):
        still_fits = topic in columns and bool(margins[group, columns[topic]] >= -LOYALTY)
        if still_fits or overlap >= LEAST_INHERITANCE * sizes[topic]:
            yield _Claim(group, topic, still_fits)


def _by_likeness(groups: list[list[int]], outside: Mapping[int, list[int]], margins: Vectors) -> Iterator[_Claim]:
    """Claims on the topics around the window. A large topic beats a small one that fits a little better."""
    topics = list(outside)
    rows, columns = np.nonzero(margins >= 0)
    pairs = np.array(list(map(len, groups)))[rows] * np.array(list(map(len, outside.values())))[columns]
    for at in np.argsort(-(margins[rows, columns] + LOYALTY) * np.sqrt(pairs), kind="stable"):
        yield _Claim(int(rows[at]), topics[columns[at]], True)


def postponed_moves(window: Sequence[Member], topics: Sequence[int | None], affinity: Vectors) -> list[int]:
    """The rows that should change topic but must wait. Those that fit their old topic worst go first."""
    yesterday = max(member.sketch.time for member in window) - DAY
    older = [member for member in window if member.sketch.time <= yesterday]
    settled = sum(member.membership is not None for member in older)
    spent = sum(member.membership is not None and member.membership.moved > yesterday for member in window)
    # History that has only now arrived is no day's news, and may overturn what was guessed without it.
    allowance = max(int(DAILY_MOVES * settled) - spent, len(older) - settled)
    misfits = [
        (float(affinity[row, rows].mean()), row)
        for topic, rows in rows_by(member.topic for member in window).items()
        for row in rows
        if topics[row] != topic
    ]
    return [row for _, row in sorted(misfits)[allowance:]]
