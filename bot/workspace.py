"""One open database with its settings: what every job and every answer works from."""

import unicodedata
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property

from analysis.model import Channel, Message, Post
from bot.markup import to_post
from bot.permalinks import permalink
from bot.settings import Settings
from storage.activity import discussion_messages
from storage.channels import all_channels
from storage.database import Database, opened
from storage.facts import recall
from storage.people import display_names


@dataclass
class Workspace:
    """Open one for each request or job: it belongs to one thread, and reads names and channels only once."""

    db: Database
    settings: Settings

    @cached_property
    def channels(self) -> dict[str, Channel]:
        return all_channels(self.db)

    @cached_property
    def people(self) -> dict[str, str]:
        return display_names(self.db)

    @cached_property
    def address(self) -> str:
        return self.settings.workspace_url or recall(self.db, "workspace_url") or "https://slack.com/"

    @cached_property
    def _names(self) -> dict[str, str]:
        # A private channel's name is private too, even where a public message links to it.
        return self.people | {id: channel.name for id, channel in self.channels.items() if not channel.is_private}

    @cached_property
    def _only_the_bot(self) -> tuple[str | None]:
        return (recall(self.db, "bot_user_id"),)

    def channel_named(self, name: str) -> Channel | None:
        """By id or by name, with or without its #. An archived channel yields its name to a live one."""
        wanted = unicodedata.normalize("NFC", name).lstrip("#")
        named = [channel for channel in self.channels.values() if channel.name.lower() == wanted.lower()]
        return self.channels.get(wanted) or min(named, key=lambda channel: channel.is_archived, default=None)

    def posts(self, messages: Iterable[Message]) -> list[Post]:
        names, human_bots = self._names, self.settings.human_bots
        posts = (to_post(message, names, human_bots) for message in messages)
        # Asking the bot something is not taking part in a discussion.
        return [
            post._replace(is_talk=False) if post.mentions == self._only_the_bot and post.text.startswith("@") else post
            for post in posts
        ]

    def talks(self, discussions: Iterable[int]) -> dict[int, list[Post]]:
        """The posts of each discussion, oldest first. One whose messages are all deleted is left out."""
        return {id: self.posts(messages) for id, messages in discussion_messages(self.db, discussions).items()}

    def link(self, message: Message | Post) -> str:
        return permalink(self.address, message.channel, message.ts, message.thread)


@contextmanager
def open_workspace(settings: Settings) -> Iterator[Workspace]:
    with opened(settings.db) as db:
        yield Workspace(db, settings)
