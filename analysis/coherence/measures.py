"""Coherence from co-occurrence counts. A word that the reference lacks adds nothing, so no measure is ever NaN."""

import numpy as np

from analysis.coherence.reference import Counts, Floats

# Röder et al. (2015) define C_V with these two constants.
C_V_WINDOW = 110
EPSILON = 1e-12


def ratio(above: Floats, below: Floats) -> Floats:
    """`above / below`, and zero where `below` is."""
    return above / np.where(below == 0, np.inf, below)


def pair_mean(pairs: Floats) -> float:
    """The mean over each word paired with each word before it."""
    return float(pairs[np.tril_indices(len(pairs), -1)].mean()) if len(pairs) > 1 else 0.0


def by_chance(counts: Counts) -> Floats:
    """How many windows each pair would share if words fell independently."""
    alone = counts.joint.diagonal()
    return np.outer(alone, alone) / max(counts.total, 1)


def pmi(counts: Counts) -> Floats:
    """Pointwise mutual information. A pair never seen together scores zero, as in Lau et al. (2014)."""
    return np.log(np.where(counts.joint > 0, ratio(counts.joint, by_chance(counts)), 1))


def npmi(counts: Counts) -> Floats:
    return ratio(pmi(counts), np.log(max(counts.total, 1) / np.maximum(counts.joint, 1)))


def umass(counts: Counts) -> Floats:
    """Mimno et al. (2011): the log chance of the row's word, given the column's.

    Given a word that never occurs the formula is undefined, so that pair takes the lowest score there can be.
    """
    alone = counts.joint.diagonal()
    return np.log((counts.joint + 1) / np.where(alone > 0, alone, max(counts.total, 1)))


def cosine(counts: Counts) -> Floats:
    alone = counts.joint.diagonal()
    return ratio(counts.joint, np.sqrt(np.outer(alone, alone)))


def dice(counts: Counts) -> Floats:
    alone = counts.joint.diagonal()
    return ratio(2 * counts.joint, np.add.outer(alone, alone))


def jaccard(counts: Counts) -> Floats:
    alone = counts.joint.diagonal()
    return ratio(counts.joint, np.add.outer(alone, alone) - counts.joint)


def c_v(counts: Counts) -> float:
    """The mean cosine between each word's vector of NPMI values and the whole topic's, from sliding windows."""
    if not counts.joint.any():
        return 0.0
    together = counts.joint / counts.total + EPSILON
    expected = by_chance(counts) / counts.total
    vectors = np.log(np.where(expected > 0, ratio(together, expected), 1)) / -np.log(together)
    whole = vectors.sum(axis=0)
    return float(ratio(vectors @ whole, np.linalg.norm(vectors, axis=1) * np.linalg.norm(whole)).mean())
