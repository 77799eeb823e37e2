"""Fits the calibrated judge, and prints how well it agrees with people on topics that it was not fitted to.

    python -m training.coherence REFERENCE.txt.gz RATED.jsonl [RATED.jsonl ...] [--save]

Scaling and the kernel's settings are worked out again within each fold. `--save` fits on every set.
"""

import argparse
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import islice, product
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import save
from scipy.optimize import minimize_scalar
from scipy.special import expit
from tabulate import tabulate

from analysis.coherence.evidence import BLOCK_TOKENS, COUNT_FEATURES, TOP_WORDS, distinct_words
from analysis.coherence.judge import WEIGHTS, Judge, gather_evidence
from analysis.coherence.kernel import KernelModel, kernel
from analysis.coherence.lexicon import Lexicon, word_hash
from analysis.coherence.reference import Floats, index_reference
from analysis.words import words
from bot.evaluation.rated_topics import COHERENT_RATING, read_lines, read_topics

Mask = NDArray[np.bool_]

FOLDS = 10
SEEDS = (0, 1, 2)
WIDTHS = (2.0, 4.0, 8.0)
RIDGES = (0.25, 0.5, 1.0)
# About the standard error of a mean rating. A topic rated near the bar is a target near one half.
RATING_NOISE = 0.15
# Each topic is also shown cut short, and against a smaller reference, so that neither counts against a topic.
VIEWS = {"as rated": (TOP_WORDS, 1), "first five words": (5, 1), "a twentieth of the reference": (TOP_WORDS, 20)}
# Those extra views were not what people rated, so the fit trusts them this many times less.
EXTRA_VIEW_DOUBT = 3
MIN_WORD_USES = 2
_WITHIN_SENTENCE = re.compile(r"(?<=[a-z,] )[^\W\d_]+")


class Examples(NamedTuple):
    evidence: Floats  # by view, topic and feature
    blocks: list[int]  # the size of each view's reference
    ratings: Floats
    sets: NDArray[np.str_]
    lexicon: Lexicon


def learn_lexicon(lines: Iterable[str]) -> Lexicon:
    spellings = Counter(word for line in lines for word in _WITHIN_SENTENCE.findall(line))
    uses: Counter[int] = Counter()
    capitals: Counter[int] = Counter()
    for word, count in spellings.items():
        uses[word_hash(word.lower())] += count
        capitals[word_hash(word.lower())] += count * word[0].isupper()
    hashes = sorted(key for key, count in uses.items() if count >= MIN_WORD_USES)
    percentages = [round(100 * capitals[key] / uses[key]) for key in hashes]
    return Lexicon(np.array(hashes, np.uint32), np.array(percentages, np.uint8))


def load_examples(reference: Path, rated: Sequence[Path]) -> Examples:
    named = [(path.stem, topic) for path in rated for topic in read_topics(path)]
    topics = [distinct_words(topic.words) for _, topic in named]
    lexicon = learn_lexicon(read_lines(reference))
    references = {
        step: index_reference(topics, map(words, islice(read_lines(reference), 0, None, step)), words)
        for step in {step for _, step in VIEWS.values()}
    }
    views = [([topic[:size] for topic in topics], references[step]) for size, step in VIEWS.values()]
    return Examples(
        np.array([gather_evidence(heads, text, lexicon) for heads, text in views]),
        [text.blocks(BLOCK_TOKENS) for _, text in views],
        np.array([topic.rating for _, topic in named], float),
        np.array([name for name, _ in named]),
        lexicon,
    )


def fit_judge(examples: Examples, chosen: Mask) -> Judge:
    evidence, ratings = examples.evidence[:, chosen], examples.ratings[chosen]
    return Judge(_fit(evidence, ratings), _fit(evidence[..., : len(COUNT_FEATURES)], ratings), examples.lexicon)


def _fit(evidence: Floats, ratings: Floats) -> KernelModel:
    rows = evidence.reshape(-1, evidence.shape[-1])
    centre, scale = rows.mean(axis=0), rows.std(axis=0)
    points = (rows - centre) / scale
    targets = expit((ratings - COHERENT_RATING) / RATING_NOISE) - 0.5
    trials = {pair: _leave_one_out(points[: len(ratings)], targets, *pair) for pair in product(WIDTHS, RIDGES)}
    width, ridge = min(trials, key=lambda pair: float(np.square(trials[pair] - targets).sum()))
    ridges = np.where(np.arange(len(points)) < len(ratings), ridge, ridge * EXTRA_VIEW_DOUBT)
    weights = np.linalg.solve(kernel(points, points, width) + np.diag(ridges), np.tile(targets, len(evidence)))
    margins = np.where(ratings >= COHERENT_RATING, 1, -1) * trials[width, ridge]
    to_log_odds = minimize_scalar(lambda slope: np.logaddexp(0, -slope * margins).sum(), bounds=(0, 50)).x
    return KernelModel(centre, scale, points, weights * to_log_odds, np.array([width]))


def _leave_one_out(points: Floats, targets: Floats, width: float, ridge: float) -> Floats:
    inverse = np.linalg.inv(kernel(points, points, width) + ridge * np.eye(len(points)))
    predictions: Floats = targets - inverse @ targets / inverse.diagonal()
    return predictions


def agreement(examples: Examples, folds: Iterable[Mask]) -> Mask:
    """By view and topic: whether a judge fitted without the topic's fold gives the verdict that people gave."""
    verdicts = np.zeros(examples.evidence.shape[:2], bool)
    for fold in folds:
        judge = fit_judge(examples, ~fold)
        for view, blocks in enumerate(examples.blocks):
            verdicts[view, fold] = [
                verdict.coherent for verdict in judge.verdicts(examples.evidence[view, fold], blocks)
            ]
    agrees: Mask = verdicts == (examples.ratings >= COHERENT_RATING)
    return agrees


def random_folds(size: int, seed: int) -> list[Mask]:
    numbers = np.random.default_rng(seed).permutation(size) % FOLDS
    return [numbers == fold for fold in range(FOLDS)]


def report(examples: Examples) -> str:
    sets = {str(name): examples.sets == name for name in dict.fromkeys(examples.sets)}
    runs = np.array([agreement(examples, random_folds(len(examples.ratings), seed)) for seed in SEEDS])
    results = {f"{FOLDS}-fold, {name}": runs[:, view].mean(axis=0) for view, name in enumerate(VIEWS)}
    results |= {f"{FOLDS}-fold, as rated, seed {seed} alone": run[0] for seed, run in zip(SEEDS, runs, strict=True)}
    if len(sets) > 1:
        results["fitted on the other sets only"] = agreement(examples, sets.values())[0]
    rows = [[name, *(agrees[members].mean() for members in sets.values())] for name, agrees in results.items()]
    return tabulate(rows, ["agreement with people", *sets], floatfmt=".1%")


def save_judge(judge: Judge, path: Path) -> None:
    arrays = {f"lexicon.{field}": array for field, array in judge.lexicon._asdict().items()}
    for name, model in (("full", judge.full), ("counts_only", judge.counts_only)):
        arrays |= {f"{name}.{field}": array.astype(np.float32) for field, array in model._asdict().items()}
    path.write_bytes(save(arrays))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("reference", type=Path)
    parser.add_argument("rated", type=Path, nargs="+")
    parser.add_argument("--save", action="store_true", help=f"replace {WEIGHTS.name}")
    arguments = parser.parse_args()
    examples = load_examples(arguments.reference, arguments.rated)
    if arguments.save:
        save_judge(fit_judge(examples, np.ones(len(examples.ratings), bool)), WEIGHTS)
    print(report(examples))


if __name__ == "__main__":
    main()
