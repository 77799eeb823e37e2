"""A period's talk, cut into documents and topics by each method. It is all done in memory, and nothing is stored."""

from collections import defaultdict
from collections.abc import Collection, Hashable, Iterable, Sequence
from itertools import islice
from typing import TypeVar

from analysis.errors import InputError
from analysis.labels import label_topics
from analysis.linker import find_discussions
from analysis.model import Period, Post, Talk
from analysis.topics.finding import find_topics
from bot.pipeline.clustering import cluster_period
from bot.pipeline.corpora import newest_talk
from bot.pipeline.lda import MAX_FITTED_MESSAGES, in_kept_languages
from bot.workspace import Workspace

Item = TypeVar("Item")


def talk_to_model(workspace: Workspace, channels: Collection[str], period: Period) -> list[Post]:
    """Oldest first."""
    messages = list(islice(newest_talk(workspace, channels, period), MAX_FITTED_MESSAGES + 1))
    if len(messages) > MAX_FITTED_MESSAGES:
        raise InputError(f"Topics are evaluated on at most {MAX_FITTED_MESSAGES:,} messages. Name a shorter period.")
    return in_kept_languages(workspace, workspace.posts(reversed(messages)))


def too_little_talk(period: Period) -> InputError:
    return InputError(f"There is too little talk in {period.name} to evaluate topics on. Name a longer period.")


def discussions_by(workspace: Workspace, posts: Sequence[Post], period: Period, method: str) -> list[list[Post]]:
    if method == "linker":
        channels = _grouped(posts, (post.channel for post in posts))
        roots = {channel[0].channel: find_discussions(channel) for channel in channels}
        return _grouped(posts, ((post.channel, roots[post.channel][post.ts]) for post in posts))
    clusters = cluster_period(workspace, period, method)
    # A message that arrived since `posts` were read stands alone.
    return _grouped(posts, (clusters.get((post.channel, post.ts), post) for post in posts))


def cluster_keywords(workspace: Workspace, talks: Sequence[Talk], most: int) -> list[Sequence[str]]:
    """The keywords of the largest topics of the default method, largest first."""
    topics = _grouped(talks, (membership.topic for membership in find_topics(talks)))
    largest = sorted(topics, key=lambda topic: -sum(map(len, topic)))[:most]
    return [label.keywords for label in label_topics(largest, talks, workspace.people)]


def _grouped(items: Iterable[Item], keys: Iterable[Hashable]) -> list[list[Item]]:
    """An item whose key is None is left out."""
    groups = defaultdict(list)
    for item, key in zip(items, keys, strict=True):
        if key is not None:
            groups[key].append(item)
    return list(groups.values())
