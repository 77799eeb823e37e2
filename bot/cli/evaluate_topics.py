"""The commands of `topicbot evaluate` that score topics."""

from pathlib import Path
from typing import TYPE_CHECKING, get_args

import click

from analysis.errors import InputError
from analysis.model import DiscussionMethod
from bot.cli.options import db_option, json_option, period_argument, period_of, stored_workspace, tz_option
from bot.cli.terminal import say, say_json

if TYPE_CHECKING:
    from analysis.model import Period
    from bot.evaluation.coherence import Study
    from bot.evaluation.topics import TopicComparison
    from bot.workspace import Workspace

TOPIC_COUNTS = (10, 20, 30, 40, 50, 60)
MAX_TOPICS = 500

_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
_FOLDER = click.Path(file_okay=False, path_type=Path)
_plots_option = click.option("--plots", metavar="FOLDER", type=_FOLDER, help="Draw plots there.")
_unread_db_option = click.option("--db", type=click.Path(), expose_value=False, help="Accepted, and not read.")


@click.command()
@period_argument
@click.option(
    "--method",
    "methods",
    multiple=True,
    type=click.Choice(get_args(DiscussionMethod), case_sensitive=False),
    help="Run LDA on this method's discussions. Repeat for more.  [default: the one that is set]",
)
@click.option(
    "--count",
    "counts",
    multiple=True,
    type=click.IntRange(2, MAX_TOPICS),
    default=TOPIC_COUNTS,
    show_default=True,
    help="A number of topics. Repeat for more.",
)
@click.option("--reference", metavar="TEXT", type=_FILE, help="Count coherence in this text, not in the workspace.")
@_plots_option
@db_option
@tz_option
@json_option
def topics(
    period: str,
    methods: tuple[str, ...],
    counts: tuple[int, ...],
    reference: Path | None,
    plots: Path | None,
    db: Path | None,
    tz: str | None,
    as_json: bool,
) -> None:
    """Score the topic methods on PERIOD by coherence and held-out likelihood.

    PERIOD defaults to the month with the most replies in the last year of talk.
    """
    from bot.evaluation.topics import compare_topic_methods

    with stored_workspace(db, tz) as workspace:
        methods = methods or (workspace.settings.discussion_method,)
        comparison = compare_topic_methods(workspace, _period(workspace, period), methods, sorted({*counts}), reference)
    _show(comparison, as_json, plots and plots / "topics.png")


@click.command("coherence")
@click.argument("source", metavar="RATED.jsonl", type=_FILE)
@click.option("--reference", required=True, metavar="TEXT", type=_FILE, help="Plain or .gz text, a document a line.")
@_plots_option
@_unread_db_option
@json_option
def coherence_study(source: Path, reference: Path, plots: Path | None, as_json: bool) -> None:
    """Rank, select and cluster the eleven coherence features on rated topics.

    Each line is like {"words": ["table", "row", "column"], "rating": 2.8}. Needs the wordnet extra.
    """
    from bot.evaluation.coherence import study_coherence
    from bot.evaluation.rated_topics import read_topics

    _show(study_coherence(read_topics(source), reference), as_json, plots and plots / f"roc-{source.stem}.png")


@click.command("intrusion-sheets")
@period_argument
@click.option(
    "--output", required=True, metavar="FOLDER", type=_FOLDER, help="Where to write the sheets and their key."
)
@db_option
@tz_option
def intrusion_sheets(period: str, output: Path, db: Path | None, tz: str | None) -> None:
    """Write word- and topic-intrusion sheets for people to fill in.

    They quote the public channels of PERIOD. Give each rater a copy of the sheets, and keep the key.
    """
    from bot.evaluation.intrusion import draw_questions
    from bot.evaluation.sheets import write_sheets

    with stored_workspace(db, tz) as workspace:
        *sheets, key = write_sheets(output, draw_questions(workspace, _period(workspace, period)))
    say(f"Wrote {' and '.join(map(str, sheets))}. Keep {key} from the raters.")
    say(f"Score their copies with `topicbot evaluate intrusion-scores SHEET... --key {key}`.")


@click.command("intrusion-scores")
@click.argument("sheets", metavar="SHEET...", nargs=-1, required=True, type=_FILE)
@click.option("--key", required=True, type=_FILE, help="The key.json that was written with the sheets.")
@_unread_db_option
@json_option
def intrusion_scores(sheets: tuple[Path, ...], key: Path, as_json: bool) -> None:
    """Score filled-in intrusion sheets. Blank answers are skipped."""
    from analysis.intrusion import IntrusionScore, score_answers
    from bot.evaluation.sheets import read_answers, read_key
    from bot.evaluation.tables import table

    questions = read_key(key)
    scores = score_answers(answer for sheet in dict.fromkeys(sheets) for answer in read_answers(sheet, questions))
    if not scores:
        raise InputError('The sheets hold no answers. Type a letter in the "answer" column of each row.')
    if as_json:
        say_json({"scores": [score._asdict() for score in scores]})
    else:
        say(table([field.replace("_", " ") for field in IntrusionScore._fields], scores))


def _period(workspace: "Workspace", text: str) -> "Period":
    from bot.evaluation.discussions import busiest_month

    return period_of(workspace, text) if text else busiest_month(workspace)


def _show(result: "Study | TopicComparison", as_json: bool, plot: Path | None) -> None:
    from bot.progress import announce

    if as_json:
        say_json(result.as_json())
    else:
        say(result.as_text())
    if plot:
        result.plot(plot)
        announce(f"Drew {plot}.")


COMMANDS = (topics, coherence_study, intrusion_sheets, intrusion_scores)
