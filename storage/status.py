"""How much is stored, and copies of the whole store."""

import sqlite3
from collections.abc import Iterable
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

from storage.database import Database, as_list


class Holding(NamedTuple):
    messages: int
    first: float
    last: float


def holdings(db: Database, channels: Iterable[str]) -> dict[str, Holding]:
    """For each of `channels` that has any messages."""
    rows = db.execute(
        """SELECT channel, count(*), min(time), max(time) FROM messages
        WHERE channel IN (SELECT value FROM json_each(?)) GROUP BY channel""",
        (as_list(channels),),
    )
    return {channel: Holding(*rest) for channel, *rest in rows}


def awaiting_analysis(db: Database, channels: Iterable[str], start: float, end: float, at_most: int = -1) -> int:
    """How many changes to messages of that time have not reached the discussions yet."""
    (count,) = db.execute(
        """SELECT count(*) FROM (SELECT 1 FROM changes
        WHERE time >= ? AND time < ? AND channel IN (SELECT value FROM json_each(?)) LIMIT ?)""",
        (start, end, as_list(channels), at_most),
    ).fetchone()
    return int(count)


def awaiting_index(db: Database, channels: Iterable[str], at_most: int) -> int:
    """How many discussions search cannot find yet, or knows only in part."""
    (count,) = db.execute(
        """SELECT count(*) FROM (SELECT 1 FROM stale CROSS JOIN discussions ON id = discussion
        WHERE step = 'search' AND +channel IN (SELECT value FROM json_each(?)) LIMIT ?)""",
        (as_list(channels), at_most),
    ).fetchone()
    return int(count)


def damage(db: Database) -> str | None:
    (verdict,) = db.execute("PRAGMA quick_check(1)").fetchone()
    return None if verdict == "ok" else str(verdict)


def copy_to(db: Database, target: Path) -> None:
    """A consistent copy, while others write, with none of the file's free pages. `target` must be empty."""
    db.execute("VACUUM INTO ?", (str(target),))
    with closing(sqlite3.connect(target)) as copy:
        copy.execute("PRAGMA journal_mode = WAL")
