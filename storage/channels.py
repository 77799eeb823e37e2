"""Channels, and the bot's standing in each."""

from collections.abc import Iterable
from dataclasses import astuple
from enum import StrEnum

from analysis.model import Channel
from storage.database import Database


class Standing(StrEnum):
    IMPORTED = "imported"
    MEMBER = "member"
    LEFT = "left"


def all_channels(db: Database, standing: Standing | None = None) -> dict[str, Channel]:
    rows = db.execute(
        "SELECT id, name, is_private, is_shared, is_archived FROM channels WHERE standing = coalesce(?, standing)",
        (standing,),
    )
    return {id: Channel(id, name, *map(bool, flags)) for id, name, *flags in rows}


def save_imported_channels(db: Database, channels: Iterable[Channel]) -> None:
    """An export may be old, so it never overrides what Slack said, and never opens a channel up."""
    db.executemany(
        """INSERT INTO channels VALUES (?, ?, ?, ?, ?, 'imported')
        ON CONFLICT DO UPDATE SET name = excluded.name, is_archived = excluded.is_archived,
            is_private = max(is_private, excluded.is_private), is_shared = max(is_shared, excluded.is_shared)
        WHERE standing = 'imported'""",
        map(astuple, channels),
    )


def save_channel(db: Database, channel: Channel, standing: Standing) -> None:
    """Record a channel as Slack describes it now."""
    db.execute(
        """INSERT INTO channels VALUES (?, ?, ?, ?, ?, ?)
        ON CONFLICT DO UPDATE SET name = excluded.name, is_private = excluded.is_private,
            is_shared = excluded.is_shared, is_archived = excluded.is_archived, standing = excluded.standing""",
        (*astuple(channel), standing),
    )
