"""How the cost grows with the workspace, and with one message."""

import random
import sys
import time
import timeit
from collections.abc import Callable
from datetime import UTC, datetime
from functools import partial
from pathlib import Path

from analysis.errors import InputError
from analysis.model import Message
from analysis.quotes import open_question, opening
from analysis.words import terms
from benchmarks.measuring import Cost, fresh, report, run, topicbot
from benchmarks.workspaces import build, real_channels, varied
from bot.ingest.payloads import to_message
from bot.markup import to_post
from bot.periods import parse_period
from bot.render.text import literal
from storage.channels import all_channels
from storage.database import opened, transaction
from storage.messages import save_messages

NEW_MESSAGES = 100

_SCHEDULED_ANALYSIS = """
import os, pathlib, sys
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
from bot.pipeline.run import analyse
from bot.settings import Settings
from bot.workspace import open_workspace
from storage.stale import Step
with open_workspace(Settings(db=pathlib.Path(sys.argv[1]))) as workspace:
    analyse(workspace, *Step)
"""


def export_of(folder: Path, size: int) -> Path:
    target = folder / f"{size}.zip"
    if not target.exists():
        build(target, size, real_channels())
    return target


def growing(folder: Path, sizes: list[int]) -> None:
    """Leaves each store, analysed, in the folder."""
    smaller: Cost | None = None
    for size in sizes:
        db = fresh(folder / f"{size}.db")
        imported = topicbot("import", export_of(folder, size), "--db", db)
        listed = topicbot("topics", "all", "--json", "--db", db)
        both = imported + listed
        steps = (
            f"{both.seconds / smaller.seconds:.1f}x the time, {both.megabytes / smaller.megabytes:.2f}x the memory"
            if smaller
            else ""
        )
        report(f"{size:,} messages: import", imported)
        report(f"{size:,} messages: import, then topics all", both, steps)
        smaller = both
        listed_again = topicbot("topics", "all", "--json", "--db", db)
        indexed = run(sys.executable, "-c", _SCHEDULED_ANALYSIS, db)
        full = Cost(listed.seconds - listed_again.seconds, listed.megabytes) + indexed
        report(
            f"{size:,} messages: full analysis, with the search index",
            full,
            f"{db.stat().st_size / 2**20:,.0f} MB on disk",
        )
        _add_messages(db)
        update = run(sys.executable, "-c", _SCHEDULED_ANALYSIS, db)
        report(
            f"{size:,} messages: analysis of {NEW_MESSAGES} new ones, from cold",
            update,
            f"{update.seconds / full.seconds:.2%} of the full",
        )


def _add_messages(db_file: Path) -> None:
    chance, said = random.Random(0), [message for channel in real_channels() for message in channel if message.text]
    with opened(db_file) as db, transaction(db):
        channels = chance.choices(sorted(all_channels(db)), k=NEW_MESSAGES)
        texts = [varied(message.text, 0, chance) for message in chance.sample(said, NEW_MESSAGES)]
        times = [f"{time.time() - NEW_MESSAGES + n:.6f}" for n in range(NEW_MESSAGES)]
        save_messages(db, map(Message, channels, times, [f"U000{n % 30:05d}" for n in range(NEW_MESSAGES)], texts))


def long_messages() -> None:
    """Four times the text should take about four times as long. A quadratic step would take sixteen."""
    steps: dict[str, Callable[[str], object]] = {
        "reading and masking": lambda text: to_message("C1", {"ts": "1.0", "text": text}),
        "cleaning markup": lambda text: to_post(Message("C1", "1.0", "U1", text), {}),
        "words": terms,
        "quoting": _quote,
        "escaping": partial(literal, limit=100_000),
        "reading a period": _period,
    }
    pieces = [
        *"<>*_~`:&a1 .\n-/@?日",
        "<a|",
        "<@U1>",
        ":a",
        "a:",
        "*a ",
        "```",
        "http://",
        "password is ",
        "key=",
        "eyJa-",
        "://a:",
        "xoxb-",
        "hi ",
    ]
    for name, step in steps.items():
        costs = {
            piece: [
                min(timeit.repeat(partial(step, (piece * n)[:n]), timer=time.process_time, number=1, repeat=3))
                for n in (10_000, 40_000)
            ]
            for piece in pieces
        }
        piece, (short, long) = max(costs.items(), key=lambda item: item[1][1])
        report(
            f"{name}, 40,000 characters, at worst ({piece!r})",
            f"{long * 1000:.1f} ms",
            f"{long / short:.1f}x 10,000 characters",
        )


def _quote(text: str) -> object:
    talk = [to_post(Message("C1", "1.0", "U1", text), {})]
    return opening(talk), open_question(talk)


def _period(text: str) -> object:
    try:
        return parse_period(text, datetime.now(UTC))
    except InputError:
        return None
