"""Scores topic methods by coherence and held-out likelihood, over numbers of topics (section 7.2 of the thesis)."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain, islice, product
from pathlib import Path
from random import Random
from statistics import fmean
from typing import Any, NamedTuple

from analysis.coherence.evidence import BLOCK_TOKENS, TOP_WORDS
from analysis.coherence.measures import C_V_WINDOW, c_v, npmi, pair_mean
from analysis.coherence.reference import Reference, index_reference
from analysis.lda import SEED, fit_topics, learn_vocabulary
from analysis.model import Period, Post, Talk
from analysis.words import terms
from bot.evaluation.plots import Panel, save_plot
from bot.evaluation.rated_topics import read_reference
from bot.evaluation.tables import table
from bot.evaluation.topic_sources import cluster_keywords, discussions_by, talk_to_model, too_little_talk
from bot.periods import ALL_TIME
from bot.pipeline.corpora import MAX_HISTORY, newest_talk
from bot.progress import progress
from bot.workspace import Workspace

HELD_OUT_SHARE = 0.1
_MEASURES = {"c_v": "C_V", "npmi": "NPMI", "log_likelihood": "held-out log-likelihood per word"}


class Fitted(NamedTuple):
    method: str
    keywords: Sequence[Sequence[str]]
    log_likelihood: float | None = None  # clusters are no model of words, so they have none


class Score(NamedTuple):
    method: str
    topics: int
    c_v: float
    npmi: float
    log_likelihood: float | None


class TopicComparison(NamedTuple):
    period: str
    messages: int
    reference: str
    scores: list[Score]

    def as_json(self) -> dict[str, Any]:
        return self._asdict() | {"scores": [score._asdict() for score in self.scores]}

    def as_text(self) -> str:
        heading = f"{self.messages:,} messages of {self.period}. Coherence is counted in {self.reference}."
        return f"{heading} Higher is better.\n\n{table(['method', 'topics', *_MEASURES.values()], self.scores)}"

    def plot(self, path: Path) -> None:
        panels = [Panel("topics", label, self._lines(measure)) for measure, label in _MEASURES.items()]
        save_plot(path, panels, f"Topics of {self.period}, with coherence counted in {self.reference}")

    def _lines(self, measure: str) -> dict[str, list[tuple[float, float]]]:
        lines: dict[str, list[tuple[float, float]]] = {}
        for score in self.scores:
            if (value := getattr(score, measure)) is not None:
                lines.setdefault(score.method, []).append((score.topics, value))
        return lines


def compare_topic_methods(
    workspace: Workspace, period: Period, methods: Sequence[str], counts: Sequence[int], reference: Path | None
) -> TopicComparison:
    """LDA on the discussions of each of `methods` and on messages, beside as many of the largest default topics."""
    posts = talk_to_model(workspace, workspace.channels, period)
    talks = {method: discussions_by(workspace, posts, period, method) for method in dict.fromkeys(methods)}
    cuts = {f"lda on {method}": found for method, found in talks.items()} | {"lda-messages": [[post] for post in posts]}
    fitted = list(_fit_lda(posts, cuts, counts))
    if not fitted:
        raise too_little_talk(period)
    linked = talks.get("linker") or discussions_by(workspace, posts, period, "linker")
    if largest := cluster_keywords(workspace, linked, max(counts)):
        fitted += [Fitted("clusters", [words[:TOP_WORDS] for words in largest[:count]]) for count in counts]
    name, texts = (reference.name, read_reference(reference)) if reference else _own_text(workspace, period, posts)
    documents = map(terms, progress(texts, "Reading the reference", "documents"))
    index = index_reference(chain.from_iterable(model.keywords for model in fitted), documents, terms)
    return TopicComparison(period.name, len(posts), name, list(dict.fromkeys(_score(model, index) for model in fitted)))


def _fit_lda(posts: Sequence[Post], cuts: Mapping[str, Sequence[Talk]], counts: Sequence[int]) -> Iterator[Fitted]:
    """Every model has the same vocabulary and training messages, and predicts the same held-out messages."""
    held_out = Random(SEED).sample(posts, round(HELD_OUT_SHARE * len(posts)))
    is_held_out = set(held_out).__contains__
    vocabulary = learn_vocabulary([post for post in posts if not is_held_out(post)])
    unseen = [vocabulary.document([post]) for post in held_out]
    documents = {
        name: [vocabulary.document([post for post in talk if not is_held_out(post)]) for talk in talks]
        for name, talks in cuts.items()
    }
    for name, count in progress(list(product(cuts, counts)), "Fitting LDA", "models"):
        if model := fit_topics(vocabulary, documents[name], count):
            yield Fitted(name, model.keywords(TOP_WORDS), model.log_likelihood(unseen) if any(unseen) else None)


def _own_text(workspace: Workspace, period: Period, posts: Sequence[Post]) -> tuple[str, Iterable[str]]:
    """Talk from outside the period if there is enough, so that a topic cannot vouch for itself."""
    sides = Period(ALL_TIME.start, period.start), Period(period.end, ALL_TIME.end)
    others = chain.from_iterable(newest_talk(workspace, workspace.channels, side) for side in sides)
    texts = [post.prose for message in islice(others, MAX_HISTORY) for post in workspace.posts([message])]
    if len(texts) >= len(posts):
        return "the workspace's other messages", texts
    return "all the workspace's messages", texts + [post.prose for post in posts]


def _score(model: Fitted, reference: Reference) -> Score:
    return Score(
        model.method,
        len(model.keywords),
        fmean(map(c_v, reference.in_sliding_windows(model.keywords, C_V_WINDOW))),
        fmean(pair_mean(npmi(counts)) for counts in reference.in_blocks(model.keywords, BLOCK_TOKENS)),
        model.log_likelihood,
    )
