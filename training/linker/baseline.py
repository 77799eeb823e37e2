"""Prints the silence rule's discussions as JSON lines: python -m training.linker.baseline EXPORT SECONDS"""

import json
from pathlib import Path

import click

from analysis.silence import split_at_silences
from training.linker.corpus import read_talk


@click.command(help=__doc__)
@click.argument("export", type=click.Path(exists=True, path_type=Path))
@click.argument("seconds", type=float)
def main(export: Path, seconds: float) -> None:
    for channel, talk in read_talk(export).items():
        for ts, root in split_at_silences(talk, seconds).items():
            click.echo(json.dumps({"channel": channel, "ts": ts, "discussion": f"{channel}-{root}"}))


if __name__ == "__main__":
    main()
