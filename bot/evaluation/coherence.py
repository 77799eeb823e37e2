"""Repeats the study of Omar et al. on topics that people have rated."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

from sklearn.metrics import auc, roc_curve

from analysis.coherence.features import ALL_FEATURES, PAPERS_CHOICE, describe_topics
from analysis.coherence.scores import Scores, score_verdicts
from analysis.coherence.selection import FOLDS, Trial, select_features, split_topics, weigh_features
from analysis.coherence.wordnet import load_wordnet
from analysis.errors import InputError
from analysis.words import words
from bot.evaluation.plots import Panel, save_plot
from bot.evaluation.rated_topics import COHERENT_RATING, RatedTopic, read_reference
from bot.evaluation.tables import table


class Outcome(NamedTuple):
    scores: Scores
    roc: list[tuple[float, float]]  # false and true positive rates
    roc_area: float


class Study(NamedTuple):
    weights: dict[str, float]
    trials: list[Trial]
    clusterings: dict[str, Outcome]

    def as_json(self) -> dict[str, Any]:
        return {
            "weights": self.weights,
            "selection": [{"feature": name, "kept": kept} | scores._asdict() for name, scores, kept in self.trials],
            "kmeans": {
                name: scores._asdict() | {"roc_area": area, "roc": roc}
                for name, (scores, roc, area) in self.clusterings.items()
            },
        }

    def as_text(self) -> str:
        trials = [[name, *scores, "yes" if kept else "no"] for name, scores, kept in self.trials]
        clusterings = [[name, *scores, area] for name, (scores, _, area) in self.clusterings.items()]
        tables = (
            table(["feature", "gain ratio, scaled"], self.weights.items()),
            table(["random forest, adding", *Scores.headers(), "kept"], trials),
            table(["k-means on", *Scores.headers(), "ROC area"], clusterings),
        )
        return "\n\n".join(tables)

    def plot(self, path: Path) -> None:
        curves = {name: outcome.roc for name, outcome in self.clusterings.items()}
        save_plot(
            path, [Panel("false positive rate", "true positive rate", curves)], "k-means against people's ratings"
        )


def study_coherence(topics: Sequence[RatedTopic], reference: Path) -> Study:
    labels = [topic.is_coherent for topic in topics if topic.is_coherent is not None]
    if len(labels) < len(topics):
        raise InputError(
            f'Every topic needs a "rating" from 1 to 3. Topics without one: {len(topics) - len(labels):,}.'
        )
    if min(labels.count(True), labels.count(False)) < FOLDS:
        raise InputError(f"Cross-validation needs {FOLDS} topics rated {COHERENT_RATING} or more, and {FOLDS} below.")
    features = describe_topics([topic.words for topic in topics], map(words, read_reference(reference)), load_wordnet())
    weights = weigh_features(features, labels)
    trials = select_features(features, labels, weights)
    selected = [trial.feature for trial in trials if trial.is_kept]
    choices = {"PMI": ["pmi"], "all eleven": ALL_FEATURES, "the paper's four": PAPERS_CHOICE, "those kept": selected}
    splits = {name: split_topics(features, names) for name, names in choices.items()}
    return Study(weights, trials, {name: _outcome(*split, labels) for name, split in splits.items()})


def _outcome(verdicts: Sequence[bool], margins: Sequence[float], labels: Sequence[bool]) -> Outcome:
    false_rates, true_rates, _ = roc_curve(labels, margins)
    roc = list(zip(false_rates.tolist(), true_rates.tolist(), strict=True))
    return Outcome(score_verdicts(verdicts, labels), roc, float(auc(false_rates, true_rates)))
