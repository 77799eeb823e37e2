"""Omar et al.'s procedure: weigh the features, choose some by random forest, and split the topics by k-means."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import entr
from sklearn.cluster import KMeans
from sklearn.ensemble import RandomForestClassifier
from sklearn.model_selection import StratifiedKFold, cross_val_predict
from sklearn.preprocessing import StandardScaler

from analysis.coherence.features import Features
from analysis.coherence.reference import Floats
from analysis.coherence.scores import Scores, score_verdicts

FOLDS = 10
SEED = 0


class Trial(NamedTuple):
    """How a random forest did once one more feature was added."""

    feature: str
    scores: Scores
    is_kept: bool


class Split(NamedTuple):
    coherent: list[bool]
    margins: list[float]  # how much nearer each topic lies to the coherent centre than to the other


def gain_ratio(values: Floats, labels: NDArray[np.bool_]) -> float:
    """As in C4.5: the information gain of the best threshold, over the entropy of the split that it makes."""
    order = np.argsort(values)
    below = np.flatnonzero(np.diff(values[order])) + 1
    if not len(below):
        return 0.0
    positives, share = np.cumsum(labels[order])[below - 1], below / len(values)
    left, right = positives / below, (labels.sum() - positives) / (len(values) - below)
    gains = _entropy(np.array(labels.mean())) - share * _entropy(left) - (1 - share) * _entropy(right)
    return float((gains / _entropy(share))[gains.argmax()])


def weigh_features(topics: Sequence[Features], labels: Sequence[bool]) -> dict[str, float]:
    """Gain ratios, highest first, scaled to run from 1 to 0 like the paper's table 1."""
    ratios = {name: gain_ratio(_columns(topics, [name])[:, 0], np.array(labels)) for name in topics[0]}
    low, high = min(ratios.values()), max(ratios.values())
    return {name: (ratios[name] - low) / (high - low or 1) for name in sorted(ratios, key=lambda name: -ratios[name])}


def select_features(topics: Sequence[Features], labels: Sequence[bool], weights: Mapping[str, float]) -> list[Trial]:
    """Add features in the order of `weights`, and stop at the first that does not raise the accuracy."""
    trials: list[Trial] = []
    folds = StratifiedKFold(FOLDS, shuffle=True, random_state=SEED)
    for name in weights:
        columns = _columns(topics, [*(trial.feature for trial in trials), name])
        forest = RandomForestClassifier(criterion="entropy", random_state=SEED)
        scores = score_verdicts(cross_val_predict(forest, columns, labels, cv=folds).tolist(), labels)
        trials.append(Trial(name, scores, not trials or scores.accuracy > trials[-1].scores.accuracy))
        if not trials[-1].is_kept:
            break
    return trials


def split_topics(topics: Sequence[Features], names: Sequence[str]) -> Split:
    """Two groups by k-means, of which the one with higher values is coherent. Topics that are all alike all pass."""
    columns = _columns(topics, names)
    if len(np.unique(columns, axis=0)) < 2:
        return Split([True] * len(topics), [0.0] * len(topics))
    points = StandardScaler().fit_transform(columns)
    means = KMeans(2, n_init=10, random_state=SEED).fit(points)
    worse, better = np.argsort(means.cluster_centers_.sum(axis=1))
    squared = means.transform(points) ** 2
    margins = squared[:, worse] - squared[:, better]
    return Split((margins > 0).tolist(), margins.tolist())


def _columns(topics: Sequence[Features], names: Sequence[str]) -> Floats:
    return np.array([[topic[name] for name in names] for topic in topics])


def _entropy(share: Floats) -> Floats:
    return entr(share) + entr(1 - share)
