"""The admin's commands."""

import time
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING

import click

from analysis.errors import InputError
from bot.cli.options import channel_of, db_option, json_option, person_of, stored_workspace
from bot.cli.terminal import say, say_blocks, say_json

if TYPE_CHECKING:
    from bot.workspace import Workspace

# Several heartbeats, or retries of a failed analysis.
RECENT_SECONDS = 120


@click.command()
@db_option
def serve(db: Path | None) -> None:
    """Run the bot."""
    from bot.serve import serve
    from bot.settings import load_settings

    serve(load_settings(db=db))


@click.command()
@json_option
@db_option
def status(as_json: bool, db: Path | None) -> None:
    """Show what is stored, synced, analysed and due."""
    from bot.render.status import channel_status, status_head
    from bot.reports.status import Status, status
    from bot.settings import load_settings
    from bot.workspace import open_workspace

    settings, found = load_settings(db=db), Status(0, [])
    if settings.db.exists():
        with open_workspace(settings) as workspace:
            found = status(workspace, frozenset(workspace.channels), time.time())
    if as_json:
        say_json(asdict(found))
    else:
        zone = settings.timezone
        say_blocks(status_head(found, zone))
        say(f"Database: {settings.db}{'' if settings.db.exists() else ' (not there yet)'}\n")
        say_blocks(channel_status(row, zone) for row in found.channels)


@click.command()
@db_option
def doctor(db: Path | None) -> int:
    """Check the set-up, and name each fix. It covers tokens, scopes, database and models."""
    from bot.doctor import examine
    from bot.settings import load_settings

    faults = 0
    for is_fine, finding in examine(load_settings(db=db)):
        say(f"{'ok ' if is_fine else 'FIX'}  {finding}")
        faults += not is_fine
    return 1 if faults else 0


@click.command()
@db_option
def health(db: Path | None) -> int:
    """Exit 0 if the bot is serving and well, and 1 if not. For supervisors."""
    from storage.facts import recall, time_of

    with stored_workspace(db) as workspace:
        recently, store = time.time() - RECENT_SECONDS, workspace.db
        faults = {
            "The bot is not running, or is not connected to Slack.": time_of(store, "heartbeat") < recently,
            "Slack has revoked the bot's token. Install the app again.": recall(store, "revoked"),
            f"The analysis is failing ({recall(store, 'analysis_error')}).": time_of(store, "analysis_failed")
            > recently,
        }
    fault = next((text for text, holds in faults.items() if holds), None)
    say(fault or "ok")
    return 1 if fault else 0


@click.command()
@click.argument("target", metavar="FILE", type=click.Path(path_type=Path, dir_okay=False))
@db_option
def backup(target: Path, db: Path | None) -> None:
    """Copy the database to a new FILE. Safe while the bot is serving."""
    from tempfile import TemporaryDirectory

    from storage.status import copy_to

    if target.exists() or not target.parent.is_dir():
        raise InputError(f"{target} {'exists already' if target.exists() else 'is in no folder'}. Choose another name.")
    # Under its own name only once it is whole.
    with stored_workspace(db) as workspace, TemporaryDirectory(dir=target.parent) as folder:
        partial = Path(folder) / "backup.db"
        partial.touch(mode=0o600)
        copy_to(workspace.db, partial)
        partial.rename(target)
    say(f"Wrote {target}.")


@click.command()
@click.option("--person", metavar="NAME", help="A member id, or a display name.")
@click.option("--channel", metavar="NAME", help="A channel id or name.")
@click.option("--undo", is_flag=True, help="Store it again: a channel whole, or what a person says from now on.")
@db_option
def forget(person: str | None, channel: str | None, undo: bool, db: Path | None) -> None:
    """Erase a person or a channel. Later syncs and imports keep it out."""
    from bot.privacy import scrub
    from storage import privacy

    if (person is None) == (channel is None):
        raise InputError("Say what to forget, with either --person or --channel.")
    with stored_workspace(db) as workspace:
        if undo:
            _readmit(workspace, person, channel)
            return
        if person is not None:
            id = person_of(workspace, person)
            name = workspace.people.get(id, person)
            erased = privacy.forget_person(workspace.db, id, by_admin=True)
        else:
            found = channel_of(workspace, channel or "")
            id, name = found.id, f"#{found.name}"
            erased = privacy.forget_channel(workspace.db, id)
        is_scrubbed = scrub(workspace.db)
    later = "" if is_scrubbed else ", and clears the text from the database's log, which is in use now"
    say(f"Erased {erased:,} messages of {name} ({id}). Within a day, a serving bot rewrites its earlier posts{later}.")


def _readmit(workspace: "Workspace", person: str | None, channel: str | None) -> None:
    from storage.privacy import readmit_channel, readmit_person

    if person is not None and not readmit_person(workspace.db, person, time.time(), by_admin=True):
        raise InputError(f"{person!r} is not the member id of anyone forgotten. Their name is no longer stored.")
    if channel is not None and not readmit_channel(workspace.db, channel.lstrip("#")):
        raise InputError(f"No channel called {channel!r} is forgotten.")
    say(f"{person or channel} will be stored again.")
