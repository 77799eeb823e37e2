"""Small Slack exports, and the command line to feed them to."""

import json
import sys
import zipfile
from collections import namedtuple

import pytest

from bot.cli.main import main

Result = namedtuple("Result", "status out err")

GENERAL = {"id": "C1", "name": "general"}


def record(ts, text="hello", user="U1", **fields):
    return {"type": "message", "ts": ts, "user": user, "text": text, **fields}


def write_zip(path, files):
    """`files` holds bytes, or values to write as JSON."""
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content if isinstance(content, bytes) else json.dumps(content))
    return path


@pytest.fixture
def topicbot(monkeypatch, capsys):
    """Runs the command line in this process."""

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["topicbot", *map(str, arguments)])
        with pytest.raises(SystemExit) as stop:
            main()
        return Result(stop.value.code or 0, *capsys.readouterr())

    return run
