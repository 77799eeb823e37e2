"""`topicbot map`."""

from pathlib import Path

import click

from analysis.errors import InputError
from bot.cli.options import db_option, period_argument, period_of, stored_workspace, tz_option
from bot.cli.terminal import say


@click.command("map")
@period_argument
@click.option(
    "--output",
    type=click.Path(dir_okay=False, path_type=Path),
    default="topicbot-map.html",
    show_default=True,
    help="The file to write.",
)
@click.option("--openers-only", is_flag=True, help="Keep only each discussion's opening sentence, and links.")
@tz_option
@db_option
def map_command(period: str, output: Path, openers_only: bool, tz: str | None, db: Path | None) -> None:
    """Write a zoomable map of a period's topics, as one HTML file."""
    from bot.audience import whole_store
    from bot.map import map_html, refuse_oversized, write_map
    from bot.pipeline.run import analyse
    from storage.stale import Step

    # A slip of the keyboard must not put a web page in place of the database or the export.
    if output.exists() and output.suffix.lower() not in (".html", ".htm"):
        raise InputError(f"{output} exists and is not an .html file. Give --output another name.")
    if not output.parent.is_dir():
        raise InputError(f"There is no folder {output.parent} to write the map in.")
    with stored_workspace(db, tz) as workspace:
        audience, dates = whole_store(workspace.channels), period_of(workspace, period)
        refuse_oversized(workspace, audience, dates)
        analyse(workspace, Step.TOPICS)
        write_map(output, map_html(workspace, audience, dates, openers_only=openers_only))
    say(f"Wrote the map of {dates.name} to {output}. Open it in a browser.")
