"""Checks on topics that need real talk. Run `python -m benchmarks.topics`."""

import random
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from itertools import groupby
from pathlib import Path
from statistics import mean
from tempfile import TemporaryDirectory

import click

from analysis.model import DAY
from benchmarks.workspaces import build, real_channels
from bot.audience import whole_store
from bot.ingest.export import open_export
from bot.ingest.importing import import_export
from bot.periods import ALL_TIME, parse_period
from bot.pipeline.run import analyse
from bot.reports.cards import cards
from bot.reports.topics import Overview, overview
from bot.settings import Settings
from bot.workspace import Workspace, open_workspace
from storage.activity import active_discussions
from storage.channels import save_imported_channels
from storage.database import transaction
from storage.messages import save_messages
from storage.people import save_people
from storage.stale import Step

export_argument = click.argument("export", type=click.Path(exists=True, path_type=Path))


@click.group()
def check() -> None:
    """Each check works in a store of its own."""


@check.command()
@export_argument
def moves(export: Path) -> None:
    """Add EXPORT a day at a time, and count the earlier discussions that leave their topic."""
    shares, before = [], dict[int, int | None]()
    with _empty_store() as workspace, open_export(export) as source:
        db = workspace.db
        with transaction(db):
            save_imported_channels(db, source.channels.values())
            save_people(db, source.people.values(), current=False)
        messages = sorted((one for day in source.days for one in source.read_day(*day)), key=lambda one: float(one.ts))
        for _, day in groupby(messages, lambda message: float(message.ts) // DAY):
            with transaction(db):
                save_messages(db, day)
            analyse(workspace, Step.TOPICS)
            after = {each.discussion: each.topic for each in active_discussions(db, workspace.channels, ALL_TIME)}
            if before:
                shares.append(mean(topic not in (None, after.get(id, topic)) for id, topic in before.items()))
            before = after
    click.echo(f"{len(shares)} days: mean {mean(shares):.1%}, worst {max(shares):.1%}")


@check.command()
@export_argument
@click.argument("period", default="all")
@click.option("--hidden", is_flag=True, help="Show the topics that the judge hid instead.")
def read(export: Path, period: str, hidden: bool) -> None:
    """Print the top ten titles, each with the openings of five discussions drawn at random."""
    with _analysed(export) as workspace:
        if hidden:
            workspace.db.execute("UPDATE topics SET is_coherent = NOT is_coherent")
        found = overview(workspace, whole_store(workspace.channels), parse_period(period, datetime.now(UTC)))
        click.echo(_sizes(found))
        for card in found.topic_cards(found.topics[:10], quotes=0):
            members = card.topic.discussions
            click.echo(f"{card.label.title} ({len(members)})")
            for drawn in cards(workspace, random.Random(0).sample(members, min(5, len(members)))).values():
                click.echo(f"    {drawn.messages:>3}  {drawn.opening.text}")


@check.command()
@click.argument("size", default=100_000)
def large(size: int) -> None:
    """Count the topics of a made-up workspace of SIZE messages."""
    with TemporaryDirectory() as folder:
        build(Path(folder) / "large.zip", size, real_channels())
        with _analysed(Path(folder) / "large.zip") as workspace:
            found = overview(workspace, whole_store(workspace.channels), ALL_TIME)
            click.echo(_sizes(found))
            for card in found.topic_cards(found.topics[:20], quotes=0):
                click.echo(f"{card.label.title} ({len(card.topic.discussions)})")


def _sizes(found: Overview) -> str:
    total = sum(each.messages for each in found.activities)
    shares = [sum(each.messages for each in topic.discussions) / total for topic in found.topics]
    several = sum(len(topic.discussions) > 2 for topic in found.topics)
    return (
        f"{len(found.activities):,} discussions, {len(shares):,} topics, {several:,} of three discussions or more. "
        f"They hold {sum(shares):.1%} of messages, and the largest {max(shares, default=0):.1%}."
    )


@contextmanager
def _empty_store() -> Iterator[Workspace]:
    with (
        TemporaryDirectory() as folder,
        open_workspace(Settings.model_construct(db=Path(folder) / "a.db")) as workspace,
    ):
        yield workspace


@contextmanager
def _analysed(export: Path) -> Iterator[Workspace]:
    with _empty_store() as workspace:
        with open_export(export) as source:
            import_export(workspace, source)
        analyse(workspace, Step.TOPICS)
        yield workspace


if __name__ == "__main__":
    check()
