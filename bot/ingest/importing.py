"""Loads an export into the store, all of it or none."""

import time
from dataclasses import dataclass
from itertools import chain

from bot.ingest.export import Export
from bot.privacy import apply_limits
from bot.progress import progress
from bot.workspace import Workspace
from storage.channels import save_imported_channels
from storage.database import transaction
from storage.messages import save_messages
from storage.people import save_people


@dataclass(frozen=True)
class Imported:
    channels: int
    changed: int


def import_export(workspace: Workspace, export: Export) -> Imported:
    db = workspace.db
    with transaction(db):
        save_imported_channels(db, export.channels.values())
        apply_limits(db, workspace.settings, time.time())
        days = (export.read_day(*day) for day in progress(export.days, "Importing", "days"))
        changed = save_messages(db, chain.from_iterable(days))
        save_people(db, export.people.values(), current=False)
    return Imported(len(export.channels), changed)
