"""How far the reading of each channel has got, and the changes that befall channels."""

from collections.abc import Iterable
from dataclasses import asdict, dataclass, fields

from analysis.model import Message
from storage.database import Database, as_list
from storage.messages import COLUMNS, save_messages


@dataclass(frozen=True)
class Coverage:
    is_complete: bool  # all the history that Slack shows has been read, replies included
    is_limited: bool  # Slack's free plan hides older history
    error: str | None  # why the last attempt to read it failed
    synced: float | None  # its recent history was last in step with Slack at this time
    shown_from: float  # how far back Slack has shown all that there is


@dataclass(frozen=True)
class Reading:
    """A row of `readings`, where the fields are explained."""

    channel: str
    is_wanted: bool
    recent_at: str | None
    recent_began: float
    recent_turn: float
    synced: float | None
    older_at: str | None
    older_next: str | None
    older_began: float
    is_backfilled: bool
    is_limited: bool
    shown_from: float
    error: str | None


_FIELDS = [field.name for field in fields(Reading)]


def coverage(db: Database) -> dict[str, Coverage]:
    """For each channel that the bot is or was in."""
    rows = db.execute(
        """SELECT channel, is_backfilled AND channel NOT IN (
            SELECT channel FROM thread_readings INDEXED BY threads_due WHERE is_due AND checked = 0
        ), is_limited, error, synced, shown_from FROM readings"""
    )
    return {id: Coverage(bool(complete), bool(limited), *rest) for id, complete, limited, *rest in rows}


def synced_at(db: Database, channel: str) -> float:
    """When its recent history was last in step with Slack. Zero if it never was."""
    (synced,) = db.execute("SELECT coalesce(max(synced), 0) FROM readings WHERE channel = ?", (channel,)).fetchone()
    return float(synced)


def self_joined(db: Database) -> set[str]:
    """The channels that the bot joined by the option, and not by invitation."""
    return {id for (id,) in db.execute("SELECT channel FROM self_joined")}


def set_self_joined(db: Database, channel: str, joined: bool) -> None:
    db.execute(
        "INSERT OR IGNORE INTO self_joined VALUES (?)" if joined else "DELETE FROM self_joined WHERE channel = ?",
        (channel,),
    )


def want_scan(db: Database, channels: Iterable[str]) -> None:
    db.execute(
        """INSERT INTO readings (channel) SELECT id FROM channels WHERE id IN (SELECT value FROM json_each(?))
        ON CONFLICT DO UPDATE SET is_wanted = 1""",
        (as_list(channels),),
    )


def next_recent(db: Database, channels: Iterable[str]) -> Reading | None:
    """Channels take turns, so a busy one cannot keep the newest messages of the others waiting."""
    return _first(db, channels, "is_wanted OR recent_at IS NOT NULL", "recent_turn")


def next_backfill(db: Database, channels: Iterable[str]) -> Reading | None:
    return _first(db, channels, "older_at IS NOT NULL AND NOT is_backfilled", "CAST(older_at AS REAL) DESC")


def next_old_check(db: Database, channels: Iterable[str]) -> Reading | None:
    """The walk that began first ends first: taking turns would favour short channels."""
    return _first(db, channels, "older_at IS NOT NULL", "older_began")


def save_progress(db: Database, before: Reading, after: Reading) -> None:
    """Write only what changed, since an event may have asked for a scan in the meantime."""
    changes = {name: value for name, value in asdict(after).items() if value != getattr(before, name)}
    if changes:
        assignments = ", ".join(f"{name} = ?" for name in changes)
        db.execute(f"UPDATE readings SET {assignments} WHERE channel = ?", (*changes.values(), before.channel))


def record_error(db: Database, channel: str, error: str) -> None:
    db.execute("UPDATE readings SET error = ? WHERE channel = ?", (error, channel))


def has_channel(db: Database, channel: str) -> bool:
    return bool(db.execute("SELECT 1 FROM channels WHERE id = ?", (channel,)).fetchone())


def amend_channel(db: Database, channel: str, **columns: str | bool) -> None:
    assignments = ", ".join(f"{name} = ?" for name in columns)
    db.execute(f"UPDATE channels SET {assignments} WHERE id = ?", (*columns.values(), channel))


def change_channel_id(db: Database, old: str, new: str) -> None:
    """Whatever was stored under the new id before the change was heard of is merged in."""
    if old == new or not has_channel(db, old):
        return
    early = list(map(Message._make, db.execute(f"SELECT {COLUMNS} FROM messages WHERE channel = ?", (new,))))
    db.execute("DELETE FROM channels WHERE id = ?", (new,))
    db.execute("UPDATE channels SET id = ? WHERE id = ?", (new, old))
    db.execute("UPDATE OR REPLACE self_joined SET channel = ? WHERE channel = ?", (new, old))
    save_messages(db, early)


def clear_revoked(db: Database) -> None:
    db.execute("DELETE FROM facts WHERE name = 'revoked'")


def _first(db: Database, channels: Iterable[str], condition: str, order: str) -> Reading | None:
    row = db.execute(
        f"""SELECT {", ".join(_FIELDS)} FROM readings
        WHERE ({condition}) AND +channel IN (SELECT value FROM json_each(?)) ORDER BY {order}, channel LIMIT 1""",
        (as_list(channels),),
    ).fetchone()
    return Reading(*row) if row else None
