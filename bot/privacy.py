"""Applies the settings that limit what is stored, and clears deleted text out of the database file."""

from analysis.model import DAY, Channel
from bot.settings import Settings
from storage.channels import all_channels
from storage.database import Database
from storage.privacy import empty_log, forget_channel, retain_since


def is_excluded(settings: Settings, channel: Channel) -> bool:
    return any(name.lower() in (channel.id.lower(), channel.name.lower()) for name in settings.excluded_channels)


def retention_horizon(settings: Settings, now: float) -> float:
    return now - settings.retention_days * DAY if settings.retention_days else 0.0


def apply_limits(db: Database, settings: Settings, now: float) -> None:
    for channel in all_channels(db).values():
        if is_excluded(settings, channel):
            forget_channel(db, channel.id, by_setting=True)
    if horizon := retention_horizon(settings, now):
        retain_since(db, horizon)


def scrub(db: Database) -> bool:
    """False if a long reader kept old pages in the log; they go the next time."""
    from storage.search import compact

    compact(db)
    return empty_log(db)
