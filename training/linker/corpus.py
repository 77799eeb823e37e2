"""Reads a folder of exports as scenes. Labels come from NAME.labels.jsonl beside NAME.zip, or else from threads."""

import json
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator
from datetime import UTC, datetime
from itertools import groupby, pairwise
from pathlib import Path

from analysis.linker.pairs import WINDOW
from analysis.model import Message, Post
from bot.ingest.export import open_export
from bot.markup import to_post
from training.linker.scenes import Scene

# Messages taught in one scene. Each scene is varied in its own way, so more scenes give more variety.
SCENE_MESSAGES = 600
BURST_SECONDS = 120


def read_scenes(export: Path, left_out: Collection[str] = ()) -> Iterator[Scene]:
    """`left_out` names months, such as 2019-05, of which no message and no thread is used."""
    labels_file = export.with_suffix(".labels.jsonl")
    rows = defaultdict(list)
    if labels_file.exists():
        for row in map(json.loads, filter(str.strip, labels_file.read_text("utf-8-sig").splitlines())):
            rows[row["channel"]].append(row)
    for channel, talk in read_talk(export).items():
        labels, taught = _given_labels(rows[channel]) if labels_file.exists() else _thread_labels(talk)
        talk = [
            post for post in talk if not post.thread or month(post.thread) not in left_out or month(post.ts) in left_out
        ]
        for is_left_out, run in groupby(talk, lambda post: month(post.ts) in left_out):
            if not is_left_out:
                yield from _cut([post._replace(thread=None) for post in run], labels, taught)


def read_talk(source: Path) -> dict[str, list[Post]]:
    """What people said in each channel, oldest first."""
    messages: dict[str, dict[float, Message]] = defaultdict(dict)
    with open_export(source) as export:
        for channel, file in export.days:
            messages[channel] |= {float(message.ts): message for message in export.read_day(channel, file)}
    names = {id: person.name for id, person in export.people.items()}
    names |= {id: channel.name for id, channel in export.channels.items()}
    posts = {channel: [to_post(found[time], names) for time in sorted(found)] for channel, found in messages.items()}
    return {channel: [post for post in found if post.is_talk] for channel, found in posts.items()}


def month(ts: str) -> str:
    return f"{datetime.fromtimestamp(float(ts), UTC):%Y-%m}"


def _given_labels(rows: list[dict[str, str]]) -> tuple[dict[str, str], set[str]]:
    """A context message that a labelled one replies to is in its discussion."""
    context = {ts: str(row["discussion"]) for row in rows for ts in row.get("replies_to", ())}
    given = {row["ts"]: str(row["discussion"]) for row in rows}
    return context | given, set(given)


def _thread_labels(talk: list[Post]) -> tuple[dict[str, str], set[str]]:
    sizes = Counter(post.thread or post.ts for post in talk)
    labels = {post.ts: post.thread or post.ts for post in talk if sizes[post.thread or post.ts] > 1}
    # What someone typed just before the message that got the thread is the start of the same question.
    for post, before in pairwise(reversed(talk)):
        is_burst = post.author == before.author != "" and post.time - before.time < BURST_SECONDS
        if is_burst and post.ts in labels and not post.thread and before.ts not in labels and not before.thread:
            labels[before.ts] = labels[post.ts]
    return labels, set(labels)


def _cut(talk: list[Post], labels: dict[str, str], taught: set[str]) -> Iterator[Scene]:
    places = [index for index, post in enumerate(talk) if post.ts in taught]
    for start in range(0, len(places), SCENE_MESSAGES):
        part = places[start : start + SCENE_MESSAGES]
        shown = talk[max(0, part[0] - WINDOW) : part[-1] + WINDOW // 4]
        shown_labels = {post.ts: labels[post.ts] for post in shown if post.ts in labels}
        yield Scene(shown, shown_labels, frozenset(talk[index].ts for index in part))
