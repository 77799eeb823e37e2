"""Reads stored discussions for answers."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from sys import intern

from analysis.model import Activity, Message, Period
from storage.database import Database, as_list
from storage.messages import COLUMNS

_ACTIVITY = """
    SELECT active.discussion, channel, topics.id, is_chatter, CAST(root AS REAL), first, last, size, people
    FROM (
        SELECT discussion, min(time) AS first, max(time) AS last, count(*) AS size,
            group_concat(speaker, char(31)) AS people
        FROM placements INDEXED BY {index} WHERE speaker IS NOT NULL AND {condition} GROUP BY discussion
    ) AS active
    CROSS JOIN discussions ON discussions.id = active.discussion
    LEFT JOIN memberships USING (discussion)
    LEFT JOIN topics ON topics.id = topic AND is_coherent
    WHERE channel IN (SELECT value FROM json_each(?))"""


def active_discussions(db: Database, channels: Iterable[str], period: Period) -> list[Activity]:
    """The discussions of `channels` in which people talked during `period`. An incoherent topic reads as none."""
    query = _ACTIVITY.format(index="placements_by_time", condition="time >= ? AND time < ?")
    return list(_activities(db, query, (period.start, period.end, as_list(channels))))


def whole_discussions(db: Database, channels: Iterable[str], discussions: Iterable[int]) -> dict[int, Activity]:
    """Those of `discussions` that lie in `channels`, each from its first message to its last."""
    query = _ACTIVITY.format(
        index="placements_by_discussion", condition="discussion IN (SELECT value FROM json_each(?))"
    )
    return {row.discussion: row for row in _activities(db, query, (as_list(discussions), as_list(channels)))}


def _activities(db: Database, query: str, parameters: tuple[str | float, ...]) -> Iterator[Activity]:
    for discussion, channel, topic, is_chatter, began, first, last, size, speakers in db.execute(query, parameters):
        people = tuple(sorted(map(intern, filter(None, set(speakers.split("\x1f"))))))
        awaits = is_chatter is None
        yield Activity(discussion, intern(channel), topic, bool(is_chatter), began, first, last, size, people, awaits)


def discussion_messages(db: Database, discussions: Iterable[int]) -> dict[int, list[Message]]:
    """The messages of each discussion, oldest first, bots' posts included."""
    rows = db.execute(
        f"""SELECT discussion, {COLUMNS} FROM placements JOIN messages ON messages.id = message
        WHERE discussion IN (SELECT value FROM json_each(?)) AND kind != 'deleted'
        ORDER BY discussion, placements.time""",
        (as_list(discussions),),
    )
    found = defaultdict(list)
    for row in rows:
        found[row[0]].append(Message._make(row[1:]))
    return dict(found)


def topic_sizes(db: Database, channels: Iterable[str], period: Period) -> dict[int | None, int]:
    """How many discussions of `channels` each topic had during `period`."""
    rows = db.execute(
        """SELECT topic, count(*) FROM discussions LEFT JOIN memberships ON discussion = id
        WHERE id IN (SELECT discussion FROM placements WHERE time >= ? AND time < ? AND speaker IS NOT NULL)
            AND +channel IN (SELECT value FROM json_each(?))
        GROUP BY topic""",
        (period.start, period.end, as_list(channels)),
    )
    return dict(rows)


def message_keys(db: Database, discussions: Iterable[int], period: Period) -> list[tuple[str, str]]:
    """The channel and ts of what people said in `discussions` during `period`."""
    return db.execute(
        """SELECT channel, ts FROM placements INDEXED BY placements_by_discussion JOIN messages ON id = message
        WHERE discussion IN (SELECT value FROM json_each(?)) AND speaker IS NOT NULL
            AND placements.time >= ? AND placements.time < ?
        ORDER BY channel, placements.time""",
        (as_list(discussions), period.start, period.end),
    ).fetchall()


def discussions_mentioning(db: Database, channels: Iterable[str], period: Period, mention: str) -> set[int]:
    """Discussions with a message from `period` whose stored text holds `mention`."""
    rows = db.execute(
        """SELECT discussion FROM messages CROSS JOIN placements ON message = id
        WHERE channel IN (SELECT value FROM json_each(?)) AND messages.time >= ? AND messages.time < ?
            AND instr(text, ?)""",
        (as_list(channels), period.start, period.end, mention),
    )
    return {discussion for (discussion,) in rows}


def latest_in_topics(db: Database, channels: Iterable[str], topics: Iterable[int], limit: int) -> list[int]:
    """The newest discussions of `channels` that are in any of `topics`."""
    rows = db.execute(
        """SELECT id FROM memberships CROSS JOIN discussions ON id = discussion
        WHERE topic IN (SELECT value FROM json_each(?)) AND channel IN (SELECT value FROM json_each(?))
        ORDER BY root DESC LIMIT ?""",
        (as_list(topics), as_list(channels), limit),
    )
    return [id for (id,) in rows]
