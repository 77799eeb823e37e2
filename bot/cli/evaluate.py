"""`topicbot evaluate`."""

from pathlib import Path
from typing import get_args

import click

from analysis.model import DiscussionMethod
from bot.cli import evaluate_topics
from bot.cli.options import db_option, json_option, period_argument, period_of, stored_workspace, tz_option
from bot.cli.terminal import say, say_json


class DiscussionsByDefault(click.Group):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        is_named = args and args[0] in (*self.commands, *ctx.help_option_names)
        return super().parse_args(ctx, args if is_named else ["discussions", *args])


@click.group(cls=DiscussionsByDefault, commands=evaluate_topics.COMMANDS)
def evaluate() -> None:
    """Score the methods on the stored workspace. With no command, runs `evaluate discussions`."""


@evaluate.command()
@period_argument
@click.option(
    "--method",
    "methods",
    multiple=True,
    type=click.Choice(get_args(DiscussionMethod), case_sensitive=False),
    help="Score this method beside the linker and the silence rule. Repeat for more.  [default: all]",
)
@click.option("--plots", metavar="FOLDER", type=click.Path(file_okay=False, path_type=Path), help="Draw plots there.")
@db_option
@tz_option
@json_option
def discussions(
    period: str, methods: tuple[str, ...], plots: Path | None, db: Path | None, tz: str | None, as_json: bool
) -> None:
    """Hide the threads of PERIOD, and score how well each method finds them again.

    PERIOD defaults to the month with the most replies in the last year of talk.
    """
    from bot.evaluation import discussion_reports as reports
    from bot.evaluation.discussions import busiest_month, compare_methods
    from bot.progress import announce

    with stored_workspace(db, tz) as workspace:
        scored = period_of(workspace, period) if period else busiest_month(workspace)
        comparison = compare_methods(workspace, scored, methods or get_args(DiscussionMethod))
    if as_json:
        say_json(reports.as_json(comparison))
    else:
        say(reports.as_text(comparison))
    for path in reports.save_plots(comparison, plots) if plots else []:
        announce(f"Drew {path}.")
