"""The zoomable map of a period, as one HTML file that needs nothing else."""

import os
from pathlib import Path
from tempfile import TemporaryDirectory

from analysis.errors import InputError
from analysis.model import Period
from bot.audience import Audience
from bot.map.document import document
from bot.map.tree import map_data
from bot.reports.topics import overview
from bot.workspace import Workspace
from storage.database import transaction
from storage.volume import holds_more_than

# A browser holds the whole file in memory, and this many messages make about 30 MB.
MAX_MESSAGES = 100_000


def map_html(workspace: Workspace, audience: Audience, period: Period, *, openers_only: bool) -> str:
    """With `openers_only`, the only words taken from messages are those of each discussion's opening sentence."""
    refuse_oversized(workspace, audience, period)
    with transaction(workspace.db, write=False):
        return document(map_data(overview(workspace, audience, period), openers_only=openers_only))


def refuse_oversized(workspace: Workspace, audience: Audience, period: Period) -> None:
    if holds_more_than(workspace.db, MAX_MESSAGES, audience.channels, period):
        raise InputError(f"A map holds up to {MAX_MESSAGES:,} messages, and {period.name} has more. Pick fewer days.")


def write_map(path: Path, html: str) -> None:
    """Write a file that only its owner can read. An earlier one stays whole until the new one is."""
    if not os.access(path.parent, os.W_OK):
        raise InputError(f"Cannot write in the folder {path.parent.resolve()}. Give --output another place.")
    with TemporaryDirectory(dir=path.parent) as folder:
        draft = Path(folder, path.name)
        draft.touch(mode=0o600)
        draft.write_text(html, encoding="utf-8")
        draft.replace(path)
