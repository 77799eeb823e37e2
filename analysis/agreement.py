"""How well found discussions agree with the threads that people made (sections 5.1 and 6.1 of the thesis)."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from sklearn import metrics

from analysis.model import Post

Labels = NDArray[np.int64]


class Agreement(NamedTuple):
    ari: float
    ami: float
    v_measure: float
    homogeneity: float
    completeness: float


class Threads:
    """The ground truth: the threads with two or more of `posts` in them. Other posts are clustered but not scored."""

    def __init__(self, posts: Sequence[Post]) -> None:
        roots = [(post.channel, post.thread or post.ts) for post in posts]
        numbers = {root: number for number, (root, size) in enumerate(Counter(roots).items()) if size > 1}
        self.count = len(numbers)
        self.rows = [row for row, root in enumerate(roots) if root in numbers]
        self.labels = [numbers[roots[row]] for row in self.rows]

    def ari(self, found: Labels) -> float:
        """`found` has a label for each of the posts."""
        return float(metrics.adjusted_rand_score(self.labels, found[self.rows]))

    def agreement(self, found: Labels) -> Agreement:
        homogeneity, completeness, v_measure = metrics.homogeneity_completeness_v_measure(self.labels, found[self.rows])
        ami = metrics.adjusted_mutual_info_score(self.labels, found[self.rows])
        return Agreement(self.ari(found), *map(float, (ami, v_measure, homogeneity, completeness)))
