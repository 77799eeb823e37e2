"""The log of messages that the linker has yet to see, and the messages around them."""

from collections.abc import Collection, Iterator
from contextlib import closing

from analysis.model import Message
from storage.database import Database, as_list
from storage.messages import COLUMNS


def count_changes(db: Database) -> int:
    return int(db.execute("SELECT count(*) FROM changes").fetchone()[0])


def changed_channels(db: Database) -> list[str]:
    return [channel for (channel,) in db.execute("SELECT DISTINCT channel FROM changes ORDER BY channel")]


def latest_change(db: Database) -> int:
    """Whatever is logged after this call gets a higher number, until changes are cleared."""
    return int(db.execute("SELECT coalesce(max(id), 0) FROM changes").fetchone()[0])


def changed_times(db: Database, channel: str, after: float, limit: int) -> list[float]:
    """When the changed messages were posted, oldest first. Some may no longer exist."""
    query = "SELECT DISTINCT time FROM changes WHERE channel = ? AND time > ? ORDER BY time LIMIT ?"
    return [time for (time,) in db.execute(query, (channel, after, limit))]


def clear_changes(db: Database, channel: str, first: float, last: float, latest: int) -> int:
    query = "DELETE FROM changes WHERE channel = ? AND time BETWEEN ? AND ? AND id <= ?"
    return db.execute(query, (channel, first, last, latest)).rowcount


def relink_everything(db: Database) -> None:
    """Log every message as changed: for when the method, the model or the list of human bots changes."""
    db.execute("INSERT INTO changes (channel, time) SELECT channel, time FROM messages")


def thread_replies(db: Database, channel: str, head: str, limit: int) -> list[Message]:
    """Some of a thread's replies; those stored last, if there are more than `limit`."""
    rows = db.execute(
        f"""SELECT {COLUMNS} FROM messages INDEXED BY messages_by_thread WHERE channel = ? AND thread = ?
        ORDER BY id DESC LIMIT ?""",
        (channel, head, limit),
    )
    return list(map(Message._make, rows))


def message_at(db: Database, channel: str, time: float) -> Message | None:
    row = db.execute(f"SELECT {COLUMNS} FROM messages WHERE channel = ? AND time = ?", (channel, time)).fetchone()
    return Message._make(row) if row else None


def messages_from(
    db: Database, channel: str, time: float, human_bots: Collection[str], *, backwards: bool = False
) -> Iterator[Message]:
    """What people and `human_bots` posted from `time` on or, backwards, before it. Read lazily, nearest first."""
    bots = "(SELECT value FROM json_each(:bots))"
    or_bots = f"OR bot IN {bots} OR author IN {bots}" if human_bots else ""
    rows = db.execute(
        f"""SELECT {COLUMNS} FROM messages
        WHERE channel = :channel AND time {"<" if backwards else ">="} :time AND (kind = 'person' {or_bots})
        ORDER BY time {"DESC" if backwards else ""}""",
        {"channel": channel, "time": time, "bots": as_list(human_bots)},
    )
    with closing(rows):
        yield from map(Message._make, rows)
