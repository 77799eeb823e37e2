"""The answers that people get in Slack, on the command line."""

import time
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING

import click

from analysis.errors import InputError
from bot.cli.options import (
    channel_of,
    db_option,
    json_option,
    period_argument,
    period_of,
    person_of,
    stored_workspace,
    topics_asked,
    tz_option,
)
from bot.cli.terminal import say, say_blocks, say_cards, say_json

if TYPE_CHECKING:
    from bot.reports.topics import Overview


@click.command()
@click.argument("link", metavar="PERMALINK")
@json_option
@tz_option
@db_option
def which(link: str, as_json: bool, tz: str | None, db: Path | None) -> None:
    """Show the discussion and topic of the message at PERMALINK."""
    from bot.audience import whole_store
    from bot.permalinks import find_permalink
    from bot.pipeline.run import analyse
    from bot.render.which import which_blocks
    from bot.reports.which import which
    from storage.messages import find_message
    from storage.stale import Step

    key = find_permalink(link)
    if key is None:
        raise InputError(f"{link[:80]!r} is not a link to a message. One ends like /archives/C0123/p1557354460000100.")
    with stored_workspace(db, tz) as workspace:
        if not find_message(workspace.db, *key):
            raise InputError(f"No message {key[1]} is stored in the channel {key[0]}.")
        analyse(workspace, *Step)
        zone = workspace.settings.timezone
        placing = which(workspace, whole_store(workspace.channels), *key, zone)
    if as_json:
        say_json({"reason": placing} if isinstance(placing, str) else asdict(placing) | {"message": placing.message.ts})
    elif isinstance(placing, str):
        say(placing)
    else:
        say_blocks(which_blocks(placing, zone, most=len(placing.posts)))


@click.command()
@click.argument("name", metavar="CHANNEL")
@period_argument
@json_option
@tz_option
@db_option
def digest(name: str, period: str, as_json: bool, tz: str | None, db: Path | None) -> None:
    """Preview the digest of CHANNEL. PERIOD is the last 7 days by default."""
    from bot.audience import trusting_flags
    from bot.pipeline.run import analyse
    from bot.progress import announce
    from bot.render.digest import digest_of
    from bot.reports.digest import is_quiet
    from bot.reports.topics import overview
    from storage.stale import Step

    with stored_workspace(db, tz) as workspace:
        channel, days = channel_of(workspace, name), period_of(workspace, period)
        analyse(workspace, Step.TOPICS)
        audience = trusting_flags(workspace.channels, channel)
        found = overview(workspace, audience, days, only=[channel.id], trends_at=time.time())
        reply = digest_of(found, channel.name, workspace.settings.timezone)
        if is_quiet(found):
            announce("That period is too quiet for a digest, so the bot would post nothing.")
    if as_json:
        say_json(asdict(reply))
    else:
        say_blocks(reply.blocks)


@click.command("catch-up")
@period_argument
@click.option("--person", metavar="NAME", help="Put first what this person took part in or was mentioned in.")
@json_option
@tz_option
@db_option
def catch_up(period: str, person: str | None, as_json: bool, tz: str | None, db: Path | None) -> None:
    """List what began or went on during PERIOD. One day means since that day."""
    from bot.periods import parse_since
    from bot.reports.catch_up import catch_up

    with stored_workspace(db, tz) as workspace:
        person_id = person_of(workspace, person) if person else None
        found = topics_asked(workspace, period, parse=parse_since)
        news = catch_up(found, person_id)
        say_cards(workspace, news.involved + news.rest, as_json, _none("discussions", found))


@click.command()
@period_argument
@json_option
@tz_option
@db_option
def unanswered(period: str, as_json: bool, tz: str | None, db: Path | None) -> None:
    """List questions that nobody replied to. The newest of PERIOD come first."""
    from bot.reports.unanswered import unanswered

    with stored_workspace(db, tz) as workspace:
        found = topics_asked(workspace, period)
        questions = unanswered(workspace, found.discussions, None)
        say_cards(workspace, questions, as_json, _none("unanswered questions", found), questions=True)


@click.command(context_settings={"ignore_unknown_options": True})
@click.argument("words", nargs=-1, required=True)
@click.option("--limit", type=click.IntRange(min=1), default=10, show_default=True, help="How many to list.")
@json_option
@tz_option
@db_option
def search(words: tuple[str, ...], limit: int, as_json: bool, tz: str | None, db: Path | None) -> None:
    """Find discussions by their words or their meaning. Add '#channel' to narrow it."""
    from bot.ingest.payloads import storable
    from bot.pipeline.run import analyse
    from bot.reports.search import search, split_known_channels
    from storage.stale import Step

    with stored_workspace(db, tz) as workspace:
        analyse(workspace, Step.SEARCH)
        sought, only = split_known_channels(workspace, workspace.channels, storable(" ".join(words)))
        hits = search(workspace, frozenset(only or workspace.channels), sought, limit)
        say_cards(workspace, hits, as_json, "No discussion is about that.")


def _none(things: str, found: "Overview") -> str:
    return f"There are no {things} for {found.period.name}. {found.gaps or ''}".strip()
