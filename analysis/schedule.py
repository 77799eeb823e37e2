"""When digests are due, and the record of each post."""

from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from enum import StrEnum
from zoneinfo import ZoneInfo

from analysis.model import Period


class Cadence(StrEnum):
    WEEKLY = "weekly"
    DAILY = "daily"
    OFF = "off"


class Purpose(StrEnum):
    GREETING = "greeting"
    DIGEST = "digest"  # of a channel, posted in it
    PERSONAL = "personal"  # of one person's channels, sent to them
    SUMMARY = "summary"  # of the workspace's topics
    SHARE = "share"  # an answer that someone shared


@dataclass(frozen=True)
class Schedule:
    purpose: Purpose
    target: str  # a channel, or for a personal digest a person
    cadence: Cadence
    weekday: int  # Monday is 0
    at: time
    zone: ZoneInfo
    since: float  # nothing that fell due before this is owed
    chosen_by: str | None = None  # None while it follows the settings

    def latest(self, now: float) -> Period | None:
        """The period that ended at the last due time, unless none is owed yet."""
        day = self._last_day(now)
        if self.cadence == Cadence.OFF or self._due(day) < self.since:
            return None
        return Period(self._due(day - self._step), self._due(day), self.period_name(day))

    def next_due(self, now: float) -> float | None:
        return None if self.cadence == Cadence.OFF else self._due(self._last_day(now) + self._step)

    def so_far(self, now: float) -> Period:
        """What a digest would cover if it were due now."""
        return Period(now - self._step.total_seconds(), now, self.period_name(self.day_of(now)))

    def period_name(self, last_day: date) -> str:
        return f"{'day' if self.cadence == Cadence.DAILY else 'week'} to {last_day.day} {last_day:%B %Y}"

    def day_of(self, moment: float) -> date:
        return datetime.fromtimestamp(moment, self.zone).date()

    @property
    def _step(self) -> timedelta:
        return timedelta(days=1 if self.cadence == Cadence.DAILY else 7)

    def _due(self, day: date) -> float:
        # One instant for each day: a repeated hour means its first run, and a skipped one moves on by the gap.
        return datetime.combine(day, self.at, self.zone).timestamp()

    def _last_day(self, now: float) -> date:
        day = self.day_of(now)
        day -= timedelta((day.weekday() - self.weekday) % self._step.days)
        return day if self._due(day) <= now else day - self._step


@dataclass(frozen=True)
class Delivery:
    """One post. It holds no text: what it said can be worked out again from these."""

    purpose: Purpose
    target: str
    slot: str  # there is one post for each purpose, target and slot
    period: Period
    zone: ZoneInfo
    only: tuple[str, ...] | None = None  # the channels that it is about, if not all that its readers may read
    asker: str | None = None


@dataclass(frozen=True)
class Receipt:
    """Where a post landed, and what it was made from."""

    channel: str
    ts: str
    earliest: float = 0  # no message before this shaped it
    fingerprint: str = ""
    picture: str | None = None
    rewritten: float = 0  # no message after this, or after `ts`, shaped it
