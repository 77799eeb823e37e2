"""The options that commands share, and the workspace and period that they name."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from analysis.errors import InputError

if TYPE_CHECKING:
    from analysis.model import Period
    from bot.workspace import Workspace

db_option = click.option("--db", type=click.Path(path_type=Path), help="The database file.  [default: topicbot.db]")
tz_option = click.option("--tz", metavar="ZONE", help="The time zone in which days begin, such as Europe/Helsinki.")
json_option = click.option("--json", "as_json", is_flag=True, help="Print only JSON.")


@contextmanager
def stored_workspace(db: Path | None, tz: str | None = None, **overrides: Any) -> Iterator["Workspace"]:
    """Open a database that exists already: a mistyped name must not leave an empty one behind."""
    from bot.settings import load_settings
    from bot.workspace import open_workspace

    settings = load_settings(db=db, timezone=tz, **overrides)
    if not settings.db.exists():
        raise InputError(f"There is no database at {settings.db}. Run `topicbot import EXPORT` or `topicbot serve`.")
    with open_workspace(settings) as workspace:
        yield workspace


def period_of(workspace: "Workspace", text: str) -> "Period":
    from bot.periods import parse_period

    return parse_period(text, datetime.now(workspace.settings.timezone))
