"""Finds the groups among a window of discussions. Their number follows from one threshold."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple, TypeVar

import numpy as np

from analysis.embedding import Vectors
from analysis.topics.linkage import link_groups
from analysis.topics.profiles import Profiles

Key = TypeVar("Key")

# The mean affinity that two groups need to merge. Lower, the largest topics turn into bags of leftovers.
LEAST_AFFINITY = 0.09
# Two discussions that share a topic count as this much more alike, so that near ties do not reshuffle topics.
LOYALTY = 0.04
# Vague talk resembles everything. A discussion's vagueness is its similarity to the one this far down its list...
CROWD_SHARE = 0.03
LEAST_CROWD = 8
# ...but no less than chance gives, which a small window cannot show, and no more than vague talk reaches:
# beyond that, the crowd is one large topic.
VAGUENESS_RANGE = (0.14, 0.3)
# A member must use one of its group's leading terms, since the title will be made of those.
CORE_TERMS = 3


class Clusters(NamedTuple):
    groups: list[list[int]]  # every row is in one, perhaps alone
    affinity: Vectors  # similarity less `handicaps`, for each pair of rows
    handicaps: Vectors


def find_clusters(window: Profiles, topics: Sequence[int | None]) -> Clusters:
    """`topics` says where each row stood before."""
    similarity = window.similarity(window)
    handicaps: Vectors = _vagueness(similarity) / np.float32(2)
    lopsided: Vectors = similarity - handicaps[:, None]
    affinity: Vectors = (lopsided + lopsided.T) * np.float32(0.5)
    before = np.array([topic or -1 - row for row, topic in enumerate(topics)])
    favoured = affinity + np.float32(LOYALTY) * (before[:, None] == before)
    labels = link_groups(favoured, LEAST_AFFINITY)
    return Clusters(_without_strays(list(rows_by(labels.tolist()).values()), window), affinity, handicaps)


def rows_by(keys: Iterable[Key | None], first: int = 0) -> dict[Key, list[int]]:
    """The places, counted from `first`, at which each key but None stands."""
    rows = defaultdict(list)
    for row, key in enumerate(keys, first):
        if key is not None:
            rows[key].append(row)
    return dict(rows)


def _vagueness(similarity: Vectors) -> Vectors:
    place = max(len(similarity) - 1 - max(round(CROWD_SHARE * len(similarity)), LEAST_CROWD), 0)
    crowd = np.partition(similarity, place, axis=1)[:, place]
    vagueness: Vectors = crowd.clip(*VAGUENESS_RANGE)
    return vagueness


def _without_strays(groups: list[list[int]], window: Profiles) -> list[list[int]]:
    spans, terms = window.spans(), window.terms.tolist()
    kept = []
    for group, core in zip(groups, map(set, window.means(groups).leading_terms(CORE_TERMS)), strict=True):
        strays = [row for row in group if core.isdisjoint(terms[spans[row]])]
        kept += [[row for row in group if row not in strays], *([row] for row in strays)]
    return kept
