"""Gathers topics into groups, when there are too many to take in at once."""

import math

import numpy as np

from analysis.embedding import Vectors, unit

# On a laptop's screen, titles stop fitting their circles at about this many.
MAX_UNGROUPED = 30
MAX_GROUPS = 16


def group_topics(vectors: Vectors) -> list[list[int]]:
    """Rows that belong together, by Ward's method. Among few topics, each is a group of its own."""
    count = len(vectors)
    if count <= MAX_UNGROUPED:
        return [[row] for row in range(count)]
    from scipy.cluster.hierarchy import fcluster, ward

    # What all of a workspace's topics share tells none of them apart.
    tree = ward(unit(vectors - vectors.mean(axis=0)))
    groups = fcluster(tree, min(MAX_GROUPS, round(1.2 * math.sqrt(count))), "maxclust")
    return [np.flatnonzero(groups == group).tolist() for group in np.unique(groups)]
