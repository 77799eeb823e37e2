"""Reads the discussions on a map. This is the one place that decides which of their text the file may hold."""

from datetime import UTC, datetime
from typing import Any, NamedTuple

from analysis.maps.clouds import Document
from analysis.model import Activity, Post, Talk
from analysis.quotes import opening
from bot.progress import progress
from bot.reports.topics import Overview
from bot.workspace import Workspace

# Longer messages are pasted logs and essays, which are better read in Slack.
MAX_CHARACTERS = 2_000
_BATCH = 500


class Leaf(NamedTuple):
    activity: Activity
    document: Document  # what its word cloud may be made of
    data: dict[str, Any]


def read_leaves(overview: Overview, *, openers_only: bool) -> list[Leaf]:
    """Every discussion of the period that is not muted, small talk included."""
    activities = [each for each in overview.activities if each.topic not in overview.overlay.muted]
    leaves = []
    for start in progress(range(0, len(activities), _BATCH), "Drawing the map", "batches"):
        batch = {each.discussion: each for each in activities[start : start + _BATCH]}
        talks = overview.workspace.talks(batch)
        leaves += [_leaf(overview, batch[id], talk, openers_only) for id, talk in talks.items()]
    # A setting may have changed who counts as a person since the last analysis.
    return [leaf for leaf in leaves if leaf.data["messages"]]


def _leaf(overview: Overview, activity: Activity, talk: Talk, openers_only: bool) -> Leaf:
    workspace, period, opener = overview.workspace, overview.period, opening(talk)
    posts = [post for post in talk if post.is_talk and period.start <= post.time < period.end]
    data = {
        "title": opener.sentence,
        "channel": workspace.channels[activity.channel].name,
        "link": workspace.link(opener.post),
        "people": len(activity.people),
        "beganEarlier": talk[0].time < period.start,
        "messages": [_message(workspace, post, openers_only) for post in posts],
    }
    prose = [_own_words(opener.sentence)] if openers_only else [post.prose[:MAX_CHARACTERS] for post in posts]
    return Leaf(activity, Document(prose, {post.author_name for post in posts}), data)


def _message(workspace: Workspace, post: Post, openers_only: bool) -> dict[str, Any]:
    # The workspace's wall clock, as if it were UTC, so that every reader's browser cuts the same days.
    clock = datetime.fromtimestamp(post.time, workspace.settings.timezone).replace(tzinfo=UTC)
    message = {"time": int(clock.timestamp()), "link": workspace.link(post)}
    if openers_only:
        return message
    return (
        message
        | {"author": post.author_name, "text": _cut(post.text)}
        | ({"code": _cut(post.code)} if post.code else {})
    )


def _own_words(sentence: str) -> str:
    return " ".join(piece for piece in sentence.split() if "://" not in piece and not piece.startswith("@"))


def _cut(text: str) -> str:
    return text if len(text) <= MAX_CHARACTERS else text[:MAX_CHARACTERS] + "…"
