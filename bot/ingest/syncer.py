"""Decides when to sync: at start, on a timer, after a reconnect, and when an event says that channels changed."""

import logging
import sqlite3
import threading
import time
from collections.abc import Callable

from analysis.errors import InputError
from bot.ingest.sync import Sync
from bot.logs import cause
from bot.settings import Settings
from bot.slack.client import SLACK_ERRORS, patient_client
from storage.database import opened

log = logging.getLogger(__name__)

IDLE_SECONDS = 0.1
MAX_RETRY_SECONDS = 60
FIRST_RECONNECT_PAUSE = 0.5
# A refresh also gives channels that failed another try.
REFRESH_SECONDS = 300
# Work that others prompt waits this many times as long as it last took, so that it gets a quarter of the time at most.
REST = 3


class Syncer:
    """`run` belongs to one thread; `request` and `reconnected` can be called from any."""

    def __init__(self, settings: Settings, stop: threading.Event, on_caught_up: Callable[[], object] = lambda: None):
        self._settings, self._stop, self._on_caught_up = settings, stop, on_caught_up
        self._requested, self._reconnected = threading.Event(), threading.Event()
        self._failures = 0
        self._refreshed = self._rested = 0.0

    def request(self) -> None:
        """Refresh the list of channels soon, and read those that are new."""
        self._requested.set()

    def reconnected(self) -> None:
        """Events may have been missed, so the next pass comes early."""
        self._reconnected.set()

    def run(self) -> None:
        while not self._stop.is_set():
            try:
                with opened(self._settings.db) as db:
                    self._keep_up(Sync(db, self._settings, patient_client(self._settings, self._stop), self._stop))
            except (InputError, sqlite3.OperationalError, *SLACK_ERRORS) as error:
                if not self._stop.is_set():
                    log.error("Sync failed, and will be tried again: %s", cause(error))
            except Exception:
                log.exception("Sync failed, and will be tried again")
            self._stop.wait(min(2**self._failures, MAX_RETRY_SECONDS, self._settings.sync_seconds))
            self._failures += 1

    def _keep_up(self, work: Sync) -> None:
        interval, reconnect_pause = self._settings.sync_seconds, FIRST_RECONNECT_PAUSE
        while not self._stop.is_set():
            self._reconnected.clear()
            self._requested.clear()
            began = time.monotonic()
            work.begin_pass()
            self._refreshed = self._rested = time.monotonic()
            self._work_until(work, lambda: work.is_caught_up)
            self._failures = 0
            ended = time.monotonic()
            early, timer = ended + max(reconnect_pause, REST * (ended - began)), ended + interval
            self._work_until(work, self._next_pass_is_due(early, timer))
            # Each pass that a reconnect brings forward doubles the pause before the next such one.
            reconnect_pause = reconnect_pause * 2 if time.monotonic() < timer else FIRST_RECONNECT_PAUSE

    def _next_pass_is_due(self, early: float, timer: float) -> Callable[[], bool]:
        return lambda: time.monotonic() >= (min(early, timer) if self._reconnected.is_set() else timer)

    def _work_until(self, work: Sync, is_done: Callable[[], bool]) -> None:
        is_busy = True
        while not (self._stop.is_set() or is_done()):
            is_busy = self._refresh_if_due(work) or is_busy
            if not is_busy:
                self._stop.wait(IDLE_SECONDS)
                continue
            was_caught_up = work.is_caught_up
            is_busy = work.step()
            if work.is_caught_up and not was_caught_up:
                self._on_caught_up()

    def _refresh_if_due(self, work: Sync) -> bool:
        now = time.monotonic()
        # On the slow tier a pass can take many hours, and channels must not go unwatched that long.
        is_overdue = (work.is_worth_retrying or not work.is_caught_up) and now - self._refreshed > REFRESH_SECONDS
        if now < self._rested or not (self._requested.is_set() or is_overdue):
            return False
        self._requested.clear()
        work.refresh()
        self._refreshed = time.monotonic()
        self._rested = self._refreshed + REST * (self._refreshed - now)
        return True
