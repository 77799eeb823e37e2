"""The entry point. Each command lives in the module that `COMMANDS` names, which is imported only to run it."""

import gc
import os
import sqlite3
import sys
from importlib import import_module

import click

from analysis.errors import InputError
from bot.cli.terminal import printable

COMMANDS = {
    "demo": "demo",
    "serve": "operating",
    "import": "importing",
    "topics": "listing",
    "discussions": "listing",
    "which": "reading",
    "digest": "reading",
    "catch-up": "reading",
    "search": "reading",
    "unanswered": "reading",
    "map": "mapping",
    "evaluate": "evaluate",
    "coherence": "coherence",
    "status": "operating",
    "doctor": "operating",
    "health": "operating",
    "backup": "operating",
    "forget": "operating",
}


class Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        module = vars(import_module(f"bot.cli.{COMMANDS[cmd_name]}"))
        return next(value for value in module.values() if isinstance(value, click.Command) and value.name == cmd_name)


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="topicbot")
def topicbot() -> None:
    """Tell people what their Slack workspace talked about. Start with `topicbot demo`."""


def main() -> None:
    # The matrices are small, so more threads only spin; one thread also gives the same sums on every machine.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Analysis makes many small objects and few cycles. Looking for cycles after every 700 costs 4% of a run.
    gc.set_threshold(50_000)
    try:
        sys.exit(topicbot(prog_name="topicbot", standalone_mode=False))
    except click.exceptions.NoArgsIsHelpError as error:
        click.echo(error.format_message())
    except click.ClickException as error:
        _fail(error.format_message(), 2)
    except InputError as error:
        _fail(str(error), 2)
    except sqlite3.OperationalError as error:
        _fail(f"The database could not be used ({error}). What it held is intact. Check that its disk has room.", 1)
    except OSError as error:
        _fail(str(error), 1)
    except click.Abort:
        _fail("Interrupted.", 130)


def _fail(reason: str, status: int) -> None:
    click.echo(f"topicbot: {printable(' '.join(reason.splitlines()))}", err=True)
    sys.exit(status)
