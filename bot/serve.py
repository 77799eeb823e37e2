"""Runs the bot until it is told to stop."""

import logging
import os
import signal
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing

from filelock import Timeout
from slack_bolt import App
from slack_sdk import WebClient

from analysis.embedding import embed
from analysis.errors import InputError
from analysis.words import terms
from bot.doctor import note_missing_scopes
from bot.ingest.events import register_events
from bot.ingest.identity import identify
from bot.ingest.syncer import Syncer
from bot.jobs import running_jobs
from bot.locks import serving_lock
from bot.logs import cause, start_logging
from bot.privacy import apply_limits
from bot.settings import Settings
from bot.slack.client import SLACK_ERRORS, patient_client
from bot.slack.connection import check_app_token, connected, require_a_way_in
from bot.slack.listeners import register_requests
from storage.database import opened
from storage.privacy import readmit_unless_excluded

log = logging.getLogger(__name__)

# Answers share one interpreter, so more threads would only help while they wait for Slack.
ANSWERING_THREADS = 4


def serve(settings: Settings) -> None:
    started, stop = time.time(), threading.Event()
    client = patient_client(settings, stop)
    require_a_way_in(settings)
    start_logging()
    for number in (signal.SIGTERM, signal.SIGINT):
        # From another thread: the signal may land while this one holds the event's lock.
        signal.signal(number, lambda *_: threading.Thread(target=stop.set).start())
    # Closed in reverse: no more jobs, no more events, the last answers and writes, and only then the lock.
    with ExitStack() as running:
        # While one connection stays open, closing another does not have to fold the log into the file.
        running.enter_context(opened(settings.db))
        try:
            running.enter_context(serving_lock(settings).acquire(blocking=False))
        except Timeout:
            raise InputError(f"Another topicbot is already serving {settings.db}. Stop that one first.") from None
        _prepare(settings, client)
        app, syncer = _app(settings, client), Syncer(settings, stop)
        running.enter_context(closing(register_events(app, settings, syncer.request)))
        workers = running.enter_context(ThreadPoolExecutor(ANSWERING_THREADS))
        register_requests(app, settings, workers)
        is_connected = running.enter_context(connected(app, settings, syncer.reconnected))
        running.enter_context(running_jobs(settings, stop, is_connected, started))
        running.callback(stop.set)
        workers.submit(_load_models)
        syncer.run()
    log.info("Stopped")


def _prepare(settings: Settings, client: WebClient) -> None:
    with opened(settings.db) as db:
        try:
            identify(db, client)
            if settings.slack_app_token:
                check_app_token(client, settings.slack_app_token.get_secret_value())
            missing = note_missing_scopes(db, client)
        except SLACK_ERRORS as error:
            raise OSError(f"Cannot reach Slack at {settings.slack_api_url} ({cause(error)}).") from None
        if missing:
            log.warning("The app lacks the scopes %s. Add them and reinstall it.", ", ".join(missing))
        readmit_unless_excluded(db, settings.excluded_channels)
        apply_limits(db, settings, time.time())


def _app(settings: Settings, client: WebClient) -> App:
    # With this in the environment, Bolt would switch to OAuth and ignore the token.
    os.environ.pop("SLACK_CLIENT_ID", None)
    secret = settings.slack_signing_secret.get_secret_value() if settings.slack_signing_secret else None
    # The store mirrors each channel whole, the bot's own posts included.
    return App(client=client, signing_secret=secret, ignoring_self_events_enabled=False)


def _load_models() -> None:
    """So that the first person to ask does not wait for them."""
    embed(terms("Loading the models"))
