"""A sync that ends, which the bot's own never does."""

from bot.ingest.sync import Sync
from bot.slack.client import SLACK_ERRORS
from storage.database import opened


def sync(settings, client, stop):
    """One whole pass, backfill included. Raises if Slack cannot be reached or the token is refused."""
    with opened(settings.db) as db:
        work = Sync(db, settings, client, stop)
        try:
            work.begin_pass()
            while not stop.is_set() and work.step():
                pass
        except SLACK_ERRORS:
            if not stop.is_set():
                raise
