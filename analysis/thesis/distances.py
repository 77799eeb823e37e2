"""The distances that are cosines of one vector for each message: vector space, LSA and word centroid."""

from collections.abc import Sequence

import numpy as np
from sklearn.utils.extmath import randomized_svd

from analysis.thesis.weights import BLOCK_ROWS, Matrix, Weights, unit_rows

LSA_DIMENSIONS = 500
# With as many dimensions as messages, LSA is the vector space model again. This binds below 2,000 messages.
MESSAGES_PER_DIMENSION = 4
MIN_DIMENSIONS = 20


def latent_vectors(weights: Weights) -> Matrix:
    """Section 4.2.1: the rows of U times Sigma, for the largest singular values, at unit length."""
    used = weights[:, np.unique(weights.indices)]
    dimensions = min(LSA_DIMENSIONS, max(MIN_DIMENSIONS, used.shape[0] // MESSAGES_PER_DIMENSION), *used.shape)
    if not dimensions:
        return np.zeros(used.shape)
    _, _, concepts = randomized_svd(used.astype(np.float32), dimensions, n_iter=5, random_state=0)
    return unit_rows(np.asarray(used @ concepts.T))


def cosine_distances(parts: Sequence[tuple[float, Matrix | Weights]]) -> Matrix:
    """Equation 34 over (share, unit rows) parts, for every pair, in SciPy's condensed order."""
    size = parts[0][1].shape[0]
    distances = np.empty(size * (size - 1) // 2)
    filled = 0
    for start in range(0, size, BLOCK_ROWS):
        block = np.zeros((min(BLOCK_ROWS, size - start), size - start))
        for share, rows in parts:
            cosines = rows[start : start + BLOCK_ROWS] @ rows[start:].T
            block += share * (1 - (cosines if isinstance(cosines, np.ndarray) else cosines.toarray()))
        above_diagonal = block[~np.tri(*block.shape, dtype=np.bool)]
        distances[filled : filled + len(above_diagonal)] = np.maximum(above_diagonal, 0)
        filled += len(above_diagonal)
    return distances
