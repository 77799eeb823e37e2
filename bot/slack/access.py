"""Asks Slack who may read what, at the time of asking. A failed call raises, so nothing is shown."""

import time
from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar
from zoneinfo import ZoneInfo

from slack_sdk import WebClient
from slack_sdk.errors import SlackApiError

from analysis.model import Channel
from bot.audience import Audience, audience_of
from bot.ingest.payloads import Payload, is_guest, to_channel
from bot.slack.client import error_code, items, joined_channels
from bot.workspace import Workspace
from storage.channels import Standing, all_channels
from storage.facts import recall

# Slack lists public channels only about 20 times a minute. Past that, the last list stands in for this long.
PUBLIC_LIST_GRACE_SECONDS = 60


@dataclass(frozen=True)
class Reader:
    id: str
    zone: ZoneInfo
    is_full_member: bool  # not a guest, and not from another organisation
    is_admin: bool
    joined: frozenset[str]
    audience: Audience


@dataclass
class Access:
    """For one request or one run of a job."""

    workspace: Workspace
    client: WebClient
    _last_public: ClassVar[dict[str, tuple[float, frozenset[str]]]] = {}

    def reader(self, person: str) -> Reader:
        user = self.client.users_info(user=person)["user"]
        is_full_member = self._is_full_member(user)
        joined = frozenset(() if user.get("deleted") else self._joined(user))
        public = self._public if is_full_member else ()
        return Reader(
            person,
            self._zone(user),
            is_full_member,
            is_full_member and bool(user.get("is_admin") or user.get("is_owner")),
            joined,
            audience_of(self._stored, joined=joined, public=public, are_full_members=is_full_member, person=person),
        )

    def everyone_in(self, channel_id: str) -> Audience:
        channel = to_channel(self.client.conversations_info(channel=channel_id)["channel"])
        are_full_members = not channel.is_shared and self._members(channel_id) <= self._full_members
        public = self._public if are_full_members else ()
        return audience_of(self._stored, joined=[channel_id], public=public, are_full_members=are_full_members)

    @cached_property
    def _stored(self) -> dict[str, Channel]:
        left = all_channels(self.workspace.db, Standing.LEFT)
        return {id: channel for id, channel in self.workspace.channels.items() if id not in left}

    @cached_property
    def _public(self) -> frozenset[str]:
        """An imported channel that Slack does not list as public is not, whatever the export said."""
        try:
            listed = map(
                to_channel, items(self.client.conversations_list, "channels", types="public_channel", limit=999)
            )
            public = frozenset(channel.id for channel in listed if not channel.is_private)
        except SlackApiError as error:
            listed_at, public = self._last_public.get(self.client.base_url, (-float("inf"), frozenset()))
            if error.response.status_code != 429 or time.monotonic() - listed_at > PUBLIC_LIST_GRACE_SECONDS:
                raise
            return public
        self._last_public[self.client.base_url] = (time.monotonic(), public)
        return public

    @cached_property
    def _full_members(self) -> set[str]:
        users = items(self.client.users_list, "members", limit=999)
        return {user["id"] for user in users if self._is_full_member(user)}

    def _joined(self, user: Payload) -> list[str]:
        if not self._is_ours(user):
            # Slack lists no channels for an outsider, who can only be in shared ones.
            return [id for id, channel in self._stored.items() if channel.is_shared and self._has(id, user["id"])]
        return [channel["id"] for channel in joined_channels(self.client, user["id"])]

    def _has(self, channel: str, person: str) -> bool:
        try:
            return person in self._members(channel)
        except SlackApiError as error:
            if error_code(error) == "channel_not_found":
                return False
            raise

    def _members(self, channel: str) -> set[str]:
        return set(items(self.client.conversations_members, "members", channel=channel, limit=999))

    @cached_property
    def _team(self) -> str:
        return recall(self.workspace.db, "team_id") or str(self.client.auth_test()["team_id"])

    def _is_ours(self, user: Payload) -> bool:
        teams = (user.get("team_id"), *(user.get("enterprise_user") or {}).get("teams", ()))
        return self._team in teams and not user.get("is_stranger")

    def _is_full_member(self, user: Payload) -> bool:
        return self._is_ours(user) and not user.get("deleted") and not is_guest(user)

    def _zone(self, user: Payload) -> ZoneInfo:
        try:
            return ZoneInfo(user["tz"])
        except (KeyError, TypeError, ValueError):
            return self.workspace.settings.timezone
