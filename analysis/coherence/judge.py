"""The calibrated judge: would people call this list of words one topic?"""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from analysis.coherence.reference import Tokeniser, index_reference
from analysis.words import words


class Verdict(NamedTuple):
    coherent: bool
    probability: float
    has_evidence: bool
    features: dict[str, float]


def judge_topics(
    topics: Sequence[Sequence[str]], documents: Iterable[Sequence[str]], tokenise: Tokeniser = words
) -> list[Verdict]:
    """One verdict for each topic, given its words best first. `tokenise` must be what split `documents`."""
    verdicts = []
    for joint, total in index_reference(topics, documents, tokenise).in_blocks(topics, 50):
        shares = np.maximum(joint, 1e-9) / (total + 1)
        npmi = np.where(joint > 0, np.log(shares / np.outer(shares.diagonal(), shares.diagonal())) / -np.log(shares), 0)
        mean = float(npmi[np.triu_indices(len(npmi), 1)].mean()) if len(npmi) > 1 else 0.0
        probability, has_evidence = float(1 / (1 + np.exp(20 * (0.096 - mean)))), total >= 1000
        verdicts.append(Verdict(probability >= 0.5 or not has_evidence, probability, has_evidence, {"npmi": mean}))
    return verdicts
