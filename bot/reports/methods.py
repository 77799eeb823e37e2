"""Discussions and topics by a method that the caller names. One other than the set method leaves the store alone."""

from collections.abc import Iterator
from dataclasses import replace

from analysis.corrections import Overlay
from analysis.model import DiscussionMethod, Label, Period
from analysis.ranking import rank_topics
from bot.pipeline.run import analyse
from bot.reports.topics import Overview
from bot.workspace import Workspace
from storage.activity import message_keys
from storage.discussions import message_roots
from storage.messages import messages_between

Key = tuple[str, str]  # a message's channel and ts
ListedTopic = tuple[int, Label, list[Key]]


def discussion_of_each(
    workspace: Workspace, period: Period, method: DiscussionMethod | None
) -> Iterator[tuple[Key, str]]:
    """Every stored message, with its discussion's id. One in none, such as a join, stands alone."""
    found: dict[Key, str] | None = None
    if method not in (None, "linker"):
        from bot.pipeline.clustering import cluster_period

        found = cluster_period(workspace, period, str(method))
    elif method in (None, workspace.settings.discussion_method):
        analyse(workspace)
    else:
        found = _linked_afresh(workspace, period)
    for channel, ts, root in message_roots(workspace.db, period):
        alone = f"{channel}-{ts}"
        yield (channel, ts), f"{channel}-{root or ts}" if found is None else found.get((channel, ts), alone)


def _linked_afresh(workspace: Workspace, period: Period) -> dict[Key, str]:
    from analysis.linker import find_discussions

    return {
        (channel, ts): f"{channel}-{root}"
        for channel in workspace.channels
        for ts, root in find_discussions(workspace.posts(messages_between(workspace.db, channel, period))).items()
    }


def clustered_afresh(found: Overview) -> Overview:
    """By the default method, when the bot is set to another."""
    from analysis.topics.finding import find_topics

    talks = found.workspace.talks(each.discussion for each in found.activities)
    memberships = dict(zip(talks, find_topics(list(talks.values())), strict=True))
    activities = [
        each._replace(topic=memberships[each.discussion].topic, is_chatter=memberships[each.discussion].is_chatter)
        for each in found.activities
    ]
    return replace(found, overlay=Overlay(), activities=activities, topics=rank_topics(activities, None))


def listed_topics(found: Overview) -> Iterator[ListedTopic]:
    labels = found.labels((topic.id for topic in found.topics), keywords=True)
    for topic in found.topics:
        discussions = (each.discussion for each in topic.discussions)
        yield topic.id, labels[topic.id], message_keys(found.workspace.db, discussions, found.period)
