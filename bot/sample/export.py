"""Writes the made-up workspace as Slack would export it."""

import json
from datetime import UTC, date, datetime
from importlib.resources import files
from itertools import groupby
from pathlib import Path

from bot.sample.transcript import PEOPLE, Record, channel_id, read_transcript, timestamp, user_id

_PURPOSES = {
    "general": "News for everyone",
    "engineering": "Building it and keeping it up",
    "product": "What to build next, and how it should look",
    "support": "What customers are running into",
    "sales": "Deals, demos and pricing",
    "random": "Lunch and cats",
}
_FOUNDED = int(float(timestamp("2023-02-01", "09:00")))


def write_sample_export(folder: Path) -> None:
    channels = []
    for name in _PURPOSES:
        records = read_transcript((files("bot.sample") / "channels" / f"{name}.txt").read_text(encoding="utf-8"))
        channels.append(_channel(name, records))
        for day, posted in groupby(records, _day):
            _write(folder / name / f"{day}.json", list(posted))
    _write(folder / "channels.json", channels)
    _write(folder / "users.json", [_user(name) for name in PEOPLE])


def _channel(name: str, records: list[Record]) -> Record:
    return {
        "id": channel_id(name),
        "name": name,
        "created": _FOUNDED,
        "creator": user_id("maya"),
        "is_archived": False,
        "is_general": name == "general",
        "members": sorted({record["user"] for record in records if "user" in record}),
        "purpose": {"value": _PURPOSES[name]},
    }


def _user(name: str) -> Record:
    real_name, title = PEOPLE[name]
    return {
        "id": user_id(name),
        "name": name,
        "real_name": real_name,
        "tz": "UTC",
        "is_admin": name == "maya",
        "is_bot": False,
        "deleted": False,
        "profile": {
            "display_name": name.title(),
            "real_name": real_name,
            "title": title,
            "email": f"{name}@example.com",
        },
    }


def _day(record: Record) -> date:
    return datetime.fromtimestamp(float(record["ts"]), UTC).date()


def _write(file: Path, records: list[Record]) -> None:
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(json.dumps(records, indent=1), encoding="utf-8")
