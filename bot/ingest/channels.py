"""Keeps the stored channels, and the bot's standing in each, in step with Slack."""

import logging
from dataclasses import replace

from slack_sdk import WebClient
from slack_sdk.errors import SlackApiError

from analysis.model import Channel
from bot.ingest.payloads import Payload, to_channel
from bot.privacy import is_excluded
from bot.settings import Settings
from bot.slack.client import error_code, items, joined_channels
from storage.channels import Standing, all_channels, save_channel
from storage.database import Database, transaction
from storage.privacy import forget_channel, forgotten_channels
from storage.sync import amend_channel, coverage, has_channel, set_self_joined, want_scan

log = logging.getLogger(__name__)


def refresh_channels(db: Database, settings: Settings, client: WebClient, *, thorough: bool) -> dict[str, Channel]:
    """Returns the channels whose history can be read. Only a `thorough` refresh asks after archived ones."""
    listed = {channel.id: channel for channel in map(to_channel, joined_channels(client))}
    with transaction(db):
        members, begun = all_channels(db, Standing.MEMBER), coverage(db)
        for channel in listed.values():
            if channel != members.get(channel.id) or channel.id not in begun or is_excluded(settings, channel):
                admit_channel(db, settings, channel)
    for channel in members.values():
        if channel.id not in listed and (thorough or not channel.is_archived):
            _ask_after(db, client, channel)
    return {id: channel for id, channel in all_channels(db, Standing.MEMBER).items() if id in listed}


def admit_channel(db: Database, settings: Settings, channel: Channel) -> None:
    """Record a channel that the bot is in, and have its history read."""
    # An excluded one is saved first so that it is forgotten under its name, and stays out if it is renamed.
    save_channel(db, channel, Standing.MEMBER)
    if is_excluded(settings, channel):
        forget_channel(db, channel.id, by_setting=True)
    want_scan(db, [channel.id])


def mark_left(db: Database, channel: str) -> None:
    amend_channel(db, channel, standing=Standing.LEFT)
    set_self_joined(db, channel, False)


def look_up_channel(client: WebClient, id: str) -> Payload:
    """Empty if Slack knows no such channel, or will not show it to the bot."""
    try:
        return dict(client.conversations_info(channel=id)["channel"])
    except SlackApiError as error:
        if error_code(error) not in ("channel_not_found", "missing_scope"):
            raise
        return {}


def joinable_channels(db: Database, settings: Settings, client: WebClient) -> list[Channel]:
    """Public channels that the bot is not in. Someone who removed it from one is not overruled."""
    avoided = forgotten_channels(db) | all_channels(db, Standing.LEFT).keys()
    records = items(client.conversations_list, "channels", exclude_archived=True)
    channels = {record["id"]: to_channel(record) for record in records if not record.get("is_member")}
    return [channel for id, channel in channels.items() if id not in avoided and not is_excluded(settings, channel)]


def join_channel(db: Database, settings: Settings, client: WebClient, channel: Channel) -> None:
    # Recorded first: after a crash, the channel must not look as if it had invited the bot.
    set_self_joined(db, channel.id, True)
    try:
        client.conversations_join(channel=channel.id)
    except SlackApiError as error:
        # After a server error the bot may have joined all the same.
        set_self_joined(db, channel.id, error.response.status_code >= 500)
        raise
    with transaction(db):
        admit_channel(db, settings, channel)


def _ask_after(db: Database, client: WebClient, channel: Channel) -> None:
    """Archiving takes the bot out of a channel too, and the channel's history then stays visible."""
    try:
        record = look_up_channel(client, channel.id)
    except SlackApiError as error:
        log.warning("Could not look up channel %s: %s", channel.id, error_code(error))
        return
    with transaction(db):
        if not has_channel(db, channel.id):
            return
        # One that cannot be found was deleted, or is private and has no bot. Only an event tells which, so it is kept.
        save_channel(db, to_channel(record) if record else replace(channel, is_private=True), Standing.MEMBER)
        if not (record.get("is_member") or record.get("is_archived")):
            mark_left(db, channel.id)
