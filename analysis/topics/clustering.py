"""Finds the groups among a window of discussions. Their number follows from the thresholds, not from a setting.

The thresholds were swept on six months of two workspaces, then checked by reading. Looser ones fill the largest
topics with leftovers; tighter ones split one subject into several topics.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple, TypeVar

import numpy as np

from analysis.embedding import Vectors
from analysis.topics.linkage import Indices, link_groups
from analysis.topics.profiles import Profiles

Key = TypeVar("Key")

# The mean affinity that holds a large group together.
LEAST_AFFINITY = 0.06
# A discussion resembles one other by luck more easily than it resembles ten. So a member needs this much more
# affinity, divided by the root of the number of its fellows.
LUCK = 0.14
# It must also come this close to the terms that bind the group, since the title will be made of those.
LEAST_ABOUTNESS = 0.18
# Two discussions whose likeness rests this much on a single term are a coincidence. Two cats are not a topic.
MOST_RELIANCE = 0.9
# Few discussions still move after so many rounds of choosing a group again.
ROUNDS = 3
# Two discussions that share a topic count as this much more alike, so that near ties do not reshuffle topics.
LOYALTY = 0.04
# Vague talk resembles everything. A discussion's vagueness is its similarity to the one this far down its list...
CROWD_SHARE = 0.03
LEAST_CROWD = 8
# ...but no less than chance gives, which a small window cannot show, and no more than vague talk reaches:
# beyond that, the crowd is one large topic.
VAGUENESS_RANGE = (0.14, 0.25)


class Clusters(NamedTuple):
    groups: list[list[int]]  # every row is in one, perhaps alone
    affinity: Vectors  # for each pair of rows, their similarity less their mean handicap
    handicaps: Vectors  # half of each row's vagueness


def find_clusters(window: Profiles, topics: Sequence[int | None]) -> Clusters:
    """`topics` says where each row stood before."""
    affinity = window.similarity(window)
    handicaps: Vectors = _vagueness(affinity) / np.float32(2)
    affinity -= handicaps[:, None]
    affinity = np.divide(affinity + affinity.T, 2, dtype=np.float32)
    before = np.array([topic or -1 - row for row, topic in enumerate(topics)])
    favoured = affinity + np.float32(LOYALTY) * (before[:, None] == before)
    np.fill_diagonal(favoured, 0)
    labels = link_groups(favoured, LEAST_AFFINITY)
    for _ in range(ROUNDS):
        labels = _chosen_again(_loners_linked(labels, favoured), favoured, window)
    return Clusters(_without_coincidences(list(rows_by(labels.tolist()).values()), window), affinity, handicaps)


def needed_affinity(fellows: Vectors) -> Vectors:
    """What it takes to belong with so many discussions."""
    return np.asarray(LEAST_AFFINITY + LUCK / np.sqrt(fellows), np.float32)


def rows_by(keys: Iterable[Key | None], first: int = 0) -> dict[Key, list[int]]:
    """The places, counted from `first`, at which each key but None stands."""
    rows = defaultdict(list)
    for row, key in enumerate(keys, first):
        if key is not None:
            rows[key].append(row)
    return dict(rows)


def _vagueness(similarity: Vectors) -> Vectors:
    place = max(len(similarity) - 1 - max(round(CROWD_SHARE * len(similarity)), LEAST_CROWD), 0)
    vagueness: Vectors = np.partition(similarity, place, axis=1)[:, place].clip(*VAGUENESS_RANGE)
    return vagueness


def _chosen_again(labels: Indices, affinity: Vectors, window: Profiles) -> Indices:
    """Move each row to the group that it fits best, or give it a negative label of its own."""
    groups = [group for group in rows_by(labels.tolist()).values() if len(group) > 1]
    alone = -1 - np.arange(len(labels))
    if not groups:
        return alone
    is_member = (labels[:, None] == labels[[group[0] for group in groups]]).astype(np.float32)
    fellows = is_member.sum(axis=0) - is_member
    margins: Vectors = affinity @ is_member / fellows - needed_affinity(fellows)
    margins[window.aboutness(window.cores(groups)) < LEAST_ABOUTNESS] = -np.inf
    return np.where(margins.max(axis=1) >= 0, margins.argmax(axis=1), alone)


def _without_coincidences(groups: list[list[int]], window: Profiles) -> list[list[int]]:
    kept = []
    for group, reliance in zip(groups, window.reliance(groups), strict=True):
        kept += [[row] for row in group] if len(group) == 2 and reliance > MOST_RELIANCE else [group]
    return kept


def _loners_linked(labels: Indices, affinity: Vectors) -> Indices:
    """A loose group that fell apart may have held tight little ones."""
    loners = np.flatnonzero(labels < 0)
    linked = labels.copy()
    linked[loners] = labels[loners][link_groups(affinity[np.ix_(loners, loners)], LEAST_AFFINITY + LUCK)]
    return linked
