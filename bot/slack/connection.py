"""How Slack reaches the bot: over Socket Mode, or over HTTP with signature checks."""

import logging
import threading
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, closing, contextmanager

from slack_bolt import App
from slack_bolt.adapter.socket_mode import SocketModeHandler
from slack_bolt.adapter.wsgi import SlackRequestHandler
from slack_sdk import WebClient
from slack_sdk.errors import SlackApiError
from waitress.server import create_server

from analysis.errors import InputError
from bot.settings import Settings
from bot.slack.client import error_code

log = logging.getLogger(__name__)

# Far above any payload that Slack sends, and checked before a body is read.
MAX_REQUEST_BYTES = 4 * 2**20

# The SDK takes five pings to notice a cut connection, so its default of 10 would leave the bot deaf for 50 s.
PING_SECONDS = 3

IsConnected = Callable[[], bool]


def require_a_way_in(settings: Settings) -> None:
    if not settings.slack_app_token and not settings.slack_signing_secret:
        raise InputError(
            "SLACK_APP_TOKEN is not set. Make one with the scope connections:write on your Slack app's "
            "Basic Information page, or set SLACK_SIGNING_SECRET to serve over HTTP."
        )


def check_app_token(client: WebClient, token: str) -> None:
    try:
        client.apps_connections_open(app_token=token)
    except SlackApiError as error:
        if error.response.status_code != 200:
            raise
        raise InputError(
            f"Slack refuses SLACK_APP_TOKEN ({error_code(error)}). Turn Socket Mode on, and make a token "
            "with the scope connections:write on the app's Basic Information page."
        ) from None


def connected(app: App, settings: Settings, on_reconnect: Callable[[], None]) -> AbstractContextManager[IsConnected]:
    if settings.slack_app_token:
        return _over_socket(app, settings.slack_app_token.get_secret_value(), on_reconnect)
    return _over_http(app, settings)


@contextmanager
def _over_socket(app: App, token: str, on_reconnect: Callable[[], None]) -> Iterator[IsConnected]:
    greeted = threading.Event()

    def on_message(_client: object, message: dict[str, object], _raw: str | None) -> None:
        if message.get("type") == "hello":
            if greeted.is_set():
                on_reconnect()
            greeted.set()

    with closing(SocketModeHandler(app, token, ping_interval=PING_SECONDS)) as handler:
        handler.client.message_listeners.append(on_message)
        handler.client.connect()
        log.info("Connected to Slack in Socket Mode")
        yield handler.client.is_connected


@contextmanager
def _over_http(app: App, settings: Settings) -> Iterator[IsConnected]:
    host, port = settings.http_host, settings.http_port
    try:
        server = create_server(
            SlackRequestHandler(app), host=host, port=port, threads=16, max_request_body_size=MAX_REQUEST_BYTES
        )
    except (OSError, ValueError) as error:
        raise InputError(
            f"Cannot listen on {host}:{port} ({error}). Check TOPICBOT_HTTP_HOST and TOPICBOT_HTTP_PORT."
        ) from error
    thread = threading.Thread(target=server.run, daemon=True)
    thread.start()
    log.info("Listening for Slack at http://%s:%s/slack/events", host, port)
    try:
        yield thread.is_alive
    finally:
        server.task_dispatcher.shutdown()
