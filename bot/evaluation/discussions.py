"""Hides a period's threads, and scores how well each method finds them again (section 6.3 of the thesis)."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from functools import partial
from statistics import fmean
from typing import get_args

import numpy as np

from analysis.agreement import Agreement, Labels, Threads
from analysis.errors import InputError
from analysis.linker import find_discussions
from analysis.model import DAY, Period, Post
from analysis.silence import split_at_silences
from analysis.thesis.linkage import Linkage, linkage
from analysis.thesis.methods import BLENDS, METHODS, Corpus, Tree
from analysis.thesis.rejected import dbscan, hdbscan
from analysis.thesis.tuning import FOCUS_RANGE, Blend, cluster_counts, mean_ari
from bot.periods import ALL_TIME, parse_period
from bot.pipeline.clustering import choose_blend
from bot.pipeline.corpora import MAX_MESSAGES, newest_talk, period_talk, read_history
from bot.progress import progress
from bot.workspace import Workspace
from storage.database import transaction

# The thesis's plots go on past its focus range, to about three clusters for four messages.
SHARES = (*FOCUS_RANGE, 0.45, 0.55, 0.75)
SILENCES = {"5 min": 300, "30 min": 1_800, "3 h": 10_800}
RECENT_SECONDS = 365 * DAY
# scikit-learn's HDBSCAN holds several copies of the distances, so the algorithms are compared on this many at most.
MAX_ALGORITHM_MESSAGES = 6_000


@dataclass(frozen=True)
class Score:
    clusters: int
    agreement: Agreement


@dataclass(frozen=True)
class Result:
    name: str
    chosen: Score  # at the default number of clusters; for DBSCAN and HDBSCAN, at their best setting
    curve: list[Score]
    mean_ari: float | None = None  # over the focus range
    pure_mean_ari: float | None = None
    context_mean_ari: float | None = None
    blend: Blend | None = None


@dataclass(frozen=True)
class Comparison:
    period: str
    messages: int
    threaded_messages: int
    threads: int
    methods: list[Result]
    algorithms: list[Result]
    algorithm_distance: str | None
    algorithm_messages: int


def busiest_month(workspace: Workspace) -> Period:
    """Of the last year of talk, the month with the most replies in threads that is not too large to cluster."""
    zone, newest = workspace.settings.timezone, 0.0
    messages: Counter[str] = Counter()
    replies: Counter[str] = Counter()
    for message in newest_talk(workspace, workspace.channels, ALL_TIME):
        newest, month = newest or float(message.ts), f"{datetime.fromtimestamp(float(message.ts), zone):%Y-%m}"
        if month not in messages and float(message.ts) < newest - RECENT_SECONDS:
            break
        messages[month] += 1
        replies[month] += bool(message.thread)
    if not messages:
        raise InputError("There are no messages to evaluate on. Run `topicbot import EXPORT` first.")
    month = max(messages, key=lambda month: (messages[month] <= MAX_MESSAGES, replies[month]))
    return parse_period(month, datetime.now(zone))


def compare_methods(workspace: Workspace, period: Period, methods: Sequence[str]) -> Comparison:
    """Score `methods` of the thesis, and beside them the linker and the silence rule."""
    with transaction(workspace.db, write=False):
        talk = period_talk(workspace, workspace.channels, period)
        history = read_history(workspace, workspace.channels, talk)
    threads = Threads(talk)
    if threads.count < 2:
        raise InputError(f"Methods are scored against threads, and there are fewer than two in {period.name}.")
    settings = workspace.settings
    corpora = {context: Corpus(talk, history, context) for context in (False, True)}
    results, ratios = _baselines(talk, threads), {}
    for method in progress([method for method in METHODS if method in methods], "Scoring", "methods"):
        blend = choose_blend(settings, history, method, period)
        results.append(_method_result(workspace, corpora, method, blend))
        ratios[method] = blend.ratio
    # The other algorithms need every distance, which is what makes WMD slow.
    distance = next((method for method in reversed(ratios) if not method.endswith("wmd")), None)
    corpus = corpora[settings.context_weighting]
    if len(talk) > MAX_ALGORITHM_MESSAGES:
        corpus = Corpus(talk[-MAX_ALGORITHM_MESSAGES:], history, settings.context_weighting)
    algorithms = _algorithms(corpus, distance, ratios[distance], settings.messages_per_cluster) if distance else []
    sizes = len(talk), len(threads.rows), threads.count
    return Comparison(period.name, *sizes, results, algorithms, distance, len(corpus.posts))


def _baselines(talk: list[Post], threads: Threads) -> list[Result]:
    finders: dict[str, Callable[[list[Post]], dict[str, str]]] = {"linker": find_discussions}
    finders |= {f"silence, {name}": partial(split_at_silences, seconds=gap) for name, gap in SILENCES.items()}
    channels = defaultdict(list)
    for post in talk:
        channels[post.channel].append(post._replace(thread=None))
    results = []
    for name, find in finders.items():
        roots = {channel: find(posts) for channel, posts in channels.items()}
        labels = np.unique([f"{post.channel} {roots[post.channel][post.ts]}" for post in talk], return_inverse=True)[1]
        results.append(_best_of(name, threads, [labels]))
    return results


def _method_result(workspace: Workspace, corpora: dict[bool, Corpus], method: str, blend: Blend) -> Result:
    context = workspace.settings.context_weighting
    corpus, per_cluster = corpora[context], workspace.settings.messages_per_cluster
    fewest = min(corpus.cluster_count(per_cluster), *cluster_counts(len(corpus.kept)))
    result = _tree_result(method, corpus.tree(method, fewest, blend.ratio), per_cluster)
    means = {context: result.mean_ari, not context: mean_ari(corpora[not context], method, blend.ratio)}
    return replace(
        result, pure_mean_ari=means[False], context_mean_ari=means[True], blend=blend if method in BLENDS else None
    )


def _algorithms(corpus: Corpus, method: str, ratio: float, per_cluster: float) -> list[Result]:
    distances, threads = corpus.distances(method, ratio), Threads(corpus.posts)
    if not len(distances) or threads.count < 2:
        return []
    results = [
        _tree_result(f"{name} linkage", Tree(corpus, method, linkage(distances, name)), per_cluster)
        for name in progress(get_args(Linkage), "Scoring", "linkages")
    ]
    for name, algorithm in progress((("DBSCAN", dbscan), ("HDBSCAN", hdbscan)), "Scoring", "algorithms"):
        if clusterings := [corpus.place(method, clusters) for clusters in algorithm(distances)]:
            results.append(_best_of(name, threads, clusterings))
    return results


def _tree_result(name: str, tree: Tree, per_cluster: float) -> Result:
    corpus, threads = tree.corpus, Threads(tree.corpus.posts)
    scores = {count: _score(threads, tree.discussions(count)) for count in cluster_counts(len(corpus.kept), SHARES)}
    return Result(
        name,
        _score(threads, tree.discussions(corpus.cluster_count(per_cluster))),
        list(dict.fromkeys(scores.values())),
        fmean(scores[count].agreement.ari for count in cluster_counts(len(corpus.kept))),
    )


def _best_of(name: str, threads: Threads, clusterings: Iterable[Labels]) -> Result:
    scores = sorted((_score(threads, labels) for labels in clusterings), key=lambda score: score.clusters)
    return Result(name, max(scores, key=lambda score: score.agreement.ari), scores)


def _score(threads: Threads, labels: Labels) -> Score:
    return Score(len(np.unique(labels)), threads.agreement(labels))
