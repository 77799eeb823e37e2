"""Topics for talks that are held in memory."""

from collections.abc import Sequence

import numpy as np

from analysis.embedding import embed, unit
from analysis.model import Talk
from analysis.topics.linkage import link_groups
from analysis.topics.model import Membership
from analysis.words import terms


def find_topics(talks: Sequence[Talk]) -> list[Membership]:
    """One membership for each talk."""
    if not talks:
        return []
    counted = [[term for post in talk if post.is_talk for term in terms(post.prose)] for talk in talks]
    vectors = embed([" ".join(found) for found in counted])
    vectors = unit(vectors - vectors.mean(axis=0))
    groups = link_groups(vectors @ vectors.T, np.ones(len(talks), np.float32), 0.25)
    sizes = np.bincount(groups)
    return [
        Membership(is_chatter=True) if len(found) < 3 else Membership(group + 1 if sizes[group] > 1 else None)
        for found, group in zip(counted, groups.tolist(), strict=True)
    ]
