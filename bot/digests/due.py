"""The jobs that post what is due and correct what is outdated. One post's failure never stops the rest."""

import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace

from analysis.model import Period
from analysis.schedule import Delivery, Purpose
from bot.digests.posting import Poster
from bot.digests.schedules import schedules
from bot.logs import logged_failure
from bot.render.text import day
from bot.workspace import Workspace
from storage.deliveries import covered_until, in_doubt, is_owed, outdated_posts
from storage.facts import remember, time_of
from storage.schedules import save_schedule, stored_schedules
from storage.status import awaiting_analysis
from storage.sync import self_joined, synced_at

# A request that outlived its connection may still take effect, so a doubtful post is not looked for at once.
DOUBT_SECONDS = 10
# A share is posted from another thread, which may still be at work.
SHARE_DOUBT_SECONDS = 300
# After this, a digest goes out with what there is, and says what is missing.
PATIENCE_SECONDS = 3600


def post_due(poster: Poster, now: float, is_ready: Callable[[Workspace, Delivery, float], bool]) -> None:
    workspace, began = poster.access.workspace, time.monotonic()
    for delivery, claimed in in_doubt(workspace.db, now - DOUBT_SECONDS):
        if delivery.purpose != Purpose.SHARE or now - claimed > SHARE_DOUBT_SECONDS:
            with logged_failure(f"Looking for the {delivery.purpose} in {delivery.target}"):
                poster.resolve_doubt(delivery, claimed)
    for delivery in _due(workspace, now):
        if is_owed(workspace.db, delivery) and is_ready(workspace, delivery, now):
            with logged_failure(f"Posting the {delivery.purpose} in {delivery.target}"):
                poster.deliver(_without_repeats(workspace, delivery), now + time.monotonic() - began)


def correct_outdated(poster: Poster, now: float) -> None:
    for delivery, receipt in outdated_posts(poster.access.workspace.db):
        with logged_failure(f"Correcting the {delivery.purpose} in {delivery.target}"):
            poster.correct(delivery, receipt, now)


def _due(workspace: Workspace, now: float) -> Iterator[Delivery]:
    """Only the latest digest of each schedule, however long the bot was down."""
    stored, uninvited = stored_schedules(workspace.db), self_joined(workspace.db)
    for key, schedule in schedules(workspace, now).items():
        purpose, target = key
        if key not in stored:
            save_schedule(workspace.db, schedule)
        if purpose == Purpose.DIGEST and target not in uninvited:
            yield Delivery(Purpose.GREETING, target, "once", Period(0, 0), schedule.zone)
        if period := schedule.latest(now):
            only = (target,) if purpose == Purpose.DIGEST else None
            yield Delivery(purpose, target, str(schedule.day_of(period.end)), period, schedule.zone, only)


def _without_repeats(workspace: Workspace, delivery: Delivery) -> Delivery:
    """After a change of schedule, the first post covers only what the last one did not."""
    covered = covered_until(workspace.db, delivery)
    if covered <= delivery.period.start:
        return delivery
    return replace(delivery, period=Period(covered, delivery.period.end, f"since {day(covered, delivery.zone)}"))


@dataclass
class Readiness:
    """Holds a digest back until what was said during any downtime has been fetched, and all of it analysed."""

    listening_since: float
    _first_due: dict[Delivery, float] = field(default_factory=dict)
    _fetched: dict[Delivery, float] = field(default_factory=dict)

    def __call__(self, workspace: Workspace, delivery: Delivery, now: float) -> bool:
        if delivery.purpose == Purpose.GREETING:
            return True
        if delivery.purpose == Purpose.DIGEST and not self._knows_channel(workspace, delivery):
            return False
        if delivery not in self._fetched and time_of(workspace.db, "last_sync") >= self.listening_since:
            self._fetched[delivery] = now
            remember(workspace.db, "analysis_wanted", now)
        is_analysed = time_of(workspace.db, "last_analysis") >= self._fetched.get(delivery, float("inf"))
        if not is_analysed and now - self._first_due.setdefault(delivery, now) < PATIENCE_SECONDS:
            return False
        self._first_due.pop(delivery, None)
        self._fetched.pop(delivery, None)
        return True

    def _knows_channel(self, workspace: Workspace, delivery: Delivery) -> bool:
        """There is no end to the wait for this: a week that is merely unread would be written off as quiet."""
        db, period = workspace.db, delivery.period
        is_read = synced_at(db, delivery.target) >= self.listening_since
        return is_read and not awaiting_analysis(db, [delivery.target], period.start, period.end, 1)
