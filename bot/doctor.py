"""Checks an installation, and names the fix for whatever is wrong."""

import os
import shutil
import sqlite3
from collections.abc import Callable, Iterator
from difflib import get_close_matches

from slack_sdk import WebClient

from analysis.errors import InputError
from bot.ingest.identity import identify
from bot.logs import cause
from bot.settings import Settings
from bot.slack.client import SLACK_ERRORS, impatient_client, joined_channels
from bot.slack.connection import check_app_token, require_a_way_in
from bot.workspace import Workspace, open_workspace
from storage.database import Database
from storage.facts import recall, remember
from storage.status import damage

# What the code calls needs these. A test holds them, the calls and manifest.yml together.
SCOPES = frozenset(
    {
        "app_mentions:read",
        "channels:history",
        "channels:join",
        "channels:read",
        "chat:write",
        "commands",
        "files:read",
        "files:write",
        "groups:history",
        "groups:read",
        "im:history",
        "im:write",
        "users:read",
    }
)
LEAST_FREE_BYTES = 200 * 2**20


def note_missing_scopes(db: Database, client: WebClient) -> list[str]:
    headers = {name.lower(): value for name, value in client.auth_test().headers.items()}
    granted = headers.get("x-oauth-scopes")  # a proxy may drop it, which says nothing of the scopes
    missing = [] if granted is None else sorted(SCOPES - set(granted.replace(",", " ").split()))
    remember(db, "missing_scopes", " ".join(missing))
    return missing


def examine(settings: Settings) -> Iterator[tuple[bool, str]]:
    """Whether each check passed, and what it found or how to fix it."""
    with open_workspace(settings) as workspace:
        checks: list[Callable[[Workspace], str]] = [_database, _models, _connection, _bot_token]
        for check in checks:
            is_fine, finding = _run(check, workspace)
            yield is_fine, finding
        if is_fine:  # the rest need the bot token, which was checked last
            yield from (_run(check, workspace) for check in (_scopes, _channels))


def _run(check: Callable[[Workspace], str], workspace: Workspace) -> tuple[bool, str]:
    try:
        return True, check(workspace)
    except (InputError, sqlite3.DatabaseError) as error:
        return False, str(error)
    except SLACK_ERRORS as error:
        return False, f"A call to {workspace.settings.slack_api_url} failed ({cause(error)}). Check the network."


def _database(workspace: Workspace) -> str:
    path = workspace.settings.db
    if fault := damage(workspace.db):
        raise InputError(
            f"{path} is damaged ({fault}). Restore a backup, or delete it and let the bot fetch again. "
            "Either way, opt-outs that the new file lacks must be made again."
        )
    if os.name == "posix" and path.stat().st_mode & 0o077:
        raise InputError(f"Other users can read {path}. Run: chmod 600 {path}")
    if shutil.disk_usage(path).free < LEAST_FREE_BYTES:
        raise InputError(f"The disk that holds {path} is nearly full. Free space, or set TOPICBOT_RETENTION_DAYS.")
    return f"The database {path} is sound and private."


def _models(workspace: Workspace) -> str:
    vectors = workspace.settings.word_vectors
    if vectors and not vectors.is_file():
        raise InputError(f"TOPICBOT_WORD_VECTORS names {vectors}, which is no file. Correct it or unset it.")
    try:
        from analysis.coherence.judge import judge_topics
        from analysis.linker import find_discussions
        from analysis.model import Message

        question = Message("", "1.0", "someone", "Do the models load?")
        find_discussions(workspace.posts([question, question._replace(ts="2.0")]))
        judge_topics([["models", "load"]], [["models", "load"]])
    except Exception as error:
        raise InputError(f"The models do not load ({error}). Install topicbot again.") from error
    return "The models load."


def _connection(workspace: Workspace) -> str:
    settings = workspace.settings
    require_a_way_in(settings)
    if not settings.slack_app_token:
        return f"Slack is to call http://{settings.http_host}:{settings.http_port}/slack/events, through your proxy."
    check_app_token(WebClient(base_url=settings.slack_api_url), settings.slack_app_token.get_secret_value())
    return "The app token opens Socket Mode."


def _bot_token(workspace: Workspace) -> str:
    identify(workspace.db, impatient_client(workspace.settings))
    return f"The bot token belongs to {recall(workspace.db, 'workspace_url')}"


def _scopes(workspace: Workspace) -> str:
    if missing := note_missing_scopes(workspace.db, impatient_client(workspace.settings)):
        raise InputError(f"Scopes are missing: {', '.join(missing)}. Add them under OAuth & Permissions and reinstall.")
    return "Slack reports no scope missing."


def _channels(workspace: Workspace) -> str:
    settings = workspace.settings
    joined = joined_channels(impatient_client(settings))
    summary = (settings.summary_channel or "").lstrip("#")
    if summary and not any(summary == channel["id"] or summary.lower() == channel["name"] for channel in joined):
        raise InputError(f"The bot is not in #{summary}, which TOPICBOT_SUMMARY_CHANNEL names. Invite it there.")
    names = {channel["name"] for channel in joined}
    excluded = {name.lower() for name in settings.excluded_channels}
    # A name that fits nothing may be a private channel that the bot cannot see, so only a near miss is a fault.
    for name in sorted(excluded - names):
        for alike in get_close_matches(name, names - excluded, 1, 0.85):
            raise InputError(f"TOPICBOT_EXCLUDED_CHANNELS has {name}, so #{alike} is stored. Is that name mistyped?")
    if not joined and not settings.join_public_channels:
        raise InputError("The bot is in no channel. Type /invite @topicbot in one.")
    return f"Channels that the bot is in: {len(joined)}."
