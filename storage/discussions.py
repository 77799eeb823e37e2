"""Which discussion each message is in."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping
from itertools import islice
from typing import NamedTuple

from analysis.model import Period
from storage.database import Database, as_list, transaction
from storage.stale import mark_stale


class Placement(NamedTuple):
    """Where one message of a channel is. Messages and discussions are named by ts."""

    root: str
    origin: str  # the root that its links lead to; `root` differs only if a person moved it
    link: str  # the message that it follows, or itself
    head: str  # the parent of its thread, or itself
    speaker: str | None
    is_close_call: bool = False


Placements = dict[str, Placement]

_PLACEMENTS = """
    SELECT ts, root, coalesce(moved_from, root), coalesce(link, root), coalesce(thread, ts), speaker, is_close_call
    FROM {tables} WHERE messages.id = message AND discussions.id = discussion AND {condition}"""
_MAX_PARAMETERS = 500


def _placements(db: Database, tables: str, condition: str, *parameters: str | float) -> Placements:
    rows = db.execute(_PLACEMENTS.format(tables=tables, condition=condition), parameters)
    return {row[0]: Placement._make(row[1:]) for row in rows}


def placements_at(db: Database, channel: str, times: Iterable[float]) -> Placements:
    found: Placements = {}
    remaining = iter(times)
    # Bound one by one: through JSON, SQLite could round a time's last digit differently.
    while some := list(islice(remaining, _MAX_PARAMETERS)):
        condition = f"messages.channel = ? AND messages.time IN ({', '.join('?' * len(some))})"
        found |= _placements(db, "messages CROSS JOIN placements CROSS JOIN discussions", condition, channel, *some)
    return found


def thread_placements(db: Database, channel: str, heads: Collection[str]) -> Placements:
    tables = "messages INDEXED BY messages_by_thread CROSS JOIN placements CROSS JOIN discussions"
    condition = "messages.channel = ? AND thread IN (SELECT value FROM json_each(?))"
    return _placements(db, tables, condition, channel, as_list(heads)) | placements_at(db, channel, map(float, heads))


def discussion_placements(db: Database, channel: str, roots: Iterable[str]) -> Placements:
    condition = "discussions.channel = ? AND root IN (SELECT value FROM json_each(?))"
    return _placements(db, "discussions CROSS JOIN placements CROSS JOIN messages", condition, channel, as_list(roots))


def moved_placements(db: Database, channel: str) -> Placements:
    tables = "placements INDEXED BY placements_moved CROSS JOIN discussions CROSS JOIN messages"
    return _placements(db, tables, "moved_from IS NOT NULL AND discussions.channel = ?", channel)


def discussion_ids(db: Database, channel: str, roots: Iterable[str]) -> dict[str, int]:
    query = "SELECT root, id FROM discussions WHERE channel = ? AND root IN (SELECT value FROM json_each(?))"
    return dict(db.execute(query, (channel, as_list(roots))))


def message_roots(db: Database, period: Period) -> Iterator[tuple[str, str, str | None]]:
    """Channel, ts and its discussion's root, if it has one, for every stored message; by channel, then by time."""
    yield from db.execute(
        """SELECT channels.id, ts, root FROM channels CROSS JOIN messages ON messages.channel = channels.id
        LEFT JOIN placements ON message = messages.id LEFT JOIN discussions ON discussions.id = discussion
        WHERE messages.time >= ? AND messages.time < ? ORDER BY channels.id, messages.time""",
        (period.start, period.end),
    )


def unplace(db: Database, channel: str, messages: Iterable[str]) -> None:
    """Take messages out of their discussions, which then wait for `review_shrunk`."""
    db.executemany(
        "DELETE FROM placements WHERE message = (SELECT id FROM messages WHERE channel = ? AND time = ?)",
        ((channel, float(ts)) for ts in messages),
    )


def replace_placements(db: Database, channel: str, old: Placements, new: Placements) -> None:
    """Write what differs between `new` and the stored `old`, and queue the discussions that gain or lose a message."""
    coming = {ts: placement for ts, placement in new.items() if old.get(ts) != placement}
    leaving = {ts: old[ts] for ts in coming if ts in old}
    with transaction(db):
        before = discussion_ids(db, channel, {placement.root for placement in leaving.values()})
        after = _make_discussions(db, channel, before, leaving, coming)
        _write_placements(db, channel, coming, after)
        was = {(ts, before[placement.root]) for ts, placement in leaving.items()}
        now = {(ts, after[placement.root]) for ts, placement in coming.items()}
        _review(db, {discussion for _, discussion in was ^ now})


def _make_discussions(
    db: Database, channel: str, before: Mapping[str, int], leaving: Placements, coming: Placements
) -> dict[str, int]:
    """A row for each root in `coming`. A discussion that only begins elsewhere now keeps its row, and so its topic."""
    roots = {placement.root for placement in coming.values()}
    homeless = roots - discussion_ids(db, channel, roots).keys()
    departures = Counter(placement.root for placement in leaving.values())
    flows = Counter((leaving[ts].root, coming[ts].root) for ts in sorted(leaving))
    for (old, new), _ in flows.most_common():
        if new in homeless and old not in roots and departures.pop(old, None) == _size(db, before[old]):
            db.execute("UPDATE discussions SET root = ? WHERE id = ?", (new, before[old]))
            homeless.remove(new)
    db.executemany(
        "INSERT INTO discussions (channel, root) SELECT id, ? FROM channels WHERE id = ?",
        ((root, channel) for root in sorted(homeless, key=float)),
    )
    # A channel that was purged meanwhile gets no rows, and has no messages to place either.
    return dict.fromkeys(roots, 0) | discussion_ids(db, channel, roots)


def _size(db: Database, discussion: int) -> int:
    return int(db.execute("SELECT count(*) FROM placements WHERE discussion = ?", (discussion,)).fetchone()[0])


def _write_placements(db: Database, channel: str, placements: Placements, ids: Mapping[str, int]) -> None:
    # Through `messages`, since one may have been deleted or purged after the linker read it.
    db.executemany(
        """INSERT INTO placements (message, time, discussion, speaker, is_close_call, link, moved_from)
        SELECT id, time, ?, iif(kind = 'deleted', NULL, ?), ?, ?, ? FROM messages WHERE channel = ? AND time = ?
        ON CONFLICT DO UPDATE SET discussion = excluded.discussion, speaker = excluded.speaker,
            is_close_call = excluded.is_close_call, link = excluded.link, moved_from = excluded.moved_from""",
        (
            (ids[root], speaker, int(is_close_call), link, None if origin == root else origin, channel, float(ts))
            for ts, (root, origin, link, _, speaker, is_close_call) in placements.items()
        ),
    )


def review_shrunk(db: Database) -> None:
    """Queue the discussions that lost a purged message, and drop those left empty."""
    if db.execute("SELECT 1 FROM shrunk LIMIT 1").fetchone():
        with transaction(db):
            _review(db, [id for (id,) in db.execute("DELETE FROM shrunk RETURNING discussion")])


def _review(db: Database, discussions: Collection[int]) -> None:
    db.execute(
        """DELETE FROM discussions WHERE id IN (SELECT value FROM json_each(?))
        AND NOT EXISTS (SELECT 1 FROM placements WHERE discussion = discussions.id)""",
        (as_list(discussions),),
    )
    mark_stale(db, discussions)
