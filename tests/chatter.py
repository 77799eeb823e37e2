"""Made-up channel histories for testing the linker: one written by a test, or a long one drawn from a seed."""

import random

from analysis.model import Kind, Message
from bot.markup import to_post

CHANNEL = "C1"
START = 1_780_000_000

_SUBJECTS = [
    "invoice tax rate billing refund",
    "postgres index vacuum replica query",
    "android release crash battery build",
    "calendar sync duplicate timezone event",
    "lunch pizza friday downstairs order",
    "請求書の税率 返金 支払い",
]
_OPENINGS = ["does anyone know why", "thanks,", "I think", "try the", "no,", "hi all, how do I fix", "ok", ""]


def at(seconds):
    return f"{START + seconds}.000100"


def say(seconds, author, text, thread=None, kind=Kind.PERSON):
    """`thread` is when the parent was posted."""
    parent = None if thread is None else at(thread)
    return Message(CHANNEL, at(seconds), author, text, parent, kind, "B1" if kind == Kind.BOT else "")


def as_posts(messages, names=None):
    return [to_post(message, names or {}) for message in messages]


def groups(roots):
    """The discussions, each as the times of its messages."""
    found = {}
    for ts in sorted(roots):
        found.setdefault(roots[ts], []).append(int(float(ts)) - START)
    return list(found.values())


def random_text(chance):
    words = chance.choices(chance.choice(_SUBJECTS).split(), k=chance.randrange(6))
    mention = f"<@U{chance.randrange(9)}> " if chance.random() < 0.2 else ""
    return mention + " ".join([chance.choice(_OPENINGS), *words]) + chance.choice(["", "?", "."])


def random_history(seed, count):
    """Bursts of talk with bots, notices, and threads whose parents may be a bot's, missing or far back."""
    chance, seconds, heads, messages = random.Random(seed), 0, [-500], []
    for _ in range(count):
        seconds += chance.choice([1, 5, 20, 60, 200, 5_000])
        kind = chance.choices([Kind.PERSON, Kind.BOT, Kind.NOTICE], [20, 2, 1])[0]
        thread = chance.choice(chance.choice([heads[-3:], heads])) if chance.random() < 0.25 else None
        if thread is None:
            heads.append(seconds)
        messages.append(say(seconds, f"U{chance.randrange(9)}", random_text(chance), thread, kind))
    return messages
