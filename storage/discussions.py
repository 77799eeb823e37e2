"""Writes which discussion each message is in."""

from collections.abc import Mapping

from analysis.model import Post
from storage.database import Database, transaction
from storage.stale import mark_stale


def changed_channels(db: Database) -> dict[str, int]:
    return dict(db.execute("SELECT channel, max(id) FROM changes GROUP BY channel"))


def save_placements(db: Database, channel: str, roots: Mapping[Post, str], seen: int) -> None:
    with transaction(db):
        touched = set()
        for post, root in roots.items():
            db.execute("INSERT OR IGNORE INTO discussions (channel, root) VALUES (?, ?)", (channel, root))
            (id,) = db.execute("SELECT id FROM discussions WHERE channel = ? AND root = ?", (channel, root)).fetchone()
            touched.add(id)
            db.execute(
                "INSERT OR REPLACE INTO placements SELECT id, ?, time, ?, 0 FROM messages WHERE channel = ? AND time = ?",
                (id, post.author if post.is_talk else None, channel, post.time),
            )
        mark_stale(db, touched)
        db.execute("DELETE FROM changes WHERE channel = ? AND id <= ?", (channel, seen))
