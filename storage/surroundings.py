"""Reads what was said around a discussion, whether or not the analysis has placed it yet."""

from collections.abc import Iterable
from typing import NamedTuple

from analysis.model import Message, Period
from storage.database import Database, as_list
from storage.messages import COLUMNS


class Neighbour(NamedTuple):
    message: Message
    is_placed: bool


def thread_replies(db: Database, channel: str, parents: Iterable[str]) -> list[Message]:
    rows = db.execute(
        f"""SELECT {COLUMNS} FROM json_each(?) AS parent
        CROSS JOIN messages INDEXED BY messages_by_thread ON channel = ? AND thread = parent.value""",
        (as_list(parents), channel),
    )
    return list(map(Message._make, rows))


def neighbours(db: Database, channel: str, moment: float, period: Period, each_side: int) -> list[Neighbour]:
    """The messages of `period` that lie nearest before and after `moment`, oldest first."""
    query = f"""SELECT {COLUMNS}, EXISTS (SELECT 1 FROM placements WHERE message = messages.id) FROM messages
        WHERE channel = ? AND time > ? AND time < ? ORDER BY time {{order}} LIMIT ?"""
    before = db.execute(query.format(order="DESC"), (channel, period.start, moment, each_side)).fetchall()
    after = db.execute(query.format(order="ASC"), (channel, moment, period.end, each_side)).fetchall()
    return [Neighbour(Message._make(row[:-1]), bool(row[-1])) for row in before[::-1] + after]
