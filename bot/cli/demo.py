"""`topicbot demo`."""

from pathlib import Path

import click

from bot.cli.terminal import say_blocks


@click.command()
@click.option(
    "--db", type=click.Path(path_type=Path), help="Keep the sample in this new file, to try other commands on."
)
@click.option(
    "--output",
    type=click.Path(path_type=Path, dir_okay=False),
    default="topicbot-map.html",
    show_default=True,
    help="Where the map goes.",
)
def demo(db: Path | None, output: Path) -> None:
    """Try it on a made-up workspace. Shows topics, a digest and a "which discussion" answer, with no token."""
    from bot.demo import run_demo

    say_blocks(run_demo(db, output))
