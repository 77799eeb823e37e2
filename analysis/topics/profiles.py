"""Puts sketches on one scale, so that discussions and groups of them can be compared.

The term part is a sparse matrix in plain NumPy: importing SciPy's takes longer than grouping a month does.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from analysis.embedding import Vectors, unit
from analysis.topics.linkage import Indices
from analysis.topics.model import Sketch
from analysis.topics.sketching import term_hashes

# The share of similarity that comes from the embedding; the rest comes from shared terms. 0.3 to 0.7 do about as well.
MEANING_SHARE = 0.45
# Where there is no embedding, shared terms count this much, which gives groups of about the same tightness.
TERMS_ALONE = 1.1
# Statistics start as if from so many unrelated discussions, or a young workspace's main subject would pass for noise.
PRIOR_DISCUSSIONS = 10
# A term used nowhere else matches nothing. At full weight it would keep talk with much jargon out of every topic.
UNSHARED_WEIGHT = 0.5
# About as many as a title has.
CORE_TERMS = 2
# A weight this small is only rounding error.
ROUNDING = 1e-3


@dataclass(frozen=True)
class Profiles:
    """One row for each discussion. A row for a group is its members' mean, so a product is a mean similarity."""

    rows: Indices  # ascending; `terms` and `weights` run in step with it
    terms: Indices
    weights: Vectors
    meanings: Vectors
    hashes: NDArray[np.uint32]  # what each number in `terms` stands for

    def __len__(self) -> int:
        return len(self.meanings)

    def spans(self) -> list[slice]:
        """Where each row lies in `terms` and `weights`."""
        return [slice(*ends) for ends in pairwise(np.searchsorted(self.rows, np.arange(len(self) + 1)).tolist())]

    def head(self, count: int) -> "Profiles":
        end = np.searchsorted(self.rows, count)
        return Profiles(self.rows[:end], self.terms[:end], self.weights[:end], self.meanings[:count], self.hashes)

    def means(self, groups: Sequence[Sequence[int]]) -> "Profiles":
        """One row for each of `groups`, which are lists of rows and do not overlap."""
        labels = np.full(len(self), -1)
        meanings = np.zeros((len(groups), self.meanings.shape[1]), np.float32)
        for label, group in enumerate(groups):
            labels[group] = label
            meanings[label] = self.meanings[group].sum(axis=0) / len(group)
        kept = labels[self.rows] >= 0
        width = len(self.hashes)
        cells, places = np.unique(labels[self.rows[kept]] * width + self.terms[kept], return_inverse=True)
        rows, terms = np.divmod(cells, width)
        weights = np.bincount(places, self.weights[kept]) / np.array(list(map(len, groups)))[rows]
        return Profiles(rows, terms, weights.astype(np.float32), meanings, self.hashes)

    def similarity(self, other: "Profiles") -> Vectors:
        """A row for each of ours and a column for each of theirs."""
        shared = np.intersect1d(self.terms, other.terms)
        # Each shared term has a line in the table; the last line, left empty, serves all other terms.
        lines = np.full(len(self.hashes), len(shared))
        lines[shared] = np.arange(len(shared))
        table = np.zeros((len(shared) + 1, len(other)), np.float32)
        table[lines[other.terms], other.rows] = other.weights
        table[-1] = 0
        result = self.meanings @ other.meanings.T
        ours = lines[self.terms]
        for row, span in zip(result, self.spans(), strict=True):
            row += self.weights[span] @ table[ours[span]]
        return result

    def cores(self, groups: Sequence[Sequence[int]]) -> "Profiles":
        """For each group, the terms that its members have most in common."""
        return self.bonds(groups).heaviest(CORE_TERMS)

    def reliance(self, groups: Sequence[Sequence[int]]) -> Vectors:
        """For each group, how much of what its members' terms have in common, from 0 to 1, is down to one term."""
        bonds = self.bonds(groups)
        strongest = bonds.heaviest(1).weights ** 2
        return np.asarray(strongest / (np.bincount(bonds.rows, bonds.weights**2) + ROUNDING**2), np.float32)

    def tightness(self, groups: Sequence[Sequence[int]]) -> Vectors:
        """For each group of two or more, the mean similarity that two of its members owe to their terms."""
        bonds, sizes = self.bonds(groups), np.array(list(map(len, groups)))
        return np.asarray(np.bincount(bonds.rows, bonds.weights**2) * sizes / (sizes - 1), np.float32)

    def bonds(self, groups: Sequence[Sequence[int]]) -> "Profiles":
        """For each group, how much each term binds it."""
        means, squares = self.means(groups), replace(self, weights=self.weights**2).means(groups)
        sizes = np.array(list(map(len, groups)))[means.rows]
        # Only products of different members' weights count: a term that one member uses binds nothing.
        bonds = means.weights**2 - np.where(sizes > 1, squares.weights / sizes, 0)
        return replace(means, weights=np.sqrt(bonds.clip(0), dtype=np.float32))

    def aboutness(self, cores: "Profiles") -> Vectors:
        """The cosine of each row's terms to each core's."""
        return self._terms_alone().similarity(cores._terms_alone())

    def _terms_alone(self) -> "Profiles":
        lengths = np.sqrt(np.bincount(self.rows, self.weights**2), dtype=np.float32)
        # The addend keeps a core that is only rounding error from being scaled up.
        weights = np.divide(self.weights, lengths[self.rows] + ROUNDING, dtype=np.float32)
        return replace(self, weights=weights, meanings=self.meanings[:, :0])

    def heaviest(self, count: int) -> "Profiles":
        """Only the `count` heaviest terms of each row, heaviest first."""
        ranks = np.arange(len(self.rows)) - np.searchsorted(self.rows, self.rows)
        kept = np.lexsort((-self.weights, self.rows))[ranks < count]
        return replace(self, rows=self.rows[kept], terms=self.terms[kept], weights=self.weights[kept])

    def leading_terms(self, count: int) -> list[list[int]]:
        """The hashes of each row's heaviest terms, heaviest first."""
        ranked = self.heaviest(count)
        return [self.hashes[ranked.terms[span][ranked.weights[span] > ROUNDING]].tolist() for span in ranked.spans()]


def profile_sketches(sketches: Sequence[Sketch]) -> Profiles:
    """Terms weigh more the rarer they are here, and meanings are taken relative to what is usual here."""
    rows = np.repeat(np.arange(len(sketches)), [len(sketch.terms) // 4 for sketch in sketches])
    hashes, terms, uses = np.unique(term_hashes(sketches), return_inverse=True, return_counts=True)
    weights = np.frombuffer(b"".join(sketch.weights for sketch in sketches), "<f2") * _rarities(sketches, rows, terms)
    weights[uses[terms] == 1] *= UNSHARED_WEIGHT
    meanings = np.frombuffer(b"".join(sketch.meaning for sketch in sketches), np.int8).reshape(len(sketches), -1)
    has_meaning = meanings.any(axis=1)
    scales = np.sqrt(np.where(has_meaning, 1 - MEANING_SHARE, TERMS_ALONE) / np.bincount(rows, weights**2))
    weights = (weights * scales[rows]).astype(np.float32)
    return Profiles(rows, terms, weights, _centred(meanings.astype(np.float32)), hashes)


def _rarities(sketches: Sequence[Sketch], rows: Indices, terms: Indices) -> Vectors:
    """Inverse document frequency within each language: a minority language's everyday words are not rare in it."""
    _, languages, sizes = np.unique([one.language for one in sketches], return_inverse=True, return_counts=True)
    _, cells, uses = np.unique(terms * len(sizes) + languages[rows], return_inverse=True, return_counts=True)
    rarities: Vectors = np.log((sizes[languages[rows]] + PRIOR_DISCUSSIONS) / (uses[cells] + 0.5)).astype(np.float32)
    return rarities


def _centred(meanings: Vectors) -> Vectors:
    meanings, present = unit(meanings), meanings.any(axis=1)
    meanings[present] -= meanings.sum(axis=0) / (present.sum() + PRIOR_DISCUSSIONS)
    return unit(meanings) * np.float32(MEANING_SHARE**0.5)
