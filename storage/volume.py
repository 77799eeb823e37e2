"""Quick looks at how much is stored, and from when."""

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


def talk_span(db: Database, channels: Iterable[str]) -> Period | None:
    """From the first to the last thing that people said in `channels`."""
    edge = "{0}((SELECT {0}(time) FROM messages WHERE channel = value AND kind = 'person'))"
    query = f"SELECT {edge.format('min')}, {edge.format('max')} FROM json_each(?)"
    first, last = db.execute(query, (as_list(channels),)).fetchone()
    return None if first is None else Period(first, last)
