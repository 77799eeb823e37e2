"""`topicbot topics` and `topicbot discussions`."""

import json
import sys
import time
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, get_args

import click

from analysis.model import DiscussionMethod, TopicMethod
from bot.cli.options import (
    db_option,
    json_option,
    period_argument,
    period_of,
    stored_workspace,
    topics_asked,
    tz_option,
)
from bot.cli.terminal import say, say_blocks, say_cards, say_json

if TYPE_CHECKING:
    from bot.reports.methods import Key, ListedTopic
    from bot.reports.topics import Overview
    from bot.workspace import Workspace

METHOD_HELP = "Use this method for this listing, whichever is set."


@click.command()
@period_argument
@click.option("--method", type=click.Choice(get_args(TopicMethod), case_sensitive=False), help=METHOD_HELP)
@click.option("--limit", type=click.IntRange(min=1), default=30, show_default=True, help="--json lists them all.")
@json_option
@tz_option
@db_option
def topics(period: str, method: TopicMethod | None, limit: int, as_json: bool, tz: str | None, db: Path | None) -> None:
    """List the topics of PERIOD. It can be this-month, 2019-05, 30d or all. Add '#channel' to narrow it."""
    from bot.reports.methods import clustered_afresh, listed_topics

    with stored_workspace(db, tz) as workspace:
        if method not in (None, "clusters"):
            (_print_topics_json if as_json else _print_word_lists)(_lda_topics(workspace, period, str(method)))
            return
        found = topics_asked(workspace, period, trends_at=None if as_json else time.time())
        if method not in (None, workspace.settings.topic_method):
            found = clustered_afresh(found)
        if as_json:
            _print_topics_json(listed_topics(found))
        else:
            _print_topics(found, limit)


def _lda_topics(workspace: "Workspace", period: str, method: str) -> Iterable["ListedTopic"]:
    from bot.pipeline.lda import lda_topics
    from bot.pipeline.run import analyse

    days = period_of(workspace, period)
    analyse(workspace)
    return lda_topics(workspace, days, method)


def _print_topics(found: "Overview", limit: int) -> None:
    from bot.render.topics import overview_head, topic_block

    say_blocks([*overview_head(found), *(topic_block(card, found) for card in found.topic_cards(found.topics[:limit]))])
    if len(found.topics) > limit:
        say(f"\nSmaller topics left out: {len(found.topics) - limit:,}. `--limit {len(found.topics)}` lists them all.")
    if found.others:
        say(f"\nDiscussions in no topic: {len(found.others):,}. `topicbot discussions` lists every discussion.")
    if found.gaps:
        say(f"\n{found.gaps}")


def _print_word_lists(topics: Iterable["ListedTopic"]) -> None:
    lines = [f"{len(messages):>7,} messages  {' '.join(label.keywords[:10])}" for _, label, messages in topics]
    say("\n".join(lines) or "Too little was said then to make topics.")


def _print_topics_json(topics: Iterable["ListedTopic"]) -> None:
    # A topic at a time: together they can name a million messages.
    sys.stdout.write('{"topics": [')
    for index, (id, label, messages) in enumerate(topics):
        topic = {"id": id, "title": label.title, "keywords": label.keywords, "messages": messages}
        sys.stdout.write((",\n" if index else "\n") + json.dumps(topic))
    sys.stdout.write("]}\n")


@click.command()
@period_argument
@click.option("--method", type=click.Choice(get_args(DiscussionMethod), case_sensitive=False), help=METHOD_HELP)
@json_option
@tz_option
@db_option
def discussions(period: str, method: DiscussionMethod | None, as_json: bool, tz: str | None, db: Path | None) -> None:
    """List the discussions of PERIOD. With --json, a line for each message."""
    from bot.pipeline.run import analyse
    from bot.reports.methods import discussion_of_each
    from storage.activity import active_discussions

    with stored_workspace(db, tz) as workspace:
        days = period_of(workspace, period)
        if as_json:
            for (channel, ts), discussion in discussion_of_each(workspace, days, method):
                say_json({"channel": channel, "ts": ts, "discussion": discussion})
        elif method is None or method == workspace.settings.discussion_method == "linker":
            analyse(workspace)
            found = sorted(active_discussions(workspace.db, workspace.channels, days), key=lambda each: each.first)
            say_cards(workspace, found, False, "Nobody talked then.")
        else:
            _print_clusters(workspace, discussion_of_each(workspace, days, method))


def _print_clusters(workspace: "Workspace", discussions: Iterable[tuple["Key", str]]) -> None:
    from bot.render.discussions import card_block
    from bot.reports.cards import card
    from storage.messages import find_message

    clusters = defaultdict(list)
    for key, discussion in discussions:
        clusters[discussion].append(key)
    for keys in clusters.values():
        messages = filter(None, (find_message(workspace.db, *key) for key in keys))
        talk = sorted(workspace.posts(messages), key=lambda post: post.time)
        if any(post.is_talk for post in talk):
            say_blocks([card_block(card(workspace, talk), workspace.settings.timezone)])
            say()
