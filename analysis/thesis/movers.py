"""Word mover's distance (section 4.3.2) with cosine ground cost, and the cheap bounds that spare most solves."""

import numpy as np
from numpy.typing import NDArray
from ot.lp.emd_wrap import emd_c
from scipy.sparse import csr_array
from sklearn.preprocessing import normalize

from analysis.thesis.weights import BLOCK_ROWS, Matrix, Weights

# Far more pivots than two messages need, and the code with which the solver says that it finished.
MAX_PIVOTS = 100_000_000
OPTIMAL = 1
# Bounds are widened by this, so that rounding cannot carry one past the exact distance.
ROUNDING = 1e-12


class WordMovers:
    """The distance between any two rows of `weights`, none of them empty. `vectors` has a unit row for each term."""

    def __init__(self, weights: Weights, vectors: Matrix) -> None:
        used = np.unique(weights.indices)
        self.masses = csr_array(normalize(weights[:, used], "l1"))
        self.vectors = vectors[used]
        self.centroids: Matrix = self.masses @ self.vectors
        self._terms = np.split(self.masses.indices, self.masses.indptr[1:-1])
        self._shares = np.split(self.masses.data, self.masses.indptr[1:-1])

    def problem(self, first: int, second: int) -> tuple[Matrix, Matrix, Matrix]:
        """The two distributions and the costs between their terms, as POT takes them."""
        vectors, terms = self.vectors, self._terms
        costs = 1 - vectors.take(terms[first], axis=0) @ vectors.take(terms[second], axis=0).T
        return self._shares[first], self._shares[second], costs

    def exact(self, first: int, second: int) -> float:
        """Equation 12. This is the solver behind `ot.emd2`, whose checks take ten times as long as solving."""
        _, cost, _, _, outcome = emd_c(*self.problem(first, second), MAX_PIVOTS, 1)
        if outcome != OPTIMAL:
            raise ArithmeticError(f"POT found no best way to move the words (code {outcome}).")
        return float(cost)

    def relaxed(self) -> Matrix:
        """Equations 13a and 13b for every pair, the larger of the two: a lower bound, exact for a single term."""
        size = self.masses.shape[0]
        bounds = np.zeros((size, size))
        for start in range(0, size, BLOCK_ROWS):
            rows = slice(start, start + BLOCK_ROWS)
            one_way = self.masses @ self._nearest_costs(self._terms[rows]).T
            np.maximum(bounds[:, rows], one_way, out=bounds[:, rows])
            np.maximum(bounds[rows], one_way.T, out=bounds[rows])
        return bounds

    def _nearest_costs(self, messages: list[NDArray[np.int32]]) -> Matrix:
        """From each message's nearest term to every term: found once for a message, and not for each pair."""
        used = np.unique(np.concatenate(messages))
        cosines = self.vectors[used] @ self.vectors.T
        return np.array([1 - cosines[used.searchsorted(terms)].max(axis=0) for terms in messages])


class BlendedMovers:
    """Equation 34, for `lazy_complete_linkage`: `ratio` of WMD, and the rest the cosine distance of `latent` rows."""

    def __init__(self, movers: WordMovers, latent: Matrix, ratio: float) -> None:
        self.movers, self.latent, self.ratio = movers, latent, ratio
        self.solves = 0

    def lower_bounds(self) -> Matrix:
        bounds = self.movers.relaxed()
        for start in range(0, len(bounds), BLOCK_ROWS):
            rows = slice(start, start + BLOCK_ROWS)
            bounds[rows] = self._latent_part(rows, slice(None)) + self.ratio * bounds[rows] - ROUNDING
        return bounds

    def farthest(self, left: list[int], right: list[int], known: float) -> float:
        """The greatest distance between the two groups, which is `known` or more."""
        latent_part, centroids = self._latent_part(left, right), self.movers.centroids
        # Spreading each term over all the other's terms is one way to move them, and costs this: an upper bound.
        ceilings = latent_part + self.ratio * (1 - centroids[left] @ centroids[right].T)
        for pair in np.argsort(-ceilings, axis=None).tolist():
            row, column = divmod(pair, len(right))
            if ceilings[row, column] <= known:
                break
            known = max(known, latent_part[row, column] + self.ratio * self.movers.exact(left[row], right[column]))
            self.solves += 1
        return float(known)

    def _latent_part(self, left: list[int] | slice, right: list[int] | slice) -> Matrix:
        return (1 - self.ratio) * (1 - self.latent[left] @ self.latent[right].T)
