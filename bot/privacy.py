"""Applies the settings that limit what is stored, and clears deleted text out of the database file."""

from analysis.model import DAY
from bot.settings import Settings
from storage.channels import all_channels
from storage.database import Database
from storage.privacy import empty_log, forget_channel, retain_since


def apply_limits(db: Database, settings: Settings, now: float) -> None:
    excluded = {name.lower() for name in settings.excluded_channels}
    for channel in all_channels(db).values():
        if excluded & {channel.id.lower(), channel.name.lower()}:
            forget_channel(db, channel.id, by_setting=True)
    if settings.retention_days:
        retain_since(db, now - settings.retention_days * DAY)


def scrub(db: Database) -> bool:
    """False if a long reader kept old pages in the log; they go the next time."""
    from storage.search import compact

    compact(db)
    return empty_log(db)
