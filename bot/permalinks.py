"""Builds and reads links to messages, with no call to Slack."""

import re

_PERMALINK = re.compile(r"/archives/([A-Za-z0-9]+)/p([0-9]{1,10})([0-9]{6})(?![0-9])")


def permalink(address: str, channel: str, ts: str, thread: str | None = None) -> str:
    link = f"{address.rstrip('/')}/archives/{channel}/p{ts.replace('.', '')}"
    return f"{link}?thread_ts={thread}&cid={channel}" if thread else link


def find_permalink(text: str) -> tuple[str, str] | None:
    """The channel and ts of the first message link in `text`."""
    match = _PERMALINK.search(text)
    return (match[1], f"{match[2]}.{match[3]}") if match else None
