"""The discussions that one audience may read, as arrays. Every statistic in a ranking comes from here."""

import math
from collections.abc import Iterable
from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from analysis.embedding import Vectors
from analysis.search.entries import COUNTS, SKETCH, Entry, signs_of

Rows = NDArray[np.intp]
Scores = NDArray[np.float32]

# BM25's usual constants: how fast repeats stop counting, and how much a long text is marked down.
SATURATION = 1.2
LENGTH_PENALTY = 0.75


class Index(Protocol):
    def sketches(self) -> bytes:
        """Those of the audience's discussions, end to end."""

    def holding(self, word: str) -> str:
        """The ids, between commas, of the discussions with a stored word, whoever may read them."""

    def entries(self, discussions: list[int]) -> list[Entry]:
        """In the order given."""


class Match(NamedTuple):
    """Where one word occurs."""

    rows: Rows
    strengths: Scores  # from 0 to 1 in each of those rows
    rarity: float


class Catalogue:
    def __init__(self, index: Index) -> None:
        self._index = index
        self._sketches = np.frombuffer(index.sketches(), SKETCH)
        self.size = len(self._sketches)
        self.discussions = self._sketches["discussion"]
        self.began = self._sketches["began"]
        # The last slot stands for every id beyond the audience's highest.
        self._rows = np.full(self.discussions.max(initial=0) + 2, -1, np.int32)
        self._rows[self.discussions] = np.arange(self.size)
        self._lengths = self._sketches["length"]
        self._usual_length = max(int(self._lengths.sum()) / max(self.size, 1), 1)

    def match(self, forms: Iterable[str]) -> Match:
        """BM25 for one word, in whichever of its forms a discussion uses most."""
        counts = np.zeros(self.size + 1, np.float32)  # the last slot takes other people's discussions
        for digit, count in COUNTS.items():
            for form in forms:
                ids = np.fromstring(self._index.holding(form + digit), np.intp, sep=",")
                counts[self._rows.take(ids, mode="clip")] = count
        rows = np.flatnonzero(counts[:-1])
        damping = SATURATION * (1 - LENGTH_PENALTY + LENGTH_PENALTY * self._lengths[rows] / self._usual_length)
        strengths = counts[rows] / (counts[rows] + damping)
        return Match(rows, strengths.astype(np.float32), math.log((self.size + 1) / (len(rows) + 0.5)))

    def nearness(self, vector: Vectors) -> Scores:
        """A rough cosine with every discussion, from the share of signs that differ."""
        differing = np.zeros(self.size, np.uint16)
        for column, signs in enumerate(signs_of(vector)):
            differing += np.bitwise_count(self._sketches["signs"][:, column] ^ signs)
        return np.asarray(np.cos(differing * np.float32(math.pi / len(vector))), np.float32)

    def best(self, scores: Scores, limit: int) -> Rows:
        """The rows with the highest positive scores. The newer wins a tie, as ids depend on other channels."""
        rows = np.flatnonzero(scores > 0)
        if len(rows) > limit > 0:
            rows = rows[scores[rows] >= np.partition(scores[rows], -limit)[-limit]]
        return rows[np.lexsort((-self.began[rows], -scores[rows]))[:limit]]

    def entries(self, rows: Rows) -> list[Entry]:
        return self._index.entries(self.discussions[rows].tolist())

    def ids(self, rows: Rows) -> list[int]:
        return [int(id) for id in self.discussions[rows]]
