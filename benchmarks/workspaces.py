"""Builds large exports from the real ones.

Each channel replays a stretch of a real channel with other people. Groups of channels respell a third of the longer
words in their own way, and each message loses a word and gains a made-up one, so no two texts are the same and the
vocabulary grows with the workspace.
"""

import json
import random
import re
import time
import zipfile
import zlib
from collections import defaultdict
from collections.abc import Iterator
from itertools import accumulate, groupby, pairwise
from pathlib import Path

from analysis.model import DAY, Kind, Message
from benchmarks.measuring import EXPORTS
from bot.ingest.export import open_export

MONTHS = 10
MESSAGES_A_CHANNEL = 2_000
CHANNELS_A_GROUP = 10
PEOPLE_A_GROUP = 100
# Shorter pauses are kept as they were, since they tell who answers whom. Longer ones stretch to fill the months.
KEPT_PAUSE = 600

_LONG_WORD = re.compile(r"(?<![\w/.:@<-])[a-z]{7,}\b")
_MENTION = re.compile(r"<@(\w+)")
_SYLLABLES = [first + second for first in "bdfgklmnprstvz" for second in "aeiou"]


def person(group: int, real_id: str) -> str:
    return f"U{group:03d}{zlib.crc32(real_id.encode()) % PEOPLE_A_GROUP:05d}"


def channel_id(number: int) -> str:
    return f"C{number:08d}"


def real_channels() -> list[list[Message]]:
    channels = defaultdict(list)
    for source in sorted(EXPORTS.glob("*.zip")):
        with open_export(source) as export:
            for channel, file in export.days:
                channels[channel] += export.read_day(channel, file)
    return [sorted(messages, key=lambda m: float(m.ts)) for messages in channels.values() if len(messages) >= 500]


def build(target: Path, size: int, sources: list[list[Message]]) -> None:
    """`size` messages over ten months that end now."""
    chance, count = random.Random(size), max(1, size // MESSAGES_A_CHANNEL)
    # A few channels are far busier than the rest.
    weights = [1 / (rank + 1) ** 0.6 for rank in range(count)]
    ends = [0, *(round(size * total / sum(weights)) for total in accumulate(weights))]
    people = [[f"U{group:03d}{n:05d}" for n in range(PEOPLE_A_GROUP)] for group in range(count // CHANNELS_A_GROUP + 1)]
    channels = [
        {"id": channel_id(n), "name": f"channel-{n}", "members": people[n // CHANNELS_A_GROUP]} for n in range(count)
    ]
    with zipfile.ZipFile(target, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("channels.json", json.dumps(channels))
        archive.writestr(
            "users.json", json.dumps([{"id": id, "name": f"person-{id[1:]}"} for group in people for id in group])
        )
        for number, (start, stop) in enumerate(pairwise(ends)):
            records = _channel(sources, stop - start, number // CHANNELS_A_GROUP, chance)
            for day, found in groupby(
                records, lambda record: time.strftime("%Y-%m-%d", time.gmtime(float(record["ts"])))
            ):
                archive.writestr(f"channel-{number}/{day}.json", json.dumps(list(found)))


def varied(text: str, group: int, chance: random.Random) -> str:
    def respelt(match: re.Match[str]) -> str:
        is_respelt = zlib.crc32(f"{group}{match[0]}".encode()) % 3 == 0
        return _SYLLABLES[group % len(_SYLLABLES)] + match[0] if is_respelt else match[0]

    words = _LONG_WORD.sub(respelt, _MENTION.sub(lambda match: f"<@{person(group, match[1])}", text)).split(" ")
    if len(words) > 5:
        del words[chance.randrange(len(words))]
    return " ".join([*words, "".join(chance.choices(_SYLLABLES, k=3))])


def _channel(sources: list[list[Message]], size: int, group: int, chance: random.Random) -> Iterator[dict[str, str]]:
    messages: list[tuple[int, Message]] = []
    while len(messages) < size:
        (source,) = chance.choices(sources, list(map(len, sources)))
        start, part = chance.randrange(max(1, len(source) - size)), len(messages)
        messages += [(part, message) for message in source[start : start + size - len(messages)]]
    pauses = [0.0, *(min(abs(float(b.ts) - float(a.ts)), DAY) + 0.01 for (_, a), (_, b) in pairwise(messages))]
    span = MONTHS * 30 * DAY
    kept = sum(min(pause, KEPT_PAUSE) for pause in pauses)
    stretch = (span - kept) / (sum(pauses) - kept)
    times = accumulate(
        (min(p, KEPT_PAUSE) + max(0, p - KEPT_PAUSE) * stretch for p in pauses), initial=time.time() - span - 600
    )
    next(times)
    moved: dict[tuple[int, str], str] = {}
    for (part, message), moment in zip(messages, times, strict=True):
        ts = moved[part, message.ts] = f"{moment:.6f}"
        record = {
            "type": "message",
            "ts": ts,
            "user": person(group, message.author),
            "text": varied(message.text, group, chance),
        }
        if message.thread:
            record["thread_ts"] = moved.setdefault((part, message.thread), ts)
        if message.kind != Kind.PERSON:
            record["subtype"] = "bot_message" if message.kind == Kind.BOT else "channel_join"
        yield record
