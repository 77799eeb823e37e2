"""Questions that nobody else replied to."""

from collections.abc import Sequence
from itertools import islice

from analysis.model import DAY, Activity, Period, Talk
from analysis.quotes import open_question
from analysis.quotes.replies import is_taken_up
from bot.workspace import Workspace
from storage.surroundings import neighbours, thread_replies

# How far to look for a conversation that the linker missed. Three days reach over a weekend.
SECONDS_BEFORE = DAY
SECONDS_AFTER = 3 * DAY
MESSAGES_EACH_SIDE = 20


def unanswered(workspace: Workspace, activities: Sequence[Activity], limit: int | None) -> list[Activity]:
    """Those of `activities` that are open questions today, whatever their period, newest first."""
    alone = sorted((row for row in activities if len(row.people) <= 1), key=lambda row: (-row.began, row.channel))
    return list(islice((row for row in alone if _is_open(workspace, row.discussion)), limit))


def _is_open(workspace: Workspace, discussion: int) -> bool:
    talk = workspace.talks([discussion]).get(discussion)
    if not talk or not open_question(talk):
        return False
    # Replies count from the moment that they are stored, before the linker has seen them.
    replies = workspace.posts(thread_replies(workspace.db, talk[0].channel, (post.ts for post in talk)))
    talk = sorted({*talk, *replies}, key=lambda post: post.time)
    return bool(open_question(talk)) and not _has_reply_in_channel(workspace, talk)


def _has_reply_in_channel(workspace: Workspace, talk: Talk) -> bool:
    first = next(post for post in talk if post.is_talk)
    period = Period(first.time - SECONDS_BEFORE, first.time + SECONDS_AFTER)
    nearby = neighbours(workspace.db, first.channel, first.time, period, MESSAGES_EACH_SIDE)
    posts = workspace.posts(message for message, _ in nearby)
    # Until the linker has spoken, anybody's later post may be the answer.
    may_answer = (
        post.is_talk and not post.thread and post.time > first.time and post.author != first.author
        for post, (_, is_placed) in zip(posts, nearby, strict=True)
        if not is_placed
    )
    own = {post.ts for post in talk}
    return any(may_answer) or is_taken_up(talk, [post for post in posts if post.ts not in own])
