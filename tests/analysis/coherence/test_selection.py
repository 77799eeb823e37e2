import numpy as np
import pytest
from sklearn.metrics import accuracy_score, precision_score, recall_score

from analysis.coherence.scores import Scores, score_verdicts
from analysis.coherence.selection import gain_ratio, select_features, split_topics, weigh_features


def test_gain_ratio_of_a_worked_example():
    # The best cut leaves (no, no) and (yes, no, yes): a gain of 0.971 - 0.6 * 0.918, over a split entropy of 0.971.
    labels = np.array([False, False, True, False, True])
    assert gain_ratio(np.array([1.0, 2, 3, 4, 5]), labels) == pytest.approx(0.420 / 0.971, abs=1e-3)
    assert gain_ratio(np.ones(5), labels) == 0


def test_selection_stops_at_the_first_feature_that_does_not_help():
    random = np.random.default_rng(0)
    labels = [True, False] * 15
    topics = [{"noise": random.random(), "telling": label + random.random() / 2, "flat": 1.0} for label in labels]
    weights = weigh_features(topics, labels)
    assert list(weights) == ["telling", "noise", "flat"]
    assert (weights["telling"], weights["flat"]) == (1, 0)
    trials = select_features(topics, labels, weights)
    assert [(trial.feature, trial.is_kept) for trial in trials] == [("telling", True), ("noise", False)]


def test_kmeans_calls_the_higher_group_coherent_whatever_the_features_scales():
    topics = [{"a": a, "b": b} for a, b in [(0.9, 500), (0.1, 100), (0.8, 300), (0.2, 320), (0.85, 450)]]
    assert split_topics(topics, ["a", "b"]).coherent == [True, False, True, False, True]


@pytest.mark.parametrize("count", [0, 1, 3])
def test_kmeans_rejects_none_of_topics_that_are_all_alike(count):
    assert split_topics([{"a": 1.0}] * count, ["a"]).coherent == [True] * count


def test_scores_agree_with_scikit_learn():
    verdicts, labels = (np.random.default_rng(0).random((2, 50)) < 0.6).tolist()
    expected = [measure(labels, verdicts) for measure in (precision_score, recall_score, accuracy_score)]
    assert score_verdicts(verdicts, labels) == pytest.approx([*expected, recall_score(labels, verdicts, pos_label=0)])
    assert score_verdicts([False], [False]) == Scores(None, None, 1, 1)
