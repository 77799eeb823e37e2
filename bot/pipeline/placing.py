"""Works out what new links or clusters mean for a channel's stored discussions, with people's moves kept in force."""

from collections.abc import Collection, Mapping

from analysis.linker.links import Link, trace_roots
from analysis.model import Post
from storage.database import Database, transaction
from storage.discussions import (
    Placement,
    Placements,
    discussion_placements,
    moved_placements,
    placements_at,
    placements_between,
    replace_placements,
    thread_placements,
)
from storage.moves import channel_moves


def plan_placements(
    db: Database, channel: str, linked: Mapping[Post, Link], unlinked: Collection[str] = ()
) -> tuple[Placements, Placements]:
    """Placements as stored and as they should be, for `linked` and for every message that hangs on them.

    `unlinked` names the messages that belong to no discussion.
    """
    moves = channel_moves(db, channel)
    links = {post.ts: link.to for post, link in linked.items()}
    old = _stored_around(db, channel, linked, unlinked) | _stored_for_moves(db, channel, moves)
    origins = _trace_origins(db, channel, links, old)

    new = {ts: placement for ts, placement in old.items() if ts not in unlinked}
    for ts in origins.keys() - links.keys() - set(unlinked):
        new[ts] = new[ts]._replace(root=origins[ts], origin=origins[ts])
    for post, (to, is_close_call) in linked.items():
        new[post.ts] = _placement(post, origins[post.ts], to, is_close_call)
    return old, _with_moves(new, moves)


def save_clusters(db: Database, channel: str, roots: Mapping[Post, str | None]) -> None:
    """Store another method's result: the root of each post's discussion, or None if it is in none."""
    with transaction(db):
        moves = channel_moves(db, channel)
        old = placements_at(db, channel, (post.time for post in roots)) | _stored_for_moves(db, channel, moves)
        given = {post.ts for post in roots}
        new = {ts: placement for ts, placement in old.items() if ts not in given}
        new |= {post.ts: _placement(post, root, root) for post, root in roots.items() if root}
        replace_placements(db, channel, old, _with_moves(new, moves))


def _placement(post: Post, origin: str, link: str, is_close_call: bool = False) -> Placement:
    return Placement(origin, origin, link, post.thread or post.ts, post.author if post.is_talk else None, is_close_call)


def _stored_for_moves(db: Database, channel: str, moves: Mapping[str, float]) -> Placements:
    """The placements of what has been moved, of what is to be moved, and of the targets."""
    targets = placements_at(db, channel, moves.values())
    return moved_placements(db, channel) | thread_placements(db, channel, moves) | targets


def _stored_around(db: Database, channel: str, linked: Mapping[Post, Link], unlinked: Collection[str]) -> Placements:
    """The stored placements of these messages, and of those that they link to."""
    spoken = [post.time for post in linked if post.is_talk]
    stored = placements_between(db, channel, min(spoken), max(spoken)) if spoken else {}
    others = {link.to for link in linked.values()} - {post.ts for post in linked}
    others |= {post.ts for post in linked if not post.is_talk}.union(unlinked)
    return stored | placements_at(db, channel, map(float, others - stored.keys()))


def _trace_origins(db: Database, channel: str, links: dict[str, str], stored: Placements) -> dict[str, str]:
    """Where `links` lead, and the stored links that hang on them, whose placements are added to `stored`."""
    known = {ts: placement.origin for ts, placement in stored.items()}
    # Until a message is placed, whatever links to it takes it for a root.
    shaken = {known.get(ts, ts) for ts, origin in trace_roots(links, known).items() if origin != known.get(ts, ts)}
    stored |= discussion_placements(db, channel, shaken)
    hanging = {ts: placement.link for ts, placement in stored.items() if placement.origin in shaken}
    return trace_roots(hanging | links, known)


def _with_moves(placements: Placements, moves: Mapping[str, float]) -> Placements:
    """A move takes one thread along, and leaves behind the messages that only follow it."""
    by_time = {float(ts): placement for ts, placement in placements.items()} if moves else {}

    def destination(placement: Placement) -> str:
        passed = set()
        while placement.head not in passed and moves.get(placement.head) in by_time:
            passed.add(placement.head)
            placement = by_time[moves[placement.head]]
        return placement.origin

    return placements | {
        ts: placement._replace(root=destination(placement))
        for ts, placement in placements.items()
        if placement.head in moves or placement.root != placement.origin
    }
