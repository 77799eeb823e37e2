"""Fills the fake workspace from an export, and exports it."""

import json
from collections import defaultdict

from bot.ingest.archive import open_archive
from tests.fake_slack.state import user_object


def load_export(slack, source, *, history=True, bot=True):
    files = slack.resources.enter_context(open_archive(source))
    root = min(parts[:-1] for parts in files if parts[-1] == "channels.json")
    days = defaultdict(list)
    for parts, file in files.items():
        if history and parts[:-2] == root and parts[-1][0].isdigit():
            days[parts[-2]].append(file)

    def listed(name):
        return files[*root, name].records() if (*root, name) in files else []

    for user in listed("users.json"):
        slack.users[user["id"]] = user_object(user["id"], user.get("name") or user["id"]) | user
        slack.users[user["id"]]["team_id"] = slack.team
    for name, private in (("channels.json", False), ("groups.json", True)):
        for channel in listed(name):
            slack.add_channel(
                channel["name"],
                channel.get("members") or (),
                id=channel["id"],
                bot=bot,
                private=private or bool(channel.get("is_private")),
                archived=bool(channel.get("is_archived")),
                source=_records(days.get(channel["name"]) or days.get(channel["id"], ())),
            )


def write_export(slack, folder):
    public = [channel for channel in slack.channels.values() if channel.kind == "public_channel"]
    for channel in public:
        (folder / channel.name).mkdir(parents=True)
        (folder / channel.name / "2020-01-01.json").write_text(json.dumps(slack.messages(channel.id)))
    (folder / "channels.json").write_text(json.dumps([channel.shown() for channel in public]))
    return folder


def _records(days):
    return (record for day in days for record in day.records() if record.get("ts"))
