from datetime import datetime, time
from zoneinfo import ZoneInfo

import pytest

from analysis.errors import InputError
from analysis.schedule import Cadence, Purpose, Schedule
from bot.digests.schedules import retyped

NEW_YORK = ZoneInfo("America/New_York")


def schedule(cadence=Cadence.WEEKLY, weekday=6, at=time(9), zone=NEW_YORK, since=0):
    return Schedule(Purpose.DIGEST, "C1", cadence, weekday, at, zone, since)


def due_times(schedule, start, hours):
    """Each new due time, with the moment at which a check every quarter of an hour first sees it."""
    seen = {}
    for quarter in range(hours * 4):
        now = datetime.fromisoformat(start).timestamp() + quarter * 900
        seen.setdefault(schedule.latest(now).end, now)
    assert all(due == first_seen for due, first_seen in list(seen.items())[1:])
    return [datetime.fromtimestamp(due, schedule.zone).isoformat() for due in list(seen)[1:]]


def test_sunday_means_sunday_in_the_schedules_own_zone():
    tokyo = schedule(zone=ZoneInfo("Asia/Tokyo"), at=time(7))
    assert due_times(tokyo, "2026-06-01T00:00Z", 14 * 24) == ["2026-06-07T07:00:00+09:00", "2026-06-14T07:00:00+09:00"]


def test_a_skipped_hour_gives_one_digest_and_the_next_on_time():
    assert due_times(schedule(Cadence.DAILY, at=time(2, 30)), "2026-03-07T12:00Z", 48) == [
        "2026-03-08T03:30:00-04:00",
        "2026-03-09T02:30:00-04:00",
    ]


def test_a_repeated_hour_gives_one_digest_and_the_next_on_time():
    assert due_times(schedule(Cadence.DAILY, at=time(1, 30)), "2026-10-31T12:00Z", 48) == [
        "2026-11-01T01:30:00-04:00",
        "2026-11-02T01:30:00-05:00",
    ]


def test_periods_meet_with_no_gap_and_nothing_is_owed_from_before_the_schedule():
    now = datetime.fromisoformat("2026-03-09T12:00Z").timestamp()
    assert schedule().latest(now).start == schedule().latest(now - 7 * 86_400).end
    assert schedule(since=now).latest(now) is None
    assert schedule(Cadence.OFF).latest(now) is None


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        ("Friday 4 pm europe/helsinki", schedule(weekday=4, at=time(16), zone=ZoneInfo("Europe/Helsinki"))),
        ("daily at 8:30", schedule(Cadence.DAILY, at=time(8, 30))),
        ("every mon, 12am", schedule(weekday=0, at=time(0))),
        ("off", schedule(Cadence.OFF)),
    ],
)
def test_a_schedule_can_be_typed(typed, expected):
    assert retyped(schedule(Cadence.OFF), typed.split()) == expected


@pytest.mark.parametrize("typed", ["25:00", "someday", "Mars/Olympus", "../etc/passwd"])
def test_a_mistyped_schedule_is_refused(typed):
    with pytest.raises(InputError, match=typed):
        retyped(schedule(), [typed])
