"""Reads a bounded part of each discussion, for answers that cannot afford a huge thread whole."""

from collections.abc import Iterable

from analysis.model import Message
from storage.database import Database, as_list
from storage.messages import COLUMNS


def sampled_messages(db: Database, discussions: Iterable[int], most: int) -> list[list[Message]]:
    """Up to `most` of what people said in each discussion: its first message, then others evenly spaced."""
    found = []
    for discussion in discussions:
        spoken = db.execute(
            "SELECT message FROM placements WHERE discussion = ? AND speaker IS NOT NULL ORDER BY time, message",
            (discussion,),
        ).fetchall()
        count = min(most, len(spoken))
        chosen = [spoken[step * len(spoken) // count][0] for step in range(count)]
        rows = db.execute(
            f"SELECT {COLUMNS} FROM json_each(?) AS chosen CROSS JOIN messages ON messages.id = value ORDER BY key",
            (as_list(chosen),),
        )
        found.append(list(map(Message._make, rows)))
    return found
