"""Reads one page of a channel, or one thread, and makes the store agree with it."""

import logging
import time
from collections.abc import Iterator
from dataclasses import dataclass

from slack_sdk import WebClient
from slack_sdk.errors import SlackApiError

from analysis.model import DAY, Channel, Kind, Message
from bot.ingest.payloads import Payload, deleted_message, to_message
from bot.slack.client import error_code, next_cursor, pages
from storage.database import Database
from storage.messages import find_message, save_messages
from storage.privacy import FOREVER
from storage.reconciling import (
    Moment,
    Summary,
    Thread,
    moment,
    note_thread,
    replies_to,
    revise_messages,
    stored_threads,
    thread_was_read,
    top_level_between,
)

log = logging.getLogger(__name__)

# A free plan hides what is over 90 days old, and does not always say so.
NEVER_HIDDEN_SECONDS = 89 * DAY
# A deletion is final, so a message gets this long to appear in history after its event.
SETTLING_SECONDS = 2
_TICK = 1e-6
_NO_REPLIES = Summary(0, 0.0)


@dataclass(frozen=True)
class Listing:
    """What Slack answered."""

    records: list[Payload]
    asked: Moment
    is_limited: bool = False
    is_last: bool = True

    @property
    def oldest(self) -> str | None:
        return min((record["ts"] for record in self.records), key=float, default=None)

    @property
    def authors(self) -> set[str]:
        return {record["user"] for record in self.records if record.get("user") and not record.get("bot_id")}


def fetch_page(db: Database, client: WebClient, channel: str, before: str | None) -> Listing:
    """The newest messages older than `before`. Only the last page is empty."""
    asked = moment(db, time.time())
    listing = pages(client.conversations_history, channel=channel, latest=before)
    page = next(page for page in listing if page["messages"] or not next_cursor(page))
    is_limited = bool(page.get("is_limited"))
    # The next page is asked for by ts, so `has_more` is reason enough to go on.
    is_last = not next_cursor(page) and not (page.get("has_more") and page["messages"])
    return Listing(page["messages"], asked, is_limited, is_last)


def fetch_thread(db: Database, client: WebClient, thread: Thread) -> Listing:
    """All of it, since only then does a missing reply mean anything. Empty if the thread cannot be found."""
    asked = moment(db, time.time())
    try:
        answers = list(pages(client.conversations_replies, channel=thread.channel, ts=thread.ts))
    except SlackApiError as error:
        if error_code(error) != "thread_not_found":
            raise
        return Listing([], asked)
    records = {record["ts"]: record for page in answers for record in page["messages"]}
    is_limited = any(page.get("is_limited") for page in answers)
    return Listing(list(records.values()), asked, is_limited, is_last=not answers[-1].get("has_more"))


def store_page(db: Database, channel: Channel, page: Listing, before: str | None, horizon: float) -> None:
    """Also erases what the page shows to be gone, and notes the threads whose replies have changed."""
    _store(db, channel.id, page, horizon)
    start, end = vouched_from(page), float(before or FOREVER)
    told = {record["ts"]: _summary(record) for record in page.records}
    if not channel.is_archived:
        stored = top_level_between(db, channel.id, start, min(end, page.asked.time - SETTLING_SECONDS), page.asked)
        save_messages(db, [deleted_message(channel.id, ts) for ts in stored - told.keys()])
    threads = stored_threads(db, channel.id, start, end)
    for ts in threads.keys() | {ts for ts, summary in told.items() if summary.replies and summary.latest >= horizon}:
        note_thread(db, channel.id, ts, told.get(ts, _NO_REPLIES), threads.get(ts, _NO_REPLIES))


def store_thread(db: Database, channel: Channel, thread: Thread, listing: Listing, horizon: float) -> None:
    _store(db, channel.id, listing, horizon)
    replies = {record["ts"] for record in listing.records} - {thread.ts}
    # A thread that cannot be found may only be hidden, unless the channel's history said too that it has no replies.
    is_whole = listing.is_last and not listing.is_limited and bool(listing.records or thread.replies == 0)
    if is_whole and not channel.is_archived:
        stored = replies_to(db, channel.id, thread.ts, listing.asked.time - SETTLING_SECONDS, listing.asked)
        save_messages(db, [deleted_message(channel.id, ts, thread.ts) for ts in stored - replies])
    thread_was_read(db, thread, Summary(len(replies), max(map(float, replies), default=0.0)), listing.asked.time)


def vouched_from(page: Listing) -> float:
    """The time from which a message's absence from this page means that it was deleted."""
    oldest = float(page.oldest or FOREVER)
    return min(oldest, page.asked.time - NEVER_HIDDEN_SECONDS) if page.is_last and not page.is_limited else oldest


def _summary(record: Payload) -> Summary:
    replies = record.get("reply_count") or 0
    return Summary(replies, float(record.get("latest_reply") or record["ts"])) if replies else _NO_REPLIES


def _store(db: Database, channel: str, listing: Listing, horizon: float) -> None:
    messages = (message for message in _messages(channel, listing.records) if float(message.ts) >= horizon)
    revisions = (_revision(db, message, listing.asked.time) for message in messages)
    revise_messages(db, [revision for revision in revisions if revision])


def _messages(channel: str, records: list[Payload]) -> Iterator[Message]:
    for record in records:
        try:
            if message := to_message(channel, record):
                yield message
        except (TypeError, ValueError, AttributeError) as error:
            log.warning("Skipped message %s in %s: %s", record["ts"], channel, type(error).__name__)


def _revision(db: Database, message: Message, asked: float) -> Message | None:
    """The message under a version that beats every older copy and no newer one. None if it is stored already."""
    if message.edited:
        # History dates an edit to the second, and events to the microsecond: this text is that second's last word.
        message = message._replace(edited=max(message.edited, min(asked, int(message.edited) + 1 - _TICK)))
    stored = find_message(db, message.channel, message.ts)
    if stored is None:
        return message
    if stored.kind == Kind.DELETED:
        return None
    if (stored.text, stored.author, stored.kind) == (message.text, message.author, message.kind):
        return message if message.edited > stored.edited else None
    # Text can change with no date of editing, as when a bot updates its post. Slack's answer is the newer one,
    # unless an event has overtaken it.
    return message._replace(edited=max(message.edited, stored.edited + _TICK)) if stored.edited < asked else message
