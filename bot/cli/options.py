"""The options that commands share, and the workspace and period that they name."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from analysis.errors import InputError
from analysis.model import Channel, Period
from bot.periods import DEFAULT_PERIOD, parse_period, parse_zone, split_channels

if TYPE_CHECKING:
    from bot.reports.topics import Overview
    from bot.workspace import Workspace

ParsePeriod = Callable[[str, datetime], Period]

db_option = click.option("--db", type=click.Path(path_type=Path), help="The database file.  [default: topicbot.db]")
tz_option = click.option("--tz", metavar="ZONE", help="The time zone in which days begin, such as Europe/Helsinki.")
period_argument = click.argument("period", nargs=-1, metavar="PERIOD", callback=lambda _, __, words: " ".join(words))
json_option = click.option("--json", "as_json", is_flag=True, help="Print only JSON.")


@contextmanager
def stored_workspace(db: Path | None, tz: str | None = None, **overrides: Any) -> Iterator["Workspace"]:
    """Open a database that exists already: a mistyped name must not leave an empty one behind."""
    from bot.settings import load_settings
    from bot.workspace import open_workspace

    settings = load_settings(db=db, timezone=parse_zone(tz) if tz else None, **overrides)
    if not settings.db.exists():
        raise InputError(f"There is no database at {settings.db}. Run `topicbot import EXPORT` or `topicbot serve`.")
    with open_workspace(settings) as workspace:
        yield workspace


def channel_of(workspace: "Workspace", name: str) -> Channel:
    channel = workspace.channel_named(name)
    if channel is None:
        raise InputError(f"No channel called {name!r} is stored. `topicbot status` lists them.")
    return channel


def period_of(workspace: "Workspace", text: str, parse: ParsePeriod = parse_period) -> Period:
    return parse(text or DEFAULT_PERIOD, datetime.now(workspace.settings.timezone))


def topics_asked(
    workspace: "Workspace", text: str, trends_at: float | None = None, parse: ParsePeriod = parse_period
) -> "Overview":
    """The period and channels that `text` names, once any analysis that is due has run."""
    from bot.audience import whole_store
    from bot.pipeline.run import analyse
    from bot.reports.topics import overview
    from storage.stale import Step

    typed_period, names = split_channels(text)
    period, only = period_of(workspace, typed_period, parse), [channel_of(workspace, name).id for name in names]
    analyse(workspace, Step.TOPICS)
    return overview(workspace, whole_store(workspace.channels), period, only=only or None, trends_at=trends_at)


def person_of(workspace: "Workspace", name: str) -> str:
    from storage.privacy import has_posted

    if name in workspace.people or has_posted(workspace.db, name):
        return name
    ids = sorted(id for id, known in workspace.people.items() if known.lower() == name.lstrip("@").lower())
    if len(ids) != 1:
        cause = f"fits several people: {', '.join(ids)}" if ids else "is nobody who is stored"
        raise InputError(f"{name!r} {cause}. Give a member id, from their Slack profile.")
    return ids[0]
