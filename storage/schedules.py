"""When each channel and person gets a digest."""

from datetime import time
from zoneinfo import ZoneInfo

from analysis.schedule import Cadence, Purpose, Schedule
from storage.database import Database


def stored_schedules(db: Database) -> dict[tuple[Purpose, str], Schedule]:
    schedules = (
        Schedule(Purpose(purpose), target, Cadence(cadence), weekday, time.fromisoformat(at), ZoneInfo(zone), *rest)
        for purpose, target, cadence, weekday, at, zone, *rest in db.execute("SELECT * FROM schedules")
    )
    return {(schedule.purpose, schedule.target): schedule for schedule in schedules}


def save_schedule(db: Database, schedule: Schedule) -> None:
    """A default never replaces what someone chose."""
    db.execute(
        """INSERT OR REPLACE INTO schedules
        SELECT :purpose, :target, :cadence, :weekday, :at, :zone, :since, :chosen_by
        WHERE :chosen_by IS NOT NULL
            OR NOT EXISTS (SELECT 1 FROM schedules WHERE purpose = :purpose AND target = :target)""",
        vars(schedule) | {"at": schedule.at.isoformat(), "zone": schedule.zone.key},
    )
