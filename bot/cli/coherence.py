"""`topicbot coherence`."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import click

from analysis.errors import InputError
from bot.cli.options import json_option
from bot.cli.terminal import say, say_json

Ruling = dict[str, Any]


@click.command()
@click.argument("source", metavar="TOPICS.jsonl", type=click.Path(path_type=Path))
@click.option(
    "--reference",
    required=True,
    metavar="TEXT",
    type=click.Path(path_type=Path),
    help="Plain or .gz text, a document a line.",
)
@click.option(
    "--method",
    type=click.Choice(["calibrated", "kmeans"]),
    default="calibrated",
    show_default=True,
    help="calibrated judges each topic on its own; kmeans always splits the topics into a better and a worse group.",
)
@click.option(
    "--features",
    metavar="NAMES",
    help="What kmeans groups by: all, paper (pmi,jcn,path,wup), or a list from pmi, umass, cosine, dice, jaccard "
    "and, with WordNet, path, lch, wup, res, lin, jcn.  [default: pmi]",
)
@click.option("--db", type=click.Path(), expose_value=False, help="Accepted as by every command, and not read.")
@json_option
def coherence(source: Path, reference: Path, method: str, features: str | None, as_json: bool) -> None:
    """Judge whether each list of words is one topic.

    Each line is like {"words": ["table", "row", "column"]}. Lines that also have people's "rating", from 1 to 3,
    are compared with the verdicts.
    """
    from analysis.words import words
    from bot.evaluation.rated_topics import read_reference, read_topics
    from bot.progress import progress

    if features is not None and method != "kmeans":
        raise InputError("--features is for --method kmeans.")
    topics = read_topics(source)
    lists = [topic.words for topic in topics]
    documents = map(words, progress(read_reference(reference), "Reading the reference", "documents"))
    rulings = _by_kmeans(lists, documents, features or "pmi") if method == "kmeans" else _calibrated(lists, documents)
    for topic, ruling in zip(lists, rulings, strict=True):
        if as_json:
            say_json({"words": topic} | ruling)
        else:
            say(_line(topic, ruling))
    if not as_json:
        _say_agreement([ruling["coherent"] for ruling in rulings], [topic.is_coherent for topic in topics])


def _calibrated(topics: Sequence[Sequence[str]], documents: Iterable[Sequence[str]]) -> list[Ruling]:
    from analysis.coherence.judge import judge_topics

    return [verdict._asdict() for verdict in judge_topics(topics, documents)]


def _by_kmeans(topics: Sequence[Sequence[str]], documents: Iterable[Sequence[str]], typed: str) -> list[Ruling]:
    from analysis.coherence.features import FROM_WORDNET, describe_topics, feature_names
    from analysis.coherence.selection import split_topics
    from analysis.coherence.wordnet import load_wordnet, wordnet_folder

    names = feature_names(typed)
    # Installing WordNet adds to the features that are shown, and never changes a verdict.
    wordnet = load_wordnet() if wordnet_folder() or set(names) & set(FROM_WORDNET) else None
    features = describe_topics(topics, documents, wordnet)
    verdicts = split_topics(features, names).coherent
    return [{"coherent": verdict, "features": values} for verdict, values in zip(verdicts, features, strict=True)]


def _line(topic: Sequence[str], ruling: Ruling) -> str:
    listed = ", ".join(" ".join(word.split()) for word in topic)
    if not ruling.get("has_evidence", True):
        return f"{'too little evidence':<19}  {listed}"
    chance = f"{ruling['probability']:.0%}" if "probability" in ruling else ""
    return f"{'coherent' if ruling['coherent'] else 'incoherent':<15}{chance:>4}  {listed}"


def _say_agreement(verdicts: Sequence[bool], labels: Sequence[bool | None]) -> None:
    from analysis.coherence.scores import score_verdicts
    from bot.evaluation.tables import table

    rated = {index: label for index, label in enumerate(labels) if label is not None}
    if rated:
        scores = score_verdicts([verdicts[index] for index in rated], list(rated.values()))
        say("\n" + table(["rated topics", *scores.headers()], [[len(rated), *scores]]))
