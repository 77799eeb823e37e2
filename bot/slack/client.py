"""Web API clients, one for each degree of patience, and paging."""

import threading
from collections.abc import Callable, Iterator
from functools import partial
from http.client import HTTPException
from typing import Any

from slack_sdk import WebClient
from slack_sdk.errors import SlackApiError
from slack_sdk.http_retry import HttpRequest, HttpResponse, RetryHandler, RetryState
from slack_sdk.http_retry.builtin_handlers import ConnectionErrorRetryHandler
from slack_sdk.web import SlackResponse

from analysis.errors import InputError
from bot.settings import Settings

PAGE_SIZE = 200  # the most that Slack recommends
DEAD_TOKEN = frozenset({"invalid_auth", "account_inactive", "token_revoked", "token_expired"})
# Everything that a call can raise when Slack refuses or cannot be reached.
SLACK_ERRORS = (SlackApiError, OSError, HTTPException)

# The SDK gives up at 100 attempts. On the slow tier, another caller can take the minute's one call many times over.
_MAX_ATTEMPTS = 60
# Waits that add up to 15 s: enough for a hiccup, and short enough that one broken channel does not hold up the rest.
_BACKOFF_SECONDS = (0.1, 0.5, 1.5, 4, 9)
_CURSOR_RESTARTS = 5


def patient_client(settings: Settings, stop: threading.Event | None = None) -> WebClient:
    """For background reading. It waits out rate limits and hiccups, until `stop` is set."""
    return _client(settings, 30, [_Patience(stop or threading.Event())])


def impatient_client(settings: Settings) -> WebClient:
    """For when someone is waiting: a rate limit or a server error fails at once."""
    return _client(settings, 5, [ConnectionErrorRetryHandler()])


def posting_client(settings: Settings) -> WebClient:
    """Never resends, since a post may have taken effect before its connection dropped."""
    return _client(settings, 30, [])


def pages(method: Callable[..., SlackResponse], **arguments: Any) -> Iterator[SlackResponse]:
    """Every page, short and empty ones too. If a cursor expires the listing starts again, so items can repeat."""
    cursor, restarts = None, 0
    while True:
        try:
            page = method(**{"limit": PAGE_SIZE, **arguments}, cursor=cursor)
        except SlackApiError as error:
            if error_code(error) != "invalid_cursor" or restarts == _CURSOR_RESTARTS:
                raise
            cursor, restarts = None, restarts + 1
            continue
        yield page
        if not (cursor := next_cursor(page)):
            return


def items(method: Callable[..., SlackResponse], key: str, **arguments: Any) -> Iterator[Any]:
    return (item for page in pages(method, **arguments) for item in page[key])


def joined_channels(client: WebClient, person: str | None = None) -> list[Any]:
    """The channels that `person`, or else the bot, is in. Private ones only if the bot is in them too."""
    listing = partial(items, client.users_conversations, "channels", user=person, limit=999)
    try:
        return list(listing(types="public_channel,private_channel"))
    except SlackApiError as error:
        # An admin may withhold the scopes for private channels.
        if error_code(error) != "missing_scope":
            raise
        return list(listing(types="public_channel"))


def next_cursor(page: SlackResponse) -> str | None:
    return (page.get("response_metadata") or {}).get("next_cursor") or None


def error_code(error: Exception) -> str:
    """A short cause that is safe to log: the SDK's own message quotes the whole response."""
    if not isinstance(error, SlackApiError):
        return f"{type(error).__name__}: {error}"
    status = error.response.status_code
    return str(error.response.get("error")) if status in (200, 429) else f"http_{status}"


def _client(settings: Settings, timeout: int, retry_handlers: list[RetryHandler]) -> WebClient:
    if settings.slack_bot_token is None:
        raise InputError("SLACK_BOT_TOKEN is not set. Copy it from your Slack app's OAuth & Permissions page.")
    token = settings.slack_bot_token.get_secret_value()
    return WebClient(token, settings.slack_api_url, timeout, retry_handlers=retry_handlers)


class _Patience(RetryHandler):
    """The SDK's own handlers sleep through a shutdown, and count waits for the rate limit as failures."""

    def __init__(self, stop: threading.Event) -> None:
        super().__init__(_MAX_ATTEMPTS)
        self._stop = stop

    def _can_retry(
        self,
        *,
        state: RetryState,
        request: HttpRequest,
        response: HttpResponse | None = None,
        error: Exception | None = None,
    ) -> bool:
        if self._stop.is_set():
            return False
        if response and response.status_code == 429:
            return True
        is_hiccup = response.status_code >= 500 if response else isinstance(error, OSError | HTTPException)
        return is_hiccup and _failures(state) < len(_BACKOFF_SECONDS)

    def prepare_for_next_attempt(
        self,
        *,
        state: RetryState,
        request: HttpRequest,
        response: HttpResponse | None = None,
        error: Exception | None = None,
    ) -> None:
        if response and response.status_code == 429:
            seconds = float(response.headers.get("retry-after", ["60"])[0])
        else:
            seconds = _BACKOFF_SECONDS[_failures(state)]
            state.custom_values = {"failures": _failures(state) + 1}
        state.next_attempt_requested = not self._stop.wait(seconds)
        state.increment_current_attempt()


def _failures(state: RetryState) -> int:
    return int((state.custom_values or {}).get("failures", 0))
