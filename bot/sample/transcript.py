r"""Reads the made-up transcripts in `channels/` as Slack's message records.

= 2026-06-01                    the day of the lines below; clocks are UTC
09:14 priya: text               a message, in which \n breaks a line and @name mentions someone
  09:31 tomas: text             a reply in the thread of the last unindented message
  06-02 08:47 jonas: text       a reply on a later day
09:40 kofi joined
13:20 ci-bot: text              a bot's post
"""

import re
from collections import Counter
from datetime import datetime
from typing import Any

Record = dict[str, Any]

PEOPLE = {
    "maya": ("Maya Lindqvist", "Founder"),
    "noor": ("Noor Haddad", "Product manager"),
    "tomas": ("Tomas Novak", "Backend engineer"),
    "priya": ("Priya Raman", "Infrastructure engineer"),
    "ravi": ("Ravi Mehta", "Frontend engineer"),
    "jonas": ("Jonas Weber", "Mobile engineer"),
    "lena": ("Lena Moreau", "Designer"),
    "kofi": ("Kofi Mensah", "Support"),
    "hana": ("Hana Sato", "Customer success"),
    "carla": ("Carla Ruiz", "Sales"),
}

_LINE = re.compile(
    r"(?P<indent> *)(?:(?P<day>\d\d-\d\d) )?(?P<clock>\d\d:\d\d) (?P<name>[a-z-]+)(?:: (?P<text>.+)| joined)"
)


def user_id(name: str) -> str:
    return f"U0{name.upper():0<9}"


def channel_id(name: str) -> str:
    return f"C0{name.upper():0<9.9}"


def timestamp(day: str, clock: str, earlier: int = 0) -> str:
    """`earlier` counts the channel's earlier messages in the same minute."""
    return f"{datetime.fromisoformat(f'{day}T{clock}Z').timestamp() + 15 * earlier:.0f}.000100"


def read_transcript(transcript: str) -> list[Record]:
    records: list[Record] = []
    minutes: Counter[tuple[str, str]] = Counter()
    today = ""
    parent: Record = {}
    for line in transcript.splitlines():
        if line.startswith("= "):
            today = line[2:]
            continue
        if not (match := _LINE.fullmatch(line)):
            raise ValueError(f"not a transcript line: {line}")
        minute = (f"{today[:4]}-{match['day']}" if match["day"] else today, match["clock"])
        record = {"type": "message", "ts": timestamp(*minute, minutes[minute]), **_said(match["name"], match["text"])}
        minutes[minute] += 1
        records.append(record)
        if match["indent"]:
            _add_reply(parent, record)
        else:
            parent = record
    return sorted(records, key=lambda record: record["ts"])


def _said(name: str, text: str | None) -> Record:
    if text is None:
        return {"subtype": "channel_join", "user": user_id(name), "text": f"<@{user_id(name)}> has joined the channel"}
    if name in PEOPLE:
        return {"user": user_id(name), "text": _markup(text)}
    bot = f"B0{name.replace('-', '').upper():0<9}"
    return {"subtype": "bot_message", "bot_id": bot, "username": name, "text": _markup(text)}


def _add_reply(parent: Record, reply: Record) -> None:
    reply["thread_ts"] = parent["thread_ts"] = parent["ts"]
    parent.setdefault("replies", []).append({"user": reply["user"], "ts": reply["ts"]})
    parent.update(reply_count=len(parent["replies"]), latest_reply=reply["ts"])


def _markup(typed: str) -> str:
    text = typed.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;").replace(r"\n", "\n")
    text = re.sub(r"https://\S*[\w/]", r"<\g<0>>", text)
    return re.sub(rf"@({'|'.join(PEOPLE)})\b", lambda mention: f"<@{user_id(mention[1])}>", text)
