"""Puts people's text into Slack's mrkdwn so that it stays text, and words counts and dates."""

import re
from collections.abc import Sequence
from datetime import datetime, tzinfo

# mrkdwn has no escape for its style marks, so look-alikes stand in. An underscore inside a word is no mark.
_LOOK_ALIKES = str.maketrans({"*": "∗", "~": "∼", "`": "ˋ", "&": "&amp;", "<": "&lt;", ">": "&gt;"})
_LOOSE_UNDERSCORE = re.compile(r"(?<![A-Za-z0-9])_|_(?![A-Za-z0-9])")
_LINK = re.compile(r"<([^<>|]+)\|([^<>]*)>")
_ADDRESS = re.compile(r"https?://(?:www\.)?([!-~]+)")
_ORIGINALS = str.maketrans({"*": None, "`": None, "∗": "*", "∼": "~", "ˋ": "`", "＿": "_"})


def shortened(text: str, limit: int) -> str:
    """On one line, and cut between words where one ends near the limit."""
    text = " ".join(text.split())
    if len(text) <= limit:
        return text
    space = text.rfind(" ", limit * 2 // 3, limit)
    return text[: space if space > 0 else limit - 1] + "…"


def literal(text: str, limit: int = 80) -> str:
    """Cut first and escaped last, so that no escape is cut in half."""
    return _LOOSE_UNDERSCORE.sub("＿", shortened(text, limit)).translate(_LOOK_ALIKES)


def link(address: str, text: str, limit: int = 160) -> str:
    """A web address in `text` loses its scheme and its tail, so that it does not seem to be where the link leads."""
    text = _ADDRESS.sub(lambda match: shortened(match[1], 48), text)
    return f"<{address.replace('&', '&amp;')}|{literal(text, limit) or '(an emoji or a file)'}>"


def as_terminal_text(mrkdwn: str) -> str:
    """Our own mrkdwn, for a terminal: each link's address goes on a line of its own."""
    lines = []
    for line in mrkdwn.splitlines():
        lines += [_LINK.sub(r"\2", line).translate(_ORIGINALS), *(f"    {url}" for url, _ in _LINK.findall(line))]
    return "\n".join(lines).replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&")


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun if number == 1 else 'people' if noun == 'person' else noun + 's'}"


def listed(names: Sequence[str], most: int = 3, prefix: str = "") -> str:
    shown = ", ".join(prefix + literal(name, 32) for name in names[:most])
    return f"{shown} +{len(names) - most}" if len(names) > most else shown


def dotted(*parts: str | None) -> str:
    return "  ·  ".join(filter(None, parts))


def day(time: float, zone: tzinfo | None) -> str:
    moment = datetime.fromtimestamp(time, zone)
    return f"{moment.day} {moment:%b %Y}"


def moment(time: float, zone: tzinfo | None) -> str:
    return f"{day(time, zone)}, {datetime.fromtimestamp(time, zone):%H:%M}"


def span(first: float, last: float, zone: tzinfo | None) -> str:
    """Such as "3–9 May 2019": what the two days share is said once."""
    start, end = day(first, zone).split(), day(last, zone).split()
    while start and start[-1] == end[len(start) - 1]:
        start.pop()
    return ("–" if len(start) == 1 else " – ").join(filter(None, (" ".join(start), " ".join(end))))
