"""Reads a Slack export: which channels it holds, and their messages."""

import hashlib
import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path

from analysis.errors import InputError
from analysis.model import Channel, Message, Person
from bot.ingest.archive import File, Parts, open_archive
from bot.ingest.payloads import Payload, to_channel, to_message, to_person

_DAY_FILE = re.compile(r"\d{4}-\d\d-\d\d\.json")
# How Slack names the folders of direct messages, should their lists be missing.
_DIRECT_FOLDER = re.compile(r"D[A-Z0-9]{8,}|mpdm-.*")


@dataclass
class Export:
    channels: dict[str, Channel] = field(default_factory=dict)
    days: list[tuple[str, File]] = field(default_factory=list)  # by channel id, then by date
    people: dict[str, Person] = field(default_factory=dict)  # grows as days are read
    private_left_out: int = 0
    records_without_ts: int = 0
    unlisted_folders: list[str] = field(default_factory=list)

    def read_day(self, channel: str, file: File) -> list[Message]:
        messages = []
        with _blaming(file):
            for record in file.records():
                message = to_message(channel, record)
                if message is None:
                    self.records_without_ts += 1
                    continue
                messages.append(message)
                if "user_profile" in record and message.author and message.author not in self.people:
                    self.people[message.author] = to_person(message.author, record["user_profile"] or {})
        return messages


@contextmanager
def open_export(source: Path, *, private: bool = False) -> Iterator[Export]:
    with open_archive(source) as files:
        # An Enterprise Grid export has one root for each workspace.
        roots = sorted(parts[:-1] for parts in files if parts[-1] == "channels.json")
        if not roots:
            raise InputError(f"{source}: not a Slack export, since it holds no channels.json.")
        folders: dict[Parts, list[File]] = defaultdict(list)
        for parts, file in files.items():
            if len(parts) > 1 and _DAY_FILE.fullmatch(parts[-1]):
                folders[parts[:-1]].append(file)
        export = Export()
        for root in roots:
            _add_workspace(export, files, root, folders, private)
        export.days.sort(key=lambda day: (day[0], day[1].parts))
        yield export


def _add_workspace(
    export: Export, files: dict[Parts, File], root: Parts, folders: dict[Parts, list[File]], private: bool
) -> None:
    def listed(name: str) -> Iterator[tuple[File, Payload]]:
        # A Grid export keeps the lists that its workspaces share in a folder above them.
        for depth in range(len(root) + 1):
            if file := files.get((*root[:depth], name)):
                yield from ((file, record) for record in file.records())

    def channels(name: str) -> Iterator[Channel]:
        for file, record in listed(name):
            with _blaming(file):
                yield to_channel(record)

    for file, record in (*listed("org_users.json"), *listed("users.json")):
        with _blaming(file):
            export.people[record["id"]] = to_person(record["id"], record)
    direct = {key for chat in (*channels("dms.json"), *channels("mpims.json")) for key in (chat.id, chat.name)}
    known = [*channels("channels.json"), *(replace(group, is_private=True) for group in channels("groups.json"))]
    by_folder = {channel.id: channel for channel in known} | {channel.name: channel for channel in known}
    wanted = {channel.id: channel for channel in known if private or not channel.is_private}
    export.private_left_out += len({channel.id for channel in known}) - len(wanted)
    export.channels |= wanted
    for parts, days in folders.items():
        name = parts[-1]
        if parts[:-1] != root or name in direct or (name not in by_folder and _DIRECT_FOLDER.fullmatch(name)):
            continue
        if name not in by_folder:
            export.unlisted_folders.append(name)
        channel = by_folder.get(name) or _stand_in(name)
        if private or not channel.is_private:
            export.channels[channel.id] = channel
            export.days += [(channel.id, file) for file in days]


def _stand_in(folder: str) -> Channel:
    """No real id starts with X, so Slack never vouches for such a channel, and only the command line shows it."""
    digest = hashlib.sha256(folder.encode(errors="replace")).hexdigest()
    return to_channel({"id": "X" + digest[:10].upper(), "name": folder})


@contextmanager
def _blaming(file: File) -> Iterator[None]:
    try:
        yield
    except KeyError as error:
        raise file.problem(f"a record has no {error}") from error
    except (TypeError, ValueError, AttributeError, RecursionError) as error:
        raise file.problem(f"a record is malformed ({error})") from error
