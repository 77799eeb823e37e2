"""`topicbot import`."""

from pathlib import Path

import click

from bot.cli.options import db_option
from bot.cli.terminal import say


@click.command("import")
@click.argument("source", metavar="EXPORT", type=click.Path(path_type=Path))
@click.option("--private", is_flag=True, help="Load private channels too. Direct messages are never loaded.")
@db_option
def import_(source: Path, private: bool, db: Path | None) -> None:
    """Load a Slack export, zip or folder. Safe to repeat."""
    from bot.ingest.export import open_export
    from bot.ingest.importing import import_export
    from bot.settings import load_settings
    from bot.workspace import open_workspace

    settings = load_settings(db=db)
    is_new = not settings.db.exists()
    try:
        with open_export(source, private=private) as export, open_workspace(settings) as workspace:
            imported = import_export(workspace, export)
    except BaseException:
        if is_new:
            settings.db.unlink(missing_ok=True)
        raise
    say(f"Stored {imported.changed:,} new or changed messages from {imported.channels:,} channels in {settings.db}.")
    if export.records_without_ts:
        say(f"Records skipped for having no ts: {export.records_without_ts:,}.")
    if export.private_left_out:
        say(f"Private channels left out: {export.private_left_out:,}. Add --private to load them.")
    if export.unlisted_folders:
        names = ", ".join(sorted(export.unlisted_folders))
        say(f"Not listed in channels.json, so shown on the command line and never in Slack: {names}.")
