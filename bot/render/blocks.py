"""Block Kit's pieces, and its limits."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from bot.render.text import as_terminal_text, shortened

Block = dict[str, Any]

# Slack allows 50 blocks, and has refused messages whose blocks came to about 11,000 characters.
MAX_BLOCKS = 50
MAX_CHARACTERS = 10_000
MAX_TEXT = 3_000
# Kept free in a list for what follows it: the count of what was cut, hints and caveats.
_TAIL_BLOCKS, _TAIL_CHARACTERS = 6, 1_200


@dataclass(frozen=True)
class Reply:
    """`text` is what a notification shows. It never quotes anyone, since the bot stores its own posts too."""

    text: str
    blocks: list[Block]


def notice(mrkdwn: str) -> Reply:
    return Reply(mrkdwn, [section(mrkdwn)])


def plain_text(text: str, limit: int) -> Block:
    return {"type": "plain_text", "text": shortened(text, limit) or "…", "emoji": False}


def header(text: str) -> Block:
    return {"type": "header", "text": plain_text(text, 150)}


def section(mrkdwn: str, accessory: Block | None = None) -> Block:
    return {"type": "section", "text": _mrkdwn(mrkdwn)} | ({"accessory": accessory} if accessory else {})


def context(mrkdwn: str) -> Block:
    return {"type": "context", "elements": [_mrkdwn(mrkdwn)]}


def image(file: str, description: str) -> Block:
    return {"type": "image", "slack_file": {"id": file}, "alt_text": description}


def button(label: str, action: str, **values: Any) -> Block:
    """An action id must be unique in its block, so the label is part of it."""
    state = {key: value for key, value in values.items() if value is not None}
    return {
        "type": "button",
        "text": plain_text(label, 75),
        "action_id": f"{action}:{label}",
        "value": json.dumps(state, separators=(",", ":"), ensure_ascii=False),
    }


def actions(*buttons: Block | None) -> list[Block]:
    present = list(filter(None, buttons))
    return [{"type": "actions", "elements": present}] if present else []


def fitting(others: Sequence[Block], items: Iterable[Block]) -> list[Block]:
    """As many of `items` as fit in one message beside `others`, with room left for a few notes."""
    taken: list[Block] = []
    size = _size(others) + _TAIL_CHARACTERS
    for item in items:
        size += _size([item])
        if size > MAX_CHARACTERS or len(others) + len(taken) + _TAIL_BLOCKS >= MAX_BLOCKS:
            break
        taken.append(item)
    return taken


def for_terminal(blocks: Iterable[Block]) -> str:
    paragraphs = []
    for block in blocks:
        if block["type"] == "header":
            paragraphs.append(f"\n{block['text']['text']}\n{'─' * len(block['text']['text'])}")
        elif block["type"] == "section":
            paragraphs.append("\n" + as_terminal_text(block["text"]["text"]))
        elif block["type"] == "context":
            paragraphs.append(as_terminal_text(block["elements"][0]["text"]))
    return "\n".join(paragraphs).strip("\n")


def _mrkdwn(text: str) -> Block:
    # No escape or link spans lines, so whole lines can be dropped safely.
    if len(text) > MAX_TEXT:
        text = text[: MAX_TEXT - 2].rpartition("\n")[0] + "\n…"
    # Without `verbatim`, Slack turns a bare @channel into a ping.
    return {"type": "mrkdwn", "text": text, "verbatim": True}


def _size(blocks: Sequence[Block]) -> int:
    return len(json.dumps(blocks, ensure_ascii=False))
