"""Which topic each discussion is in, and the sketches that grouping works from."""

from collections.abc import Collection, Mapping
from zlib import crc32

from analysis.topics.model import Member, Membership, Sketch
from storage.database import Database, as_list, transaction
from storage.stale import Step, mark_fresh

# Public topics count up from 1. Each private channel counts in a range of its own, so that no id tells of talk
# elsewhere. The largest id is still exact as a JavaScript number.
PUBLIC_IDS = 1_000_000_000
IDS_PER_PRIVATE_CHANNEL = 1_000_000


def next_topic_id(db: Database, private_channel: str | None = None) -> int:
    """The first id never used for a public topic, or for a topic of `private_channel`. Later ones are unused too."""
    first, end = 1, PUBLIC_IDS
    if private_channel:
        first = PUBLIC_IDS + crc32(private_channel.encode()) * IDS_PER_PRIVATE_CHANNEL
        end = first + IDS_PER_PRIVATE_CHANNEL
    (last,) = db.execute("SELECT max(id) FROM topics WHERE id >= ? AND id < ?", (first, end)).fetchone()
    return last + 1 if last else first


def save_topics(db: Database, memberships: Mapping[int, Membership], verdicts: Mapping[int, bool]) -> None:
    """Place discussions, take them off the queue, and record which topics are coherent, all at once."""
    topics = {membership.topic for membership in memberships.values()} - {None}
    with transaction(db):
        db.executemany("INSERT OR IGNORE INTO topics (id) VALUES (?)", zip(topics))
        db.executemany("UPDATE topics SET is_coherent = ?2 WHERE id = ?1", verdicts.items())
        # A discussion may have been purged since it was read.
        db.executemany(
            "INSERT OR REPLACE INTO memberships SELECT id, ?, ?, ? FROM discussions WHERE id = ?",
            ((*membership, discussion) for discussion, membership in memberships.items()),
        )
        mark_fresh(db, Step.TOPICS, memberships)


def unsketched_discussions(db: Database) -> list[int]:
    rows = db.execute(
        "SELECT discussion FROM stale LEFT JOIN sketches USING (discussion) WHERE step = ? AND time IS NULL",
        (Step.TOPICS,),
    )
    return [discussion for (discussion,) in rows]


def save_sketches(db: Database, sketches: Mapping[int, Sketch]) -> None:
    with transaction(db):
        db.executemany(
            "INSERT OR REPLACE INTO sketches SELECT id, ?, ?, ?, ?, ?, ?, ? FROM discussions WHERE id = ?",
            ((*sketch, discussion) for discussion, sketch in sketches.items()),
        )


def waiting_discussions(db: Database) -> list[tuple[int, str, float]]:
    """The id, channel and time of each queued discussion that has a sketch, oldest first."""
    return db.execute(
        """SELECT discussion, channel, time
        FROM stale CROSS JOIN sketches USING (discussion) CROSS JOIN discussions ON discussions.id = discussion
        WHERE step = ? ORDER BY time, channel, root""",
        (Step.TOPICS,),
    ).fetchall()


def members_near(db: Database, channels: Collection[str], limit: int, time: float) -> list[Member]:
    """The discussions of `channels` nearest to `time`, nearest first. The order owes nothing to row ids."""
    # One channel is quickest to find by its own index, and many by walking the times outwards.
    tables = "discussions CROSS JOIN sketches" if len(channels) == 1 else "sketches CROSS JOIN discussions"
    side = f"""SELECT * FROM (
        SELECT discussion, abs(time - :time) AS distance, channel, root FROM {tables} ON discussions.id = discussion
        WHERE time {{}} :time AND channel IN (SELECT value FROM json_each(:channels))
        ORDER BY time {{}}, channel, root LIMIT :limit)"""
    rows = db.execute(
        f"""SELECT sketches.*, topic, is_chatter, moved
        FROM ({side.format(">=", "ASC")} UNION ALL {side.format("<", "DESC")}
            ORDER BY distance, channel, root LIMIT :limit)
        CROSS JOIN sketches USING (discussion) LEFT JOIN memberships USING (discussion)
        ORDER BY distance, channel, root""",
        {"time": time, "channels": as_list(channels), "limit": limit},
    )
    return [
        Member(row[0], Sketch._make(row[1:8]), None if row[9] is None else Membership(row[8], bool(row[9]), row[10]))
        for row in rows
    ]
