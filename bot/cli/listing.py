"""`topicbot topics` and `topicbot discussions`."""

import json
import sys
import time
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, get_args

import click

from analysis.model import DiscussionMethod, Label, TopicMethod
from bot.cli.options import db_option, json_option, period_argument, stored_workspace, topics_asked, tz_option
from bot.cli.terminal import say_blocks

if TYPE_CHECKING:
    from bot.reports.topics import Overview

Keys = list[tuple[str, str]]


@click.command()
@period_argument
@click.option("--method", type=click.Choice(get_args(TopicMethod), False), help="Use this method, and store nothing.")
@json_option
@tz_option
@db_option
def topics(period: str, method: TopicMethod | None, as_json: bool, tz: str | None, db: Path | None) -> None:
    """List the topics of PERIOD, such as this-month, 2019-05, 30d or all. Add '#channel' to narrow it."""
    from bot.render.topics import overview_head, topic_block

    with stored_workspace(db, tz) as workspace:
        found = topics_asked(workspace, period, trends_at=None if as_json else time.time())
        if as_json:
            _print_topics_json(_stored_topics(found))
        else:
            cards = found.topic_cards(found.topics)
            say_blocks([*overview_head(found), *(topic_block(card, found) for card in cards)])


def _stored_topics(found: "Overview") -> Iterator[tuple[int, Label, Keys]]:
    from storage.activity import message_keys

    labels = found.labels(topic.id for topic in found.topics)
    for topic in found.topics:
        discussions = (each.discussion for each in topic.discussions)
        yield topic.id, labels[topic.id], message_keys(found.workspace.db, discussions, found.period)


def _print_topics_json(topics: Iterable[tuple[int, Label, Keys]]) -> None:
    # A topic at a time: together they can name a million messages.
    sys.stdout.write('{"topics": [')
    for index, (id, label, messages) in enumerate(topics):
        topic = {"id": id, "title": label.title, "keywords": label.keywords, "messages": messages}
        sys.stdout.write((",\n" if index else "\n") + json.dumps(topic))
    sys.stdout.write("]}\n")


@click.command()
@period_argument
@click.option(
    "--method", type=click.Choice(get_args(DiscussionMethod), False), help="Use this method, and store nothing."
)
@json_option
@tz_option
@db_option
def discussions(period: str, method: DiscussionMethod | None, as_json: bool, tz: str | None, db: Path | None) -> None:
    """List the discussions of PERIOD."""
    from bot.cli.options import period_of
    from bot.pipeline.run import analyse

    with stored_workspace(db, tz) as workspace:
        days = period_of(workspace, period)
        analyse(workspace)
        rows = workspace.db.execute(
            "SELECT m.channel, ts, root FROM messages m LEFT JOIN placements ON message = m.id "
            "LEFT JOIN discussions d ON d.id = discussion WHERE m.time >= ? AND m.time < ?",
            (days.start, days.end),
        )
        for channel, ts, root in rows:
            print(json.dumps({"channel": channel, "ts": ts, "discussion": f"{channel}-{root or ts}"}))
