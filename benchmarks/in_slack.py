"""`topicbot serve` as a process, through the fake Slack."""

import random
import shutil
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from analysis.model import DAY, Period
from benchmarks.measuring import fresh, report
from bot.permalinks import permalink
from storage.changes import relink_everything
from storage.database import Database, opened
from storage.messages import messages_between
from storage.stale import Step, has_changes, has_stale, redo_step
from tests.fake_slack import ADDRESS, FakeSlack, Serve
from tests.fake_slack.asking import Exchange

ROUNDS = 10
# The fake enforces Slack's rate limits here, and each request lists the asker's channels: 50 calls a minute.
PAUSE_SECONDS = 1.3
LIVE_EVENTS = 10_000
SLACKS_CAP_A_SECOND = 30_000 / 3600
SEARCHES = ["email template", "how do I deploy", "the", "slow page load", "programming language", "プラグイン"]


@contextmanager
def serving(folder: Path, export: Path, db: Path) -> Iterator[tuple[FakeSlack, Serve]]:
    with FakeSlack() as slack:
        slack.load_export(export)
        slack.faults.minute = 60
        serve = Serve(slack, folder)
        shutil.copy(db, fresh(serve.db))
        try:
            yield slack, serve
        finally:
            serve.kill()


def answering(folder: Path, export: Path, db: Path, label: str) -> None:
    chance, waits, acks, rebuilding = random.Random(0), defaultdict(list), [], 0
    with serving(folder, export, db) as (slack, serve), opened(serve.db) as store:
        relink_everything(store)
        for step in Step:
            redo_step(store, step)
        serve.start()
        slack.wait(slack.posts, 120)
        for _ in range(ROUNDS):
            channel = chance.choice(sorted(slack.channels.keys() - {id for id in slack.channels if id[0] == "D"}))
            person = chance.choice(
                sorted(
                    member for member in slack.channels[channel].members if member[1].isdigit() and member[2].isdigit()
                )
            )
            said = [
                m
                for m in messages_between(store, channel, Period(time.time() - 90 * DAY, time.time()))
                if m.kind == "person"
            ]
            link = permalink(ADDRESS, channel, chance.choice(said).ts if said else "1.000000")
            for name, ask in _requests(slack, person, channel, link, chance.choice(SEARCHES)).items():
                time.sleep(PAUSE_SECONDS)
                began, exchange = time.perf_counter(), ask()
                answer = exchange.answer(timeout=60)
                waits[name].append(time.perf_counter() - began)
                if "went wrong" in answer.text or "could not check" in answer.text:
                    raise SystemExit(f"{name} failed: {answer.text}\n{serve.log}")
                acks += [exchange.ack_seconds()] if exchange.envelope else []
                rebuilding += has_changes(store) or any(has_stale(store, step) for step in Step)
    for name, seconds in waits.items():
        report(
            f"{label}: {name}",
            f"median {sorted(seconds)[len(seconds) // 2]:.2f} s",
            f"slowest {max(seconds) / 3:.2f} of Slack's 3 s",
        )
    every = [second for seconds in waits.values() for second in seconds]
    within = sum(second <= 1 for second in every) / len(every)
    report(
        f"{label}: {len(every)} requests, {rebuilding} during a rebuild",
        f"{within:.0%} within 1 s",
        f"slowest ack {max(acks) / 3:.2f} of Slack's 3 s",
    )


def _requests(slack: FakeSlack, person: str, channel: str, link: str, words: str) -> dict[str, Callable[[], Exchange]]:
    # Thirty days stand for `this-month` at its fullest, whatever today's date.
    typed = {
        "topics": "30d",
        "which": link,
        "search": f"search {words}",
        "catch-up": "catch-up",
        "unanswered": "unanswered",
        "digest preview": "digest",
    }
    commands = {name: lambda text=text: slack.command(person, channel, text) for name, text in typed.items()}
    return commands | {"Home": lambda: slack.open_home(person)}


def live_events(folder: Path, export: Path, db: Path, label: str) -> None:
    chance = random.Random(0)
    with serving(folder, export, db) as (slack, serve), opened(serve.db) as store:
        channels = sorted(slack.channels)[:100]
        person = min(slack.channels[channels[0]].members)
        texts = [message["text"] for channel in channels for message in slack.messages(channel)]
        serve.start()
        slack.wait(slack.posts, 120)
        began, posted = time.time(), defaultdict(set)
        for _ in range(LIVE_EVENTS):
            channel = chance.choice(channels)
            posted[channel].add(slack.post(channel, person, chance.choice(texts)))
        while (missing := _missing(store, posted, began)) and time.time() - began < 300:
            time.sleep(0.25)
        rate = LIVE_EVENTS / (time.time() - began)
    report(
        f"{label}: {LIVE_EVENTS:,} live events",
        f"{rate:,.0f} a second, {missing} lost",
        f"{rate / SLACKS_CAP_A_SECOND:.0f}x Slack's cap",
    )


def _missing(store: Database, posted: dict[str, set[str]], since: float) -> int:
    after = Period(since - 1, float("inf"))
    return sum(
        len(sent - {message.ts for message in messages_between(store, id, after)}) for id, sent in posted.items()
    )
