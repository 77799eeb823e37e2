"""Writes to the terminal, where users' text must stay text."""

import json
import re
from collections.abc import Iterable, Sequence
from dataclasses import asdict
from typing import TYPE_CHECKING

import click

from analysis.model import Activity
from bot.render.blocks import Block, for_terminal

if TYPE_CHECKING:
    from bot.workspace import Workspace

_CARDS_AT_ONCE = 500

# Control characters start escape sequences, and direction overrides reorder the rest of the line.
_CONTROLS = re.compile("[\0-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def printable(text: str) -> str:
    return _CONTROLS.sub("", text)


def say(text: str = "") -> None:
    click.echo(printable(text))


def say_json(value: object) -> None:
    print(json.dumps(value))


def say_blocks(blocks: Iterable[Block]) -> None:
    say(for_terminal(blocks))


def say_cards(
    workspace: "Workspace", discussions: Sequence[Activity], as_json: bool, if_none: str, *, questions: bool = False
) -> None:
    """With `as_json`, a line for each discussion."""
    from bot.render.discussions import card_block
    from bot.reports.cards import cards

    if not discussions and not as_json:
        say(if_none)
    for start in range(0, len(discussions), _CARDS_AT_ONCE):
        for card in cards(workspace, discussions[start : start + _CARDS_AT_ONCE], questions=questions).values():
            if as_json:
                say_json({"permalink": card.opening.link} | asdict(card))
            else:
                say(for_terminal([card_block(card, workspace.settings.timezone)]) + "\n")
