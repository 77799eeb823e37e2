"""A small neural network whose arithmetic is exact.

Inputs and hidden values are whole numbers and weights are multiples of 1/256, so no float32 sum is ever rounded.
A message therefore gets the same score in any batch and from any BLAS, which is what lets a relinked
neighbourhood agree with linking the whole history.
"""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.float32]
Features = NDArray[np.int8]
Indices = NDArray[np.intp]
Flags = NDArray[np.bool_]

UNIT = 16  # a feature's or a hidden value's steps in 1.0
WEIGHT_UNIT = 256
CERTAIN = 1024  # probabilities are whole numbers out of this, so their sums are exact too


def pack(columns: Iterable[ArrayLike], shape: tuple[int, ...]) -> Features:
    """Columns of values within ±8, each broadcast to `shape`, as the last axis of a network's input."""
    listed = list(columns)
    packed = np.empty((len(listed), *shape), dtype=np.float32)
    for row, column in zip(packed, listed, strict=True):
        row[...] = column
    packed *= UNIT
    return np.moveaxis(np.rint(packed, out=packed).clip(-127, 127, out=packed).astype(np.int8), 0, -1)


def squash(values: ArrayLike, scale: float = 1.0) -> Floats:
    """Brings counts and durations into a feature's range. Negative values read as zero."""
    squashed: Floats = np.log1p(np.maximum(np.asarray(values, dtype=np.float32), 0) / np.float32(scale))
    squashed /= 2
    return squashed


@dataclass(frozen=True)
class Network:
    weights: tuple[Floats, ...]
    biases: tuple[Floats, ...]  # of the hidden layers

    def choose(self, features: Features, allowed: Flags) -> Floats:
        """The probability of each of a message's candidates, out of CERTAIN, given a row of features for each."""
        values = features.reshape(-1, features.shape[-1]).astype(np.float32)
        for weight, bias in zip(self.weights, self.biases, strict=False):
            values = values @ weight
            values += bias
            np.rint(np.maximum(values, 0, out=values), out=values)
        scores = np.where(allowed, (values @ self.weights[-1]).reshape(allowed.shape) / UNIT, -np.inf)
        odds = np.exp(scores - scores.max(axis=1, keepdims=True), dtype=np.float64)
        chances: Floats = np.rint(odds * CERTAIN / odds.sum(axis=1, keepdims=True)).astype(np.float32)
        return chances
