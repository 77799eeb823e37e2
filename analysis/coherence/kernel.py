"""A kernel ridge regression whose output is turned into a probability. `training/coherence.py` fits it."""

from typing import NamedTuple

import numpy as np

from analysis.coherence.reference import Floats

# The bell-shaped term fades far from the rated topics. A linear term keeps the trend going out there.
LINEAR_WEIGHT = 0.3


def kernel(left: Floats, right: Floats, width: float) -> Floats:
    products = left @ right.T / left.shape[1]
    distances = np.add.outer((left**2).mean(axis=1), (right**2).mean(axis=1)) - 2 * products
    similarities: Floats = np.exp(-distances / width) + LINEAR_WEIGHT * products + 1
    return similarities


class KernelModel(NamedTuple):
    centre: Floats
    scale: Floats
    examples: Floats  # centred and scaled
    weights: Floats  # one for each example, in log odds
    width: Floats  # a single value

    def probabilities(self, features: Floats) -> Floats:
        log_odds = kernel((features - self.centre) / self.scale, self.examples, self.width.item()) @ self.weights
        probabilities: Floats = (1 + np.tanh(log_odds / 2)) / 2
        return probabilities
