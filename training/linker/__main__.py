"""Retrains the discussion linker: python -m training.linker EXPORT_OR_FOLDER... [--leave-out NAME=YYYY-MM]...

An export is labelled by NAME.labels.jsonl beside it ({channel, ts, discussion} a line), or else by its own threads.
"""

import random
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

import click
import numpy as np

from analysis.errors import InputError
from analysis.linker.model import SHIPPED, Model, save_model
from bot.progress import progress
from training.linker.corpus import read_scenes
from training.linker.examples import Lesson
from training.linker.fitting import fit, joined
from training.linker.scenes import Scene, variations
from training.linker.words import build_lexicon

REPLY_WIDTHS, REPLY_EPOCHS = (64, 32), 6
CHOICE_WIDTHS, CHOICE_EPOCHS = (192, 64), 6
COPIES = 3  # how many times each scene is varied
MIN_MESSAGES = 200


def train(scenes: Sequence[Scene], seed: int) -> Model:
    varying, hiding = random.Random(seed), np.random.default_rng(seed)
    lexicon = build_lexicon(scenes)

    def lessons() -> Iterator[Lesson]:
        for scene in progress([*scenes] * COPIES, "Reading", "scenes"):
            yield from (Lesson(varied, lexicon) for varied in variations(scene, varying) if varied.questions())

    replies = fit(
        joined([part for lesson in lessons() for part in lesson.reply_examples()]), REPLY_WIDTHS, REPLY_EPOCHS, seed
    )
    # The scenes are varied afresh, so that the drafts hold mistakes like those made in use.
    examples = joined([part for lesson in lessons() for part in lesson.choice_examples(replies, hiding)])
    return Model(lexicon, replies, fit(examples, CHOICE_WIDTHS, CHOICE_EPOCHS, seed))


def _scenes(sources: Sequence[Path], leave_out: Sequence[str]) -> list[Scene]:
    exports = [path for source in sources for path in (sorted(source.glob("*.zip")) if source.is_dir() else [source])]
    months: dict[str, list[str]] = {export.stem: [] for export in exports}
    for text in leave_out:
        name, _, month = text.partition("=")
        if name not in months or not re.fullmatch(r"\d{4}-(0[1-9]|1[0-2])", month):
            raise InputError(f"--leave-out {text}: expected NAME=YYYY-MM, where NAME.zip is one of the exports.")
        months[name].append(month)
    scenes = [scene for export in exports for scene in read_scenes(export, months[export.stem])]
    if sum(len(scene.taught) for scene in scenes) < MIN_MESSAGES:
        raise InputError(f"The exports hold fewer than {MIN_MESSAGES} labelled or threaded messages.")
    return scenes


@click.command(help=__doc__)
@click.argument("sources", nargs=-1, required=True, type=click.Path(exists=True, path_type=Path))
@click.option("--leave-out", multiple=True, help="A month (UTC) of one export that is kept for evaluation.")
@click.option(
    "--output", type=click.Path(dir_okay=False, path_type=Path), default=SHIPPED, help="By default, the package's."
)
@click.option("--seed", default=0)
def main(sources: Sequence[Path], leave_out: Sequence[str], output: Path, seed: int) -> None:
    try:
        scenes = _scenes(sources, leave_out)
    except InputError as error:
        raise click.UsageError(str(error)) from error
    save_model(train(scenes, seed), output)
    click.echo(f"Trained on {sum(len(scene.taught) for scene in scenes):,} messages, and wrote {output}.")


if __name__ == "__main__":
    main()
