"""Writes to the terminal, where users' text must stay text."""

import json
import re
from collections.abc import Iterable

import click

from bot.render.blocks import Block, for_terminal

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
