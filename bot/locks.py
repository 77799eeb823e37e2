"""Locks between processes. The system lets go of each when its holder dies."""

from filelock import BaseFileLock, FileLock

from bot.settings import Settings


def serving_lock(settings: Settings) -> BaseFileLock:
    return _lock(settings, "serve")


def analysis_lock(settings: Settings) -> BaseFileLock:
    return _lock(settings, "analysis")


def _lock(settings: Settings, name: str) -> BaseFileLock:
    return FileLock(f"{settings.db.resolve()}.{name}.lock", mode=0o600)
