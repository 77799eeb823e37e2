"""Logging that holds no message text and no token."""

import logging
import re
import sqlite3
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from slack_sdk.errors import SlackApiError, SlackClientError

from analysis.errors import InputError
from bot.ingest.secrets import mask_secrets
from bot.slack.client import error_code

log = logging.getLogger(__name__)


class _Discreet(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        if not record.name.startswith("bot."):
            # Libraries follow their first few words with payloads.
            record.msg, record.args = re.split(r"[:({\[\n]", record.getMessage(), maxsplit=1)[0][:120], None
        record.exc_text = None
        return mask_secrets(super().format(record))

    def formatException(self, exc_info: Any) -> str:
        """Where it happened and its type, but not its message, which may quote what was being handled."""
        error = exc_info[1]
        expected = isinstance(error, SlackClientError | InputError | OSError | sqlite3.OperationalError)
        return ("" if expected else "".join(traceback.format_tb(exc_info[2]))) + f"  {cause(error)}"


def cause(error: BaseException) -> str:
    if isinstance(error, SlackApiError):
        return f"Slack answered {error.response.api_url.rpartition('/')[2]} with {error_code(error)}"
    if isinstance(error, InputError | OSError | sqlite3.OperationalError):
        return str(error)
    return type(error).__name__


def start_logging() -> None:
    handler = logging.StreamHandler()
    # Libraries warn of what is by design here, such as a job that outlasts its interval.
    handler.addFilter(lambda record: record.levelno >= logging.ERROR or record.name.startswith("bot."))
    handler.setFormatter(_Discreet("%(asctime)s %(levelname)s %(message)s"))
    logging.basicConfig(level=logging.WARNING, handlers=[handler], force=True)
    logging.getLogger("bot").setLevel(logging.INFO)


@contextmanager
def logged_failure(doing: str) -> Iterator[None]:
    try:
        yield
    except Exception:
        log.exception("%s failed", doing)
