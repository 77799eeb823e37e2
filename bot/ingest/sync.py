"""Backfill and reconciliation, a call at a time. Progress is stored with each call, so any of them can be the last."""

import logging
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

from slack_sdk import WebClient

from analysis.model import DAY, Channel
from bot.ingest.channels import join_channel, joinable_channels, refresh_channels
from bot.ingest.history import Listing, fetch_page, fetch_thread, store_page, store_thread, vouched_from
from bot.ingest.identity import identify
from bot.ingest.people import Directory
from bot.privacy import retention_horizon
from bot.settings import Settings
from bot.slack.client import SLACK_ERRORS, error_code
from storage import reconciling
from storage import sync as progress
from storage.database import Database, transaction
from storage.facts import remember
from storage.reconciling import Thread
from storage.sync import Reading

log = logging.getLogger(__name__)

# Checked on every pass. A week is what a digest covers.
RECENT_SECONDS = 7 * DAY
# Calls in one pass that only look for what was missed. Slack allows 3,000 an hour each to history and to replies,
# so with 500 channels an hourly pass leaves nearly two thirds of one and over a third of the other to backfill.
OLD_PAGES = 600
RECENT_THREADS = 1200
OLD_THREADS = 600

# These are about one channel, and asking again soon would not help.
_CHANNEL_REFUSALS = frozenset(
    {"access_denied", "channel_not_found", "is_archived", "missing_scope", "not_in_channel", "restricted_action"}
)


class Sync:
    def __init__(self, db: Database, settings: Settings, client: WebClient, stop: threading.Event) -> None:
        self._db, self._settings, self._client, self._stop = db, settings, client, stop
        self._people = Directory(db, client)
        self._people_listed = float("-inf")
        self._channels: dict[str, Channel] = {}  # those that can be read; one that fails is out until a refresh
        self._joinable: list[Channel] = []
        self._began = 0.0
        self._old_pages = self._recent_threads = self._old_threads = 0
        self._is_due_threads_turn = True
        self._is_pass_open = False
        self.is_caught_up = False  # with the recent history of every channel that can be read
        self.is_worth_retrying = False

    def begin_pass(self) -> None:
        """Have every channel checked again. Unfinished work carries on where it stopped."""
        self.refresh(thorough=True)
        self._began, self._is_pass_open = time.time(), True
        self._old_pages, self._recent_threads, self._old_threads = OLD_PAGES, RECENT_THREADS, OLD_THREADS
        active = [id for id, channel in self._channels.items() if not channel.is_archived]
        progress.want_scan(self._db, active)
        for channel in active:
            reconciling.note_active_threads(self._db, channel, self._began - RECENT_SECONDS)
        reconciling.drop_threads_before(self._db, self._horizon)
        if time.monotonic() - self._people_listed >= self._settings.sync_seconds:
            self._people.refresh()
            self._people_listed = time.monotonic()
        if self._settings.join_public_channels:
            with self._sparing_others(None):
                self._joinable = joinable_channels(self._db, self._settings, self._client)

    def refresh(self, *, thorough: bool = False) -> None:
        """Find out which channels the bot is in. Only those that are new or changed get read."""
        identify(self._db, self._client)
        self._channels = refresh_channels(self._db, self._settings, self._client, thorough=thorough)
        self.is_caught_up = self.is_worth_retrying = False

    def step(self) -> bool:
        """Make the next call to each method, since each has its own rate limit. False when there is none to make."""
        busy = [self._join(), self._read_history(), self._read_thread()]
        if not self.is_caught_up and not self._has_recent_work():
            self.is_caught_up = True
            if self._is_pass_open:
                remember(self._db, "last_sync", time.time())
                self._is_pass_open = False
        if not any(busy):
            # What a backfill brought should not wait for the timer to get its topics.
            remember(self._db, "analysis_wanted", time.time())
        return any(busy)

    @property
    def _horizon(self) -> float:
        return retention_horizon(self._settings, time.time())

    def _has_recent_work(self) -> bool:
        if self._joinable or progress.next_recent(self._db, self._channels):
            return True
        thread = reconciling.next_due_thread(self._db, self._channels)
        return thread is not None and thread.latest >= self._began - RECENT_SECONDS

    def _join(self) -> bool:
        if not self._joinable:
            return False
        channel = self._joinable.pop()
        with self._sparing_others(channel.id):
            join_channel(self._db, self._settings, self._client, channel)
            self._channels[channel.id] = channel
        return True

    def _read_history(self) -> bool:
        db, channels = self._db, self._channels
        if reading := progress.next_recent(db, channels):
            self._read_page(reading, is_recent=True)
        elif reading := progress.next_backfill(db, channels):
            self._read_page(reading, is_recent=False)
        elif self._old_pages and (reading := progress.next_old_check(db, channels)):
            self._old_pages -= 1
            self._read_page(reading, is_recent=False)
        return reading is not None

    def _read_page(self, reading: Reading, *, is_recent: bool) -> None:
        channel, horizon = self._channels[reading.channel], self._horizon
        before = reading.recent_at if is_recent else reading.older_at
        with self._sparing_others(channel.id):
            page = fetch_page(self._db, self._client, channel.id, before)
            edge = None if page.is_last or float(page.oldest or 0) < horizon else page.oldest
            after = (_after_recent_page if is_recent else _after_older_page)(reading, page, edge)
            after = replace(after, shown_from=min(reading.shown_from, max(horizon, vouched_from(page))))
            if page.is_limited or page.is_last:
                after = replace(after, is_limited=page.is_limited)
            with transaction(self._db):
                if progress.has_channel(self._db, channel.id):
                    store_page(self._db, channel, page, before, horizon)
                    progress.save_progress(self._db, reading, after)
            self._people.meet(page.authors)

    def _read_thread(self) -> bool:
        thread = self._next_thread()
        if thread is None:
            return False
        channel = self._channels[thread.channel]
        with self._sparing_others(channel.id, thread):
            listing = fetch_thread(self._db, self._client, thread)
            with transaction(self._db):
                if progress.has_channel(self._db, channel.id):
                    store_thread(self._db, channel, thread, listing, self._horizon)
            self._people.meet(listing.authors)
        return True

    def _next_thread(self) -> Thread | None:
        """Threads known to have changed share the calls with checks on recent ones, so that neither starves."""
        db, channels, since = self._db, self._channels, self._began - RECENT_SECONDS
        due = reconciling.next_due_thread(db, channels)
        self._is_due_threads_turn = not self._is_due_threads_turn
        if due and (self._is_due_threads_turn or due.latest >= since):
            return due
        active = [id for id, channel in channels.items() if not channel.is_archived]
        if self._recent_threads and (thread := reconciling.next_recent_thread(db, active, since, self._began)):
            self._recent_threads -= 1
            return thread
        if not due and self._old_threads and (thread := reconciling.next_old_thread(db, active, self._began)):
            self._old_threads -= 1
            return thread
        return due

    @contextmanager
    def _sparing_others(self, channel: str | None, thread: Thread | None = None) -> Iterator[None]:
        """A failure costs only this channel its turn. One that any call would meet ends the pass."""
        try:
            yield
        except (*SLACK_ERRORS, KeyError, TypeError, ValueError) as error:
            if self._stop.is_set():
                raise
            code = error_code(error) if isinstance(error, SLACK_ERRORS) else "malformed_answer"
            if code not in _CHANNEL_REFUSALS:
                identify(self._db, self._client)
                self.is_worth_retrying = True
            log.warning("Could not sync %s: %s", channel or "the list of public channels", code)
            if channel:
                self._channels.pop(channel, None)
                progress.record_error(self._db, channel, code)
            if thread:
                reconciling.thread_failed(self._db, thread, time.time())


def _after_recent_page(reading: Reading, page: Listing, edge: str | None) -> Reading:
    """`edge` is where the next page would start, if there is one."""
    now = page.asked.time
    if reading.recent_at is None:
        reading = replace(reading, is_wanted=False, recent_began=now)
    # After downtime, the scan reaches back to where the last one began.
    if edge and float(edge) >= min(reading.recent_began - RECENT_SECONDS, reading.synced or now):
        return replace(reading, recent_at=edge, recent_turn=now, error=None)
    reading = replace(reading, recent_at=None, recent_turn=now, synced=reading.recent_began, error=None)
    if edge is None:
        return replace(reading, older_at=None, older_next=None, is_backfilled=True)
    if reading.older_at:
        return replace(reading, older_next=edge)
    return replace(reading, older_at=edge, older_began=now)


def _after_older_page(reading: Reading, page: Listing, edge: str | None) -> Reading:
    if edge:
        return replace(reading, older_at=edge)
    return replace(
        reading, older_at=reading.older_next, older_next=None, older_began=page.asked.time, is_backfilled=True
    )
