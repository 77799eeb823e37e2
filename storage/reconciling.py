"""What the store holds, in the terms needed to compare it with Slack, and which threads to read next."""

from collections.abc import Collection, Iterable
from typing import NamedTuple

from analysis.model import Message
from storage.database import Database, as_list
from storage.messages import save_messages

_AMONG = "+channel IN (SELECT value FROM json_each(?))"


class Moment(NamedTuple):
    """Just before a call to Slack. What is stored later may be missing from the answer, and still exist."""

    time: float
    newest_row: int


class Summary(NamedTuple):
    replies: int
    latest: float


class Thread(NamedTuple):
    channel: str
    ts: str
    replies: int | None
    latest: float


def moment(db: Database, time: float) -> Moment:
    return Moment(time, db.execute("SELECT coalesce(max(id), 0) FROM messages").fetchone()[0])


def revise_messages(db: Database, messages: Collection[Message]) -> None:
    """Like `save_messages`, but a newer version with the same words gives the analysis nothing to redo."""
    db.executemany(
        """UPDATE messages SET edited = ?1
        WHERE channel = ?2 AND time = ?3 AND edited < ?1 AND (text, author, kind) = (?4, ?5, ?6)""",
        ((m.edited, m.channel, float(m.ts), m.text, m.author, m.kind) for m in messages if m.edited),
    )
    save_messages(db, messages)


def top_level_between(db: Database, channel: str, start: float, end: float, before: Moment) -> set[str]:
    rows = db.execute(
        """SELECT ts FROM messages WHERE channel = ? AND time >= ? AND time < ?
        AND thread IS NULL AND kind != 'deleted' AND +id <= ?""",
        (channel, start, end, before.newest_row),
    )
    return {ts for (ts,) in rows}


def replies_to(db: Database, channel: str, thread: str, end: float, before: Moment) -> set[str]:
    rows = db.execute(
        """SELECT ts FROM messages INDEXED BY messages_by_thread
        WHERE channel = ? AND thread = ? AND time < ? AND kind != 'deleted' AND +id <= ?""",
        (channel, thread, end, before.newest_row),
    )
    return {ts for (ts,) in rows}


def stored_threads(db: Database, channel: str, start: float, end: float) -> dict[str, Summary]:
    """By the ts of the parent, which lies between the two times, and need not be stored itself."""
    rows = db.execute(
        """SELECT thread, count(*), max(time) FROM messages INDEXED BY messages_by_thread
        WHERE channel = ? AND thread >= ? AND thread < ? AND kind != 'deleted' GROUP BY thread""",
        (channel, _sortable(start), _sortable(end)),
    )
    return {ts: Summary(*summary) for ts, *summary in rows}


def note_thread(db: Database, channel: str, ts: str, told: Summary, stored: Summary) -> None:
    """A thread is due if the store has too many replies, or disagrees with a summary that it has not seen before."""
    db.execute(
        """INSERT INTO thread_readings (channel, ts, replies, latest, is_due) VALUES (?1, ?2, ?3, ?4, ?5)
        ON CONFLICT DO UPDATE SET replies = ?3, latest = ?4, is_due = is_due OR ?5
        WHERE (replies, latest) IS NOT (?3, ?4) OR ?6""",
        (channel, ts, told.replies, told.latest or stored.latest, told != stored, stored.replies > told.replies),
    )


def note_active_threads(db: Database, channel: str, since: float) -> None:
    """Stored replies show that a thread is alive, however old its parent."""
    db.execute(
        """INSERT INTO thread_readings (channel, ts, latest)
        SELECT channel, thread, max(time) FROM messages
        WHERE channel = ? AND time >= ? AND +thread IS NOT NULL AND kind != 'deleted' GROUP BY +thread
        ON CONFLICT DO UPDATE SET replies = NULL, latest = excluded.latest WHERE excluded.latest > latest""",
        (channel, since),
    )


def thread_was_read(db: Database, thread: Thread, told: Summary, time: float) -> None:
    if told.replies:
        db.execute(
            """UPDATE thread_readings SET replies = ?, latest = ?, checked = ?, is_due = 0, failures = 0
            WHERE channel = ? AND ts = ?""",
            (*told, time, thread.channel, thread.ts),
        )
    else:
        db.execute("DELETE FROM thread_readings WHERE channel = ? AND ts = ?", (thread.channel, thread.ts))


def thread_failed(db: Database, thread: Thread, time: float) -> None:
    """It goes to the back of its queue, so that it cannot block the threads behind it."""
    db.execute(
        """UPDATE thread_readings SET failures = failures + 1, checked = iif(is_due, checked, ?)
        WHERE channel = ? AND ts = ?""",
        (time, thread.channel, thread.ts),
    )


def drop_threads_before(db: Database, horizon: float) -> None:
    db.execute("DELETE FROM thread_readings WHERE latest < ?", (horizon,))


def next_due_thread(db: Database, channels: Iterable[str]) -> Thread | None:
    return _first(db, f"threads_due WHERE is_due AND {_AMONG} ORDER BY failures, latest DESC", as_list(channels))


def next_recent_thread(db: Database, channels: Iterable[str], since: float, unread_since: float) -> Thread | None:
    query = f"threads_by_latest WHERE NOT is_due AND latest >= ? AND checked < ? AND {_AMONG} ORDER BY checked"
    return _first(db, query, since, unread_since, as_list(channels))


def next_old_thread(db: Database, channels: Iterable[str], unread_since: float) -> Thread | None:
    query = f"threads_by_checked WHERE NOT is_due AND checked < ? AND {_AMONG} ORDER BY checked, latest DESC"
    return _first(db, query, unread_since, as_list(channels))


def _sortable(time: float) -> str:
    """Every ts since 2001 has ten digits before its point, so as text they sort by time."""
    return f"{min(time, 9_999_999_999):017.6f}"


def _first(db: Database, query: str, *parameters: str | float) -> Thread | None:
    row = db.execute(
        f"SELECT channel, ts, replies, latest FROM thread_readings INDEXED BY {query} LIMIT 1", parameters
    ).fetchone()
    return Thread(*row) if row else None
