"""Tells whether a job is too big before it starts."""

from collections.abc import Iterable

from analysis.model import Period
from storage.database import Database, as_list


def holds_more_than(db: Database, limit: int, channels: Iterable[str], period: Period) -> bool:
    """Whether `channels` have over `limit` messages in `period`. It reads no further than the limit."""
    rows = db.execute(
        """SELECT 1 FROM messages WHERE channel IN (SELECT value FROM json_each(?)) AND time >= ? AND time < ?
        LIMIT 1 OFFSET ?""",
        (as_list(channels), period.start, period.end, limit),
    )
    return rows.fetchone() is not None
