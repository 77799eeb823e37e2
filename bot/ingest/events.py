"""Listeners for messages, and for what happens to channels, people and the app.

Events arrive in any order. So one that closes a channel off takes effect at once, and one that would open it up only
prompts a sync, which asks Slack how things stand.
"""

import logging
import time
from collections.abc import Callable
from contextlib import suppress

from slack_bolt import App, BoltContext
from slack_sdk import WebClient

from analysis.model import Channel, Kind, Message
from bot.ingest.channels import admit_channel, look_up_channel, mark_left
from bot.ingest.identity import mark_revoked
from bot.ingest.payloads import Payload, is_guest, storable, to_channel, to_message, to_person
from bot.ingest.writer import Change, Write, Writer
from bot.privacy import is_excluded
from bot.settings import Settings
from bot.slack.client import SLACK_ERRORS, error_code, impatient_client
from storage.database import Database, transaction
from storage.deliveries import mark_audience_widened, quotes_other_channels
from storage.people import save_people
from storage.privacy import forget_channel, forgotten_channels
from storage.reconciling import revise_messages
from storage.sync import amend_channel, change_channel_id, has_channel, set_self_joined, want_scan

log = logging.getLogger(__name__)

# A channel that could not be placed is not asked about again for this long. A sync places it anyway.
LOOK_UP_PAUSE_SECONDS = 60


def register_events(app: App, settings: Settings, request_sync: Callable[[], None]) -> Writer:
    """Close the returned writer at shutdown, once no more events can arrive."""
    writer = Writer(settings)
    listeners = _Listeners(settings, impatient_client(settings), writer, request_sync)
    for events, listener in (
        ("message", listeners.message),
        ("member_joined_channel", listeners.joined),
        ("channel_left group_left", listeners.left),
        ("channel_rename group_rename", listeners.renamed),
        ("channel_archive", listeners.archived),
        ("channel_deleted group_deleted", listeners.deleted),
        ("channel_shared", listeners.shared),
        ("channel_unshared", listeners.unshared),
        ("channel_id_changed", listeners.id_changed),
        ("team_join user_change", listeners.user_changed),
        ("app_uninstalled tokens_revoked", listeners.revoked),
    ):
        for event in events.split():
            app.event(event)(listener)
    return writer


class _Listeners:
    def __init__(self, settings: Settings, client: WebClient, writer: Writer, request_sync: Callable[[], None]) -> None:
        self._settings, self._client, self._writer, self._request_sync = settings, client, writer, request_sync
        self._looked_up: dict[str, float] = {}

    def message(self, event: Payload) -> None:
        if event.get("channel_type") in ("im", "mpim", "app_home") or not (message := _message_of(event)):
            return
        channel, subtype = message.channel, event.get("subtype")

        def write(db: Database) -> None:
            if has_channel(db, channel):
                revise_messages(db, [message])
                if event.get("user_profile"):
                    save_people(db, [to_person(message.author, event["user_profile"])], current=False)

        self._writer.submit(Change(write, prepare=lambda db: self._place(db, channel)))
        if subtype == "channel_convert_to_private":
            self._hint(lambda db: amend_channel(db, channel, is_private=True))
        elif subtype in ("channel_convert_to_public", "channel_unarchive", "group_archive", "group_unarchive"):
            self._request_sync()

    def joined(self, event: Payload, context: BoltContext) -> None:
        def write(db: Database) -> None:
            want_scan(db, [event["channel"]])
            if event.get("inviter"):
                set_self_joined(db, event["channel"], False)

        if event["user"] == context.bot_user_id:
            self._hint(write)
        else:
            self._writer.submit(Change(lambda db: None, prepare=lambda db: self._mind_guest(db, event)))

    def left(self, event: Payload) -> None:
        def leave(db: Database) -> None:
            # Archiving takes the bot out too, and hides nothing. If Slack does not say which it was, the sync asks.
            record = self._describe(event["channel"])
            if record is not None and not record.get("is_archived"):
                mark_left(db, event["channel"])

        self._writer.submit(Change(lambda db: None, prepare=leave, then=self._request_sync))

    def renamed(self, event: Payload) -> None:
        channel = Channel(event["channel"]["id"], storable(event["channel"]["name"]))

        def write(db: Database) -> None:
            amend_channel(db, channel.id, name=channel.name)
            if is_excluded(self._settings, channel) and has_channel(db, channel.id):
                forget_channel(db, channel.id, by_setting=True)

        self._hint(write)

    def archived(self, event: Payload) -> None:
        self._hint(lambda db: amend_channel(db, event["channel"], is_archived=True))

    def deleted(self, event: Payload) -> None:
        self._hint(lambda db: forget_channel(db, event["channel"]))

    def shared(self, event: Payload) -> None:
        self._hint(lambda db: amend_channel(db, event["channel"], is_shared=True))

    def unshared(self) -> None:
        self._request_sync()

    def id_changed(self, event: Payload) -> None:
        old, new = event["old_channel_id"], event["new_channel_id"]

        def write(db: Database) -> None:
            if old in forgotten_channels(db):
                forget_channel(db, new)
            change_channel_id(db, old, new)
            # Sharing is what changes an id.
            amend_channel(db, new, is_shared=True)

        self._hint(write)

    def user_changed(self, event: Payload) -> None:
        person = to_person(event["user"]["id"], event["user"])
        self._writer.submit(Change(lambda db: save_people(db, [person], current=True)))

    def revoked(self, event: Payload) -> None:
        if event["type"] == "app_uninstalled" or event["tokens"].get("bot"):
            self._hint(mark_revoked)

    def _hint(self, write: Write) -> None:
        self._writer.submit(Change(write, then=self._request_sync))

    def _place(self, db: Database, channel: str) -> None:
        """A message can outrun the news that the bot was invited. If this fails, the backfill brings the message."""
        if has_channel(db, channel) or time.monotonic() < self._looked_up.get(channel, 0):
            return
        self._looked_up[channel] = time.monotonic() + LOOK_UP_PAUSE_SECONDS
        if channel in forgotten_channels(db):
            return
        record = self._describe(channel) or {}
        if record.get("is_member") and not (record.get("is_im") or record.get("is_mpim")):
            with transaction(db):
                admit_channel(db, self._settings, to_channel(record))
        self._request_sync()

    def _mind_guest(self, db: Database, joining: Payload) -> None:
        """A guest can scroll back to posts that quote channels which they may not read."""
        if quotes_other_channels(db, joining["channel"]):
            with suppress(*SLACK_ERRORS):
                if not is_guest(self._client.users_info(user=joining["user"])["user"]):
                    return
            mark_audience_widened(db, joining["channel"])

    def _describe(self, channel: str) -> Payload | None:
        try:
            return look_up_channel(self._client, channel)
        except SLACK_ERRORS as error:
            log.warning("Could not look up channel %s: %s", channel, error_code(error))
            return None


def _message_of(event: Payload) -> Message | None:
    """The version of a message that an event brings. None for an event that brings none."""
    channel, subtype, previous = event["channel"], event.get("subtype"), event.get("previous_message") or {}
    if subtype not in ("message_changed", "message_deleted"):
        return None if event.get("hidden") else to_message(channel, event)
    message, earlier = to_message(channel, event), to_message(channel, previous)
    if message is None:
        return None
    if message.kind == Kind.DELETED:
        return message._replace(thread=earlier.thread) if earlier else message
    is_only_unfurled = not message.edited and (earlier is None or earlier.text == message.text)
    # `edited` counts whole seconds, so only the event's own ts tells two quick edits apart.
    return message if is_only_unfurled else message._replace(edited=max(message.edited, float(event["ts"])))
