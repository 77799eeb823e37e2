"""Writes what events bring, in batches, from one thread. No listener ever waits for the database's lock."""

import atexit
import logging
import sqlite3
import threading
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from queue import Empty, SimpleQueue

from bot.settings import Settings
from storage.database import Database, opened, transaction

log = logging.getLogger(__name__)

# About 50 ms of writing, so a backlog still lets other writers in.
MAX_BATCH = 1000
RETRY_SECONDS = 5

Write = Callable[[Database], object]


@dataclass(frozen=True)
class Change:
    write: Write
    # Runs before the lock is taken, so it may call Slack.
    prepare: Write = lambda db: None
    # Runs once the write is committed.
    then: Callable[[], object] = lambda: None


class Writer:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._queue: SimpleQueue[Change | None] = SimpleQueue()
        self._closing = threading.Event()
        self._thread = threading.Thread(target=self._run, name="event-writer", daemon=True)
        self._thread.start()
        atexit.register(self.close)

    def submit(self, change: Change) -> None:
        self._queue.put(change)

    def close(self) -> None:
        """Returns once everything submitted so far is written."""
        atexit.unregister(self.close)
        self._closing.set()
        self._queue.put(None)
        self._thread.join()

    def _run(self) -> None:
        with opened(self._settings.db) as db:
            for batch in self._batches():
                self._write(db, batch)

    def _batches(self) -> Iterator[list[Change]]:
        while not (self._closing.is_set() and self._queue.empty()):
            batch = [self._queue.get()]
            with suppress(Empty):
                while len(batch) < MAX_BATCH:
                    batch.append(self._queue.get_nowait())
            if changes := [change for change in batch if change]:
                yield changes

    def _write(self, db: Database, batch: list[Change]) -> None:
        while True:
            try:
                return _commit(db, batch)
            except sqlite3.OperationalError as error:
                # Locked for minutes, or out of disk. At shutdown, the next start's sync makes up for the loss.
                log.error("Could not store %d events: %s", len(batch), error)
                if self._closing.wait(RETRY_SECONDS):
                    return None
            except Exception:
                if len(batch) == 1:
                    return log.exception("Could not store an event")
                # One bad event must not take the others with it.
                for change in batch:
                    self._write(db, [change])
                return None


def _commit(db: Database, batch: list[Change]) -> None:
    for change in batch:
        change.prepare(db)
    with transaction(db):
        for change in batch:
            change.write(db)
    for change in batch:
        change.then()
