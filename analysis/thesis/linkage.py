"""Hierarchical clustering (section 3.2), over all distances or over as few as it takes."""

import heapq
from collections.abc import Sequence
from typing import Literal, NamedTuple, Protocol

import numpy as np
from scipy.cluster import hierarchy

from analysis.agreement import Labels
from analysis.thesis.weights import Matrix

Linkage = Literal["complete", "average", "single"]

# Distances this close are the same but for rounding.
TOLERANCE = 1e-9


class Merge(NamedTuple):
    """Two clusters become one. Each is named by its first item, and `kept` comes before `absorbed`."""

    kept: int
    absorbed: int
    height: float


class CostlyDistances(Protocol):
    def lower_bounds(self) -> Matrix:
        """A new, square matrix with no entry above the true distance."""

    def farthest(self, left: list[int], right: list[int], known: float) -> float:
        """The greatest true distance between the two groups, which is `known` or more."""


def linkage(distances: Matrix, method: Linkage = "complete") -> list[Merge]:
    """Every merge, lowest first, from condensed distances."""
    if not len(distances):
        return []
    tree = hierarchy.linkage(distances, method)
    names = list(range(len(tree) + 1))
    merges = []
    for left, right, height, _ in tree:
        kept, absorbed = sorted((names[int(left)], names[int(right)]))
        names.append(kept)
        merges.append(Merge(kept, absorbed, float(height)))
    return merges


def lazy_complete_linkage(distances: CostlyDistances, clusters: int) -> list[Merge]:
    """The merges that complete linkage makes on its way down to `clusters`, asking for few true distances.

    The table holds a lower bound for each pair of clusters. The pair with the least is measured, and merges if it
    is still the least: no other can be nearer, because measuring and merging only ever raise an entry.
    """
    table = distances.lower_bounds()
    np.fill_diagonal(table, np.inf)
    members = {item: [item] for item in range(len(table))}
    measured: set[tuple[int, int, int]] = set()
    queue = sorted((float(row.min()), item) for item, row in enumerate(table))
    merges: list[Merge] = []
    while len(members) > 1 and (len(members) > clusters or queue[0][0] <= TOLERANCE):
        expected, cluster = heapq.heappop(queue)
        if cluster not in members:
            continue
        nearest = int(table[cluster].argmin())
        least = float(table[cluster, nearest])
        if least <= expected:
            kept, absorbed = sorted((cluster, nearest))
            pair = kept, absorbed, len(members[kept]) + len(members[absorbed])
            if pair in measured:
                merges.append(Merge(kept, absorbed, least))
                members[kept] += members.pop(absorbed)
                table[kept] = table[:, kept] = np.maximum(table[kept], table[absorbed])
                table[:, absorbed] = np.inf
            else:
                measured.add(pair)
                table[kept, absorbed] = table[absorbed, kept] = distances.farthest(
                    members[kept], members[absorbed], least
                )
        heapq.heappush(queue, (least, cluster))
    return merges


def cut(merges: Sequence[Merge], size: int, clusters: int) -> Labels:
    """Label `size` items by the first of their cluster. Identical items are never parted to make up the count."""
    labels = np.arange(size)
    for step, merge in enumerate(merges):
        if size - step <= clusters and merge.height > TOLERANCE:
            break
        labels[merge.absorbed] = merge.kept
    for item in range(size):
        labels[item] = labels[labels[item]]
    return labels
