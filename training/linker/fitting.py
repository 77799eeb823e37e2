"""Fits a network that chooses among candidates, by Adam on a softmax that accepts any right candidate."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from analysis.linker.network import UNIT, WEIGHT_UNIT, Features, Flags, Floats, Network
from bot.progress import progress

BATCH = 128
PEAK_RATE = 0.004
DECAY = 0.05
NEGLIGIBLE = 0.001


@dataclass(frozen=True)
class Examples:
    features: Features
    allowed: Flags
    right: Flags  # at least one for each message


def joined(parts: Sequence[Examples]) -> Examples:
    return Examples(
        np.concatenate([part.features for part in parts]),
        np.concatenate([part.allowed for part in parts]),
        np.concatenate([part.right for part in parts]),
    )


def fit(examples: Examples, widths: Sequence[int], epochs: int, seed: int) -> Network:
    chance = np.random.default_rng(seed)
    sample = examples.features[:: len(examples.features) // 4000 + 1].reshape(-1, examples.features.shape[2]) / UNIT
    mean, spread = sample.mean(axis=0).astype(np.float32), np.maximum(sample.std(axis=0), 0.3).astype(np.float32)
    sizes = [len(mean), *widths, 1]
    weights = [(chance.normal(size=pair) / np.sqrt(pair[0])).astype(np.float32) for pair in pairwise(sizes)]
    biases = [np.zeros(width, dtype=np.float32) for width in widths]
    count = len(examples.features)
    orders = (chance.permutation(count) for _ in range(epochs))
    batches = [order[start : start + BATCH] for order in orders for start in range(0, count, BATCH)]
    adam = _Adam([*weights, *biases], len(batches))
    for batch in progress(batches, "Training", "batches"):
        # Standardising the inputs is folded into the first layer, here and in the result.
        slopes, bias_slopes = _slopes(_folded(weights, biases, mean, spread), examples, batch)
        slopes[0] = (slopes[0] / UNIT - np.outer(mean, bias_slopes[0])) / spread[:, None]
        adam.step([*slopes, *bias_slopes])
    network = _folded(weights, biases, mean, spread)
    weights = [network.weights[0] * UNIT, *network.weights[1:]]
    return Network(tuple(map(_rounded, weights)), tuple(_rounded(bias * UNIT) for bias in network.biases))


def _folded(weights: list[Floats], biases: list[Floats], mean: Floats, spread: Floats) -> Network:
    first = weights[0] / spread[:, None]
    return Network((first / UNIT, *weights[1:]), (biases[0] - mean @ first, *biases[1:]))


def _rounded(values: Floats) -> Floats:
    return (np.rint(values * WEIGHT_UNIT) / WEIGHT_UNIT).astype(np.float32)


def _slopes(network: Network, examples: Examples, batch: np.ndarray) -> tuple[list[Floats], list[Floats]]:
    allowed, right = examples.allowed[batch], examples.right[batch]
    layers = [examples.features[batch].reshape(allowed.size, -1).astype(np.float32)]
    for weight, bias in zip(network.weights, network.biases, strict=False):
        values = layers[-1] @ weight
        values += bias
        layers.append(np.maximum(values, 0, out=values))
    scores = (layers[-1] @ network.weights[-1]).reshape(allowed.shape)
    error = _softmax(scores, allowed) - _softmax(scores, allowed & right)
    # Most candidates are soon ruled out, and leaving them out of the backward pass halves the work.
    # What is left must still sum to zero, or all scores drift upwards together.
    error[np.abs(error) < NEGLIGIBLE] = 0
    error[np.arange(len(batch)), np.abs(error).argmax(axis=1)] -= error.sum(axis=1)
    live = np.flatnonzero(error)
    error, slopes, bias_slopes = error.reshape(-1, 1)[live] / len(batch), [], []
    for depth in reversed(range(len(layers))):
        layer = layers[depth][live]
        slopes.append(layer.T @ error)
        if depth:
            error = (error @ network.weights[depth].T) * (layer > 0)
            bias_slopes.append(error.sum(axis=0))
    return slopes[::-1], bias_slopes[::-1]


def _softmax(scores: Floats, allowed: Flags) -> Floats:
    masked = np.where(allowed, scores, -np.inf)
    odds = np.exp(masked - masked.max(axis=1, keepdims=True))
    chances: Floats = odds / odds.sum(axis=1, keepdims=True)
    return chances


class _Adam:
    """With decoupled weight decay, and a rate that warms up and then falls to zero."""

    def __init__(self, values: list[Floats], steps: int) -> None:
        self.values, self.steps, self.done = values, steps, 0
        self.means = [np.zeros_like(value) for value in values]
        self.squares = [np.zeros_like(value) for value in values]

    def step(self, slopes: list[Floats]) -> None:
        self.done += 1
        rate = PEAK_RATE * min(self.done / (0.03 * self.steps), 1 - self.done / self.steps)
        for value, slope, mean, square in zip(self.values, slopes, self.means, self.squares, strict=True):
            # The tiny terms keep a dead unit's numbers from becoming subnormal, which is very slow.
            mean += 0.1 * (slope + 1e-20 - mean)
            square += 0.01 * (slope * slope + 1e-20 - square)
            value -= rate * (mean / (np.sqrt(square / (1 - 0.99**self.done)) + 1e-7) + DECAY * value)
