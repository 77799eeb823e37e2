"""Asks Slack whose token this is, and keeps one database to one workspace."""

import time

from slack_sdk import WebClient
from slack_sdk.errors import SlackApiError

from analysis.errors import InputError
from bot.slack.client import DEAD_TOKEN, error_code
from storage.database import Database, transaction
from storage.facts import recall, remember
from storage.sync import clear_revoked


def identify(db: Database, client: WebClient) -> None:
    """Raises `InputError` for a token that is dead, or is another workspace's."""
    try:
        answer = client.auth_test()
    except SlackApiError as error:
        if error_code(error) not in DEAD_TOKEN:
            raise
        mark_revoked(db)
        raise InputError(
            f"Slack refuses SLACK_BOT_TOKEN ({error_code(error)}). "
            "Install the app again, and copy the token from its OAuth & Permissions page."
        ) from None
    with transaction(db):
        if recall(db, "team_id") not in (None, answer["team_id"]):
            raise InputError(
                f"The database holds {recall(db, 'workspace_url')}, but SLACK_BOT_TOKEN belongs to another workspace, "
                f"{answer['url']}. Choose another file with --db."
            )
        remember(db, "workspace_url", answer["url"])
        remember(db, "team_id", answer["team_id"])
        remember(db, "bot_user_id", answer["user_id"])
        remember(db, "bot_id", answer["bot_id"])
        clear_revoked(db)


def mark_revoked(db: Database) -> None:
    if recall(db, "revoked") is None:
        remember(db, "revoked", time.time())
