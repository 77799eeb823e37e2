import numpy as np
import pytest
from scipy.cluster.hierarchy import fcluster, linkage

from analysis.embedding import unit
from analysis.topics.linkage import link_groups


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize("threshold", [0.1, 0.5, 0.9])
def test_groups_are_those_of_scipys_average_linkage(seed, threshold):
    points = unit(np.random.default_rng(seed).normal(size=(80, 5)).astype(np.float32))
    ours = link_groups(points @ points.T, threshold)
    theirs = fcluster(linkage(points, "average", "cosine"), 1 - threshold, "distance")
    assert np.array_equal(ours[:, None] == ours, theirs[:, None] == theirs)


def test_ties_do_not_loop():
    assert link_groups(np.full((40, 40), 0.3, np.float32), 0.2).tolist() == [0] * 40
