"""Average-linkage clustering that stops at a threshold.

SciPy has this, but takes longer to import than this takes to run.
"""

import numpy as np
from numpy.typing import NDArray

from analysis.embedding import Vectors

Indices = NDArray[np.intp]


def link_groups(similarity: Vectors, threshold: float) -> Indices:
    """Merge groups while their mean similarity reaches `threshold`, and name each row's group by its first row."""
    similarity, sizes = similarity.copy(), np.ones(len(similarity), np.float32)
    np.fill_diagonal(similarity, -np.inf)
    groups = np.arange(len(sizes))
    is_open = np.ones(len(sizes), bool)
    # Follow nearest neighbours until two are each other's. Merging those gives the same tree as best-first merging.
    chain: list[int] = []
    while chain or is_open.any():
        chain = chain or [int(is_open.argmax())]
        row = similarity[chain[-1]]
        nearest = int(row.argmax())
        if row[nearest] < threshold:
            is_open[chain.pop()] = False
        elif len(chain) > 1 and row[chain[-2]] >= row[nearest]:
            kept, gone = sorted((chain.pop(), chain.pop()))
            _merge(similarity, sizes, kept, gone)
            groups[groups == gone] = kept
            is_open[gone] = False
        else:
            chain.append(nearest)
    return groups


def _merge(similarity: Vectors, sizes: Vectors, kept: int, gone: int) -> None:
    share = sizes[gone] / (sizes[kept] + sizes[gone])
    mean = (1 - share) * similarity[kept] + share * similarity[gone]
    # Rounding must not lift a mean above both its parts, or the chain could loop.
    similarity[kept] = similarity[:, kept] = np.minimum(mean, np.maximum(similarity[kept], similarity[gone]))
    similarity[:, gone] = -np.inf
    sizes[kept] += sizes[gone]
