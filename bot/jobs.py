"""Everything that `serve` does on a timer."""

import logging
import multiprocessing
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

from apscheduler.executors.pool import ProcessPoolExecutor, ThreadPoolExecutor
from apscheduler.schedulers.background import BackgroundScheduler

from bot.digests.due import Readiness, correct_outdated, post_due
from bot.digests.posting import Poster
from bot.logs import logged_failure
from bot.pipeline.worker import keep_up, start_worker
from bot.privacy import apply_limits, scrub
from bot.settings import Settings
from bot.slack.access import Access
from bot.slack.client import patient_client, posting_client
from bot.slack.home import blank_old_homes
from bot.workspace import open_workspace
from storage.database import opened
from storage.deliveries import mark_retracted
from storage.facts import recall, remember

PLACING_SECONDS = 2
POSTING_SECONDS = 3
HEARTBEAT_SECONDS = 10
CORRECTING_SECONDS = 30
# Deleted text must be gone from posts and from the file within a day. This leaves three more tries.
TIDYING_SECONDS = 6 * 3600
FIRST_TIDYING_SECONDS = 120


@dataclass(frozen=True)
class Jobs:
    settings: Settings
    stop: threading.Event
    is_connected: Callable[[], bool]
    readiness: Readiness

    def post(self) -> None:
        if not self.is_connected():
            self.readiness.listening_since = time.time()
        with logged_failure("Posting what is due"), self._poster() as poster:
            if not recall(poster.access.workspace.db, "revoked"):
                post_due(poster, time.time(), self.readiness)

    def correct(self) -> None:
        with logged_failure("Correcting posts"), self._poster() as poster:
            if not recall(poster.access.workspace.db, "revoked"):
                correct_outdated(poster, time.time())

    def tidy(self) -> None:
        with self._poster() as poster:
            db = poster.access.workspace.db
            with logged_failure("Applying retention and exclusions"):
                apply_limits(db, self.settings, time.time())
            mark_retracted(db)
            if not recall(db, "revoked"):
                blank_old_homes(db, poster.access.client, time.time())
            with logged_failure("Clearing deleted text from the database file"):
                scrub(db)

    def beat(self) -> None:
        if self.is_connected():
            with logged_failure("Recording a heartbeat"), opened(self.settings.db) as db:
                remember(db, "heartbeat", time.time())

    @contextmanager
    def _poster(self) -> Iterator[Poster]:
        with open_workspace(self.settings) as workspace:
            yield Poster(Access(workspace, patient_client(self.settings, self.stop)), posting_client(self.settings))


@contextmanager
def running_jobs(
    settings: Settings, stop: threading.Event, is_connected: Callable[[], bool], started: float
) -> Iterator[None]:
    """What is due is kept in the database and only looked up on these timers, so downtime loses nothing."""
    jobs = Jobs(settings, stop, is_connected, Readiness(started))
    # A forked child would inherit this process's threads' locks and its SQLite connections.
    fresh_process = {"mp_context": multiprocessing.get_context("spawn"), "initializer": start_worker}
    scheduler = BackgroundScheduler(
        executors={
            "default": ThreadPoolExecutor(2),
            "analysis": ProcessPoolExecutor(1, fresh_process),
            # One thread, or a post marked as outdated in the middle of its rewriting would lose the mark.
            "upkeep": ThreadPoolExecutor(1),
        },
        job_defaults={"misfire_grace_time": None},
        timezone=UTC,
    )

    def every(seconds: float, job: Callable[..., None], after: float = 0, **options: object) -> None:
        first = datetime.now(UTC) + timedelta(seconds=after)
        scheduler.add_job(job, "interval", seconds=seconds, next_run_time=first, **options)

    every(min(PLACING_SECONDS, settings.analysis_seconds), keep_up, args=[settings], executor="analysis")
    every(POSTING_SECONDS, jobs.post)
    every(CORRECTING_SECONDS, jobs.correct, after=CORRECTING_SECONDS, executor="upkeep")
    every(HEARTBEAT_SECONDS, jobs.beat)
    every(TIDYING_SECONDS, jobs.tidy, after=FIRST_TIDYING_SECONDS, executor="upkeep")
    scheduler.start()
    try:
        yield
    finally:
        scheduler.pause()
        # The analysis is safe to end at any point, so its death here is no error.
        logging.getLogger("apscheduler").setLevel(logging.CRITICAL)
        for worker in multiprocessing.active_children():
            worker.terminate()
        scheduler.shutdown()
