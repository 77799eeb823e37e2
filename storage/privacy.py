"""Forgetting people, channels and old history, in a way that outlasts the next sync or import."""

from collections.abc import Iterable

from storage.database import Database, as_list, transaction
from storage.facts import remember

# Later than any ts. The trigger on `people` names the same number.
FOREVER = 1e10
# Rows deleted in one transaction, so that a large purge lets live events in between.
_BATCH = 5_000


def forget_person(db: Database, person: str, *, by_admin: bool) -> int:
    """Returns how many messages were erased."""
    with transaction(db):
        db.execute(
            """INSERT INTO forgotten_people VALUES (?, ?, ?)
            ON CONFLICT DO UPDATE SET until = excluded.until, by_admin = max(by_admin, excluded.by_admin)""",
            (person, FOREVER, by_admin),
        )
        db.execute("DELETE FROM people WHERE id = ?", (person,))
        return db.execute("DELETE FROM messages WHERE author = ?", (person,)).rowcount


def readmit_person(db: Database, person: str, now: float, *, by_admin: bool) -> bool:
    """Store what they say from `now` on. Only an admin can undo what an admin did."""
    return bool(
        db.execute(
            "UPDATE forgotten_people SET until = ?, by_admin = 0 WHERE id = ? AND until = ? AND by_admin <= ?",
            (now, person, FOREVER, by_admin),
        ).rowcount
    )


def is_forgotten(db: Database, person: str) -> bool:
    return bool(db.execute("SELECT 1 FROM forgotten_people WHERE id = ? AND until = ?", (person, FOREVER)).fetchone())


def forgotten_channels(db: Database) -> set[str]:
    return {id for (id,) in db.execute("SELECT id FROM forgotten_channels")}


def forget_channel(db: Database, channel: str, *, by_setting: bool = False) -> int:
    """Returns how many messages were erased."""
    with transaction(db):
        db.execute(
            """INSERT INTO forgotten_channels VALUES (?1, coalesce((SELECT name FROM channels WHERE id = ?1), ?1), ?2)
            ON CONFLICT DO UPDATE SET by_setting = min(by_setting, excluded.by_setting)""",
            (channel, by_setting),
        )
        erased = db.execute("DELETE FROM messages WHERE channel = ?", (channel,)).rowcount
        db.execute("DELETE FROM channels WHERE id = ?", (channel,))
    return erased


def readmit_channel(db: Database, name_or_id: str) -> bool:
    return bool(db.execute("DELETE FROM forgotten_channels WHERE ? IN (id, name)", (name_or_id,)).rowcount)


def readmit_unless_excluded(db: Database, excluded: Iterable[str]) -> None:
    """Let channels back in that the setting once named and names no longer."""
    db.execute(
        """DELETE FROM forgotten_channels WHERE by_setting
        AND NOT EXISTS (SELECT 1 FROM json_each(?) AS named
            WHERE lower(named.value) IN (lower(forgotten_channels.id), lower(name)))""",
        (as_list(excluded),),
    )


def retain_since(db: Database, horizon: float) -> None:
    remember(db, "retained_since", horizon)
    old = "SELECT messages.id FROM channels CROSS JOIN messages ON channel = channels.id WHERE time < ? LIMIT ?"
    while db.execute(f"DELETE FROM messages WHERE id IN ({old})", (horizon, _BATCH)).rowcount:
        pass


def empty_log(db: Database) -> bool:
    """Deleted rows are zeroed in the file itself, but their old pages stay in the write-ahead log until now."""
    (is_blocked, *_) = db.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()
    return not is_blocked


def has_posted(db: Database, author: str) -> bool:
    return bool(author and db.execute("SELECT 1 FROM messages WHERE author = ? LIMIT 1", (author,)).fetchone())
