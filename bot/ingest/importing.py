"""Loads an export into the store, all of it or none."""

import time
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from itertools import chain

from analysis.errors import InputError
from analysis.model import Kind, Message
from bot.ingest.export import Export
from bot.privacy import apply_limits
from bot.progress import progress
from bot.workspace import Workspace
from storage.channels import save_imported_channels
from storage.database import transaction
from storage.facts import recall
from storage.messages import save_messages
from storage.people import save_people
from storage.sync import Coverage, coverage


@dataclass(frozen=True)
class Imported:
    channels: int
    changed: int


def import_export(workspace: Workspace, export: Export) -> Imported:
    db = workspace.db
    if recall(db, "is_sample") and export.channels.keys() - workspace.channels.keys():
        raise InputError(f"{workspace.settings.db} holds the demo's made-up workspace. Choose another file with --db.")
    with transaction(db):
        save_imported_channels(db, export.channels.values())
        apply_limits(db, workspace.settings, time.time())
        days = (export.read_day(*day) for day in progress(export.days, "Importing", "days"))
        changed = save_messages(db, _unless_slack_knows_better(chain.from_iterable(days), coverage(db)))
        save_people(db, export.people.values(), current=False)
    return Imported(len(export.channels), changed)


def _unless_slack_knows_better(messages: Iterable[Message], read: Mapping[str, Coverage]) -> Iterable[Message]:
    """Where Slack's history has been read whole, a message that only the export has was deleted since."""
    spans = {channel: (state.shown_from, state.synced or 0) for channel, state in read.items() if state.is_complete}

    def is_news(message: Message) -> bool:
        start, end = spans.get(message.channel, (0, 0))
        return message.kind == Kind.DELETED or float(message.thread or message.ts) < start or float(message.ts) >= end

    return filter(is_news, messages) if spans else messages
