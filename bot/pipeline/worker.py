"""The analysis, in a process of its own so that it never slows an answer or an acknowledgement."""

import logging
import multiprocessing
import os
import signal
import threading
import time

from bot.logs import cause, start_logging
from bot.pipeline.run import analyse
from bot.settings import Settings
from bot.workspace import Workspace, open_workspace
from storage.facts import remember, time_of
from storage.stale import Step

log = logging.getLogger(__name__)

REST_AFTER_FAILURE_SECONDS = 30


def start_worker() -> None:
    start_logging()
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the parent, which then ends this process
    if hasattr(os, "nice"):
        os.nice(10)
    threading.Thread(target=_exit_with_parent, daemon=True).start()


def keep_up(settings: Settings) -> None:
    """New messages are placed and made searchable on every call. Topics follow when they are due."""
    with open_workspace(settings) as workspace:
        try:
            analyse(workspace, Step.SEARCH, *([Step.TOPICS] if _topics_are_due(workspace) else []))
        except Exception as error:
            log.exception("The analysis failed, so its last result stays in service")
            remember(workspace.db, "analysis_failed", time.time())
            remember(workspace.db, "analysis_error", cause(error))
            time.sleep(REST_AFTER_FAILURE_SECONDS)


def _topics_are_due(workspace: Workspace) -> bool:
    last, now = time_of(workspace.db, "last_analysis"), time.time()
    wanted = max(time_of(workspace.db, "last_sync"), time_of(workspace.db, "analysis_wanted"))
    return last < wanted or not 0 <= now - last < workspace.settings.analysis_seconds


def _exit_with_parent() -> None:
    """A parent that is killed outright cannot end its worker, which would keep the analysis lock."""
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
