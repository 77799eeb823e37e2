"""Messages. Copies may arrive in any order and any number of times; the newest version wins."""

from collections.abc import Iterable, Iterator

from analysis.model import Message, Period
from storage.database import Database

COLUMNS = ", ".join(f"messages.{field}" for field in Message._fields)


def save_messages(db: Database, messages: Iterable[Message]) -> int:
    """Store messages whose channels are stored, and count those that were new or changed. Deletion is final."""
    return db.executemany(
        """INSERT INTO messages (channel, ts, author, text, thread, kind, bot, edited, time)
        VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)
        ON CONFLICT DO UPDATE SET
            author = excluded.author, text = excluded.text, kind = excluded.kind, edited = excluded.edited
        WHERE kind != 'deleted' AND (excluded.kind = 'deleted' OR excluded.edited > edited)""",
        # Python converts the ts, here and in queries: SQLite can round the last digit differently.
        ((*message, float(message.ts)) for message in messages),
    ).rowcount


def find_message(db: Database, channel: str, ts: str) -> Message | None:
    row = db.execute(f"SELECT {COLUMNS} FROM messages WHERE channel = ? AND time = ?", (channel, float(ts))).fetchone()
    return Message(*row) if row else None


def messages_between(db: Database, channel: str, period: Period) -> Iterator[Message]:
    """A channel's messages, oldest first."""
    rows = db.execute(
        f"SELECT {COLUMNS} FROM messages WHERE channel = ? AND time >= ? AND time < ? ORDER BY time",
        (channel, period.start, period.end),
    )
    return map(Message._make, rows)
