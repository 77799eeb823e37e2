"""Works out what new links mean for a channel's stored discussions, with people's moves kept in force."""

from collections.abc import Collection, Iterable, Mapping, Sequence

from analysis.linker.links import Link, trace_roots
from analysis.model import Post, is_talk
from bot.workspace import Workspace
from storage.changes import clear_changes, message_at, thread_replies
from storage.database import Database, transaction
from storage.discussions import (
    Placement,
    Placements,
    discussion_ids,
    discussion_placements,
    moved_placements,
    placements_at,
    replace_placements,
    thread_placements,
    unplace,
)
from storage.moves import channel_moves
from storage.stale import mark_stale


def silent_messages(
    workspace: Workspace, channel: str, changes: list[float], talk: list[Post]
) -> tuple[list[Post], set[str]]:
    """The changed messages that are not talk, and such heads of changed replies: those in a thread, and the rest."""
    db, spoken, changed = workspace.db, {post.time for post in talk}, set(changes)
    silent = [message for time in changed - spoken if (message := message_at(db, channel, time))]
    heads = {post.thread for post in talk if post.time in changed} | {message.thread for message in silent}
    times = {float(head) for head in heads if head} - spoken - changed
    silent += [message for time in times if (message := message_at(db, channel, time))]
    silent = [message for message in silent if not is_talk(message, workspace.settings.human_bots)]
    unlinked = {message.ts for message in silent if not (message.thread or thread_replies(db, channel, message.ts, 1))}
    return workspace.posts(message for message in silent if message.ts not in unlinked), unlinked


def thread_links(threaded: Iterable[Post]) -> dict[Post, Link]:
    """What is not talk follows only its own thread, so it never joins two discussions."""
    return {post: Link(post.thread or post.ts) for post in threaded}


def save_links(
    db: Database,
    channel: str,
    talk_links: Mapping[Post, Link],
    threaded: Iterable[Post],
    unlinked: Collection[str],
    changes: Sequence[float],
    latest: int,
) -> int:
    """Store links, and clear and count the `changes` that they answer, as far as the log entry `latest`."""
    changed = set(changes)
    with transaction(db):
        unplace(db, channel, unlinked)
        old, new = plan_placements(db, channel, {**talk_links, **thread_links(threaded)})
        replace_placements(db, channel, old, new)
        edited = {new[ts].root for ts in old.keys() & new.keys() if float(ts) in changed}
        mark_stale(db, discussion_ids(db, channel, edited).values())
        return clear_changes(db, channel, changes[0], changes[-1], latest) if changes else 0


def plan_placements(db: Database, channel: str, linked: Mapping[Post, Link]) -> tuple[Placements, Placements]:
    """Placements as stored and as they should be, for `linked` and for every message that hangs on them."""
    moves = channel_moves(db, channel)
    links = {post.ts: link.to for post, link in linked.items()}
    old = placements_at(db, channel, map(float, {*links, *links.values()})) | _stored_for_moves(db, channel, moves)
    origins = _trace_origins(db, channel, links, old)
    new = old | {ts: old[ts]._replace(root=origins[ts], origin=origins[ts]) for ts in origins.keys() - links.keys()}
    for post, (to, is_close_call) in linked.items():
        origin, speaker = origins[post.ts], post.author if post.is_talk else None
        new[post.ts] = Placement(origin, origin, to, post.thread or post.ts, speaker, is_close_call)
    return old, _with_moves(new, moves)


def _stored_for_moves(db: Database, channel: str, moves: Mapping[str, float]) -> Placements:
    """The placements of what has been moved, of what is to be moved, and of the targets."""
    targets = placements_at(db, channel, moves.values())
    return moved_placements(db, channel) | thread_placements(db, channel, moves) | targets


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
