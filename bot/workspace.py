"""One open database with its settings: what every job and every answer works from."""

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

    def posts(self, messages: Iterable[Message]) -> list[Post]:
        names, human_bots = self._names, self.settings.human_bots
        return [to_post(message, names, human_bots) for message in messages]

    def talks(self, discussions: Iterable[int]) -> dict[int, list[Post]]:
        """The posts of each discussion, oldest first. One whose messages are all deleted is left out."""
        return {id: self.posts(messages) for id, messages in discussion_messages(self.db, discussions).items()}

    def link(self, message: Message | Post) -> str:
        return permalink(self.address, message.channel, message.ts, message.thread)


@contextmanager
def open_workspace(settings: Settings) -> Iterator[Workspace]:
    with opened(settings.db) as db:
        yield Workspace(db, settings)
