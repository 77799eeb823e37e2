"""The density-based algorithms that the thesis tried and rejected (section 3.3), for comparison."""

from collections.abc import Iterator

import numpy as np
from scipy.spatial.distance import squareform
from sklearn.cluster import DBSCAN, HDBSCAN

from analysis.agreement import Labels
from analysis.thesis.linkage import TOLERANCE
from analysis.thesis.weights import Matrix

# Neither takes a number of clusters, so each gets a range of settings. With two, DBSCAN would be single linkage.
MIN_POINTS = 3
# DBSCAN's radius is set so that these shares of the messages are core points.
CORE_SHARES = (0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9)
MIN_CLUSTER_SIZES = (2, 3, 5, 10)


def dbscan(distances: Matrix) -> Iterator[Labels]:
    """A clustering for each setting, from condensed distances."""
    square = squareform(distances)
    if len(square) >= MIN_POINTS:
        core_distances = [np.partition(row, MIN_POINTS - 1)[MIN_POINTS - 1] for row in square]
        for radius in np.quantile(core_distances, CORE_SHARES):
            algorithm = DBSCAN(radius + TOLERANCE, min_samples=MIN_POINTS, metric="precomputed")
            yield _noise_apart(algorithm.fit_predict(square))


def hdbscan(distances: Matrix) -> Iterator[Labels]:
    square = squareform(distances)
    for size in MIN_CLUSTER_SIZES:
        if len(square) >= size:
            yield _noise_apart(HDBSCAN(size, metric="precomputed", copy=True).fit_predict(square))


def _noise_apart(labels: Labels) -> Labels:
    """Scored as one cluster, the noise would count as a huge wrong discussion."""
    return np.where(labels < 0, -1 - np.arange(len(labels)), labels)
