"""Times `blend-wmd` against a plain `ot.emd2` loop, and checks on a sample that both give the same clusters.

Times are CPU seconds. The loop is timed on the sample, and scaled to all pairs. Exits 1 if the clusters differ.
"""

import os

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

import resource
import sys
from itertools import combinations
from math import comb
from pathlib import Path
from time import process_time

import click
import numpy as np
import ot
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.spatial.distance import pdist
from sklearn.metrics import adjusted_rand_score

from analysis.thesis.linkage import cut, lazy_complete_linkage
from analysis.thesis.methods import Corpus
from analysis.thesis.movers import BlendedMovers, WordMovers
from bot.cli.options import db_option, period_argument, period_of, stored_workspace
from bot.pipeline.clustering import choose_blend
from bot.pipeline.corpora import period_talk, read_history

METHOD = "blend-wmd"


@click.command(help=__doc__)
@period_argument
@click.option("--sample", default=600, type=click.IntRange(20), show_default=True, help="Messages for the loop.")
@db_option
def main(period: str, sample: int, db: Path | None) -> None:
    with stored_workspace(db) as workspace:
        settings, asked = workspace.settings, period_of(workspace, period)
        talk = period_talk(workspace, workspace.channels, asked)
        history = read_history(workspace, workspace.channels, talk)
    corpus = Corpus(talk, history, settings.context_weighting)
    if (usable := len(corpus.usable(METHOD))) < sample:
        raise click.UsageError(f"The period has only {usable:,} messages with terms. Ask for a smaller sample.")
    distances = corpus.movers(METHOD, choose_blend(settings, history, METHOD, asked).ratio)
    prepared = process_time()
    lazy_complete_linkage(distances, corpus.cluster_count(settings.messages_per_cluster))
    whole = process_time()
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (1e6 if sys.platform == "darwin" else 1e6 / 1024)

    is_same, gap, pair_seconds = compare_on_sample(distances, sample, round(sample / settings.messages_per_cluster))
    loop = pair_seconds * comb(usable, 2)
    print(f"{asked.name}: {len(talk):,} messages, {usable:,} with terms, blend ratio {distances.ratio}")
    print(f"Sample of {sample:,}: {'the same' if is_same else 'DIFFERENT'} clusters, merge heights within {gap:.0e}")
    print(f"Plain loop: {pair_seconds * 1e6:.0f} µs a pair, {loop:,.0f} s for {comb(usable, 2):,} pairs")
    print(f"Ours: {distances.solves:,} pairs solved, {whole - prepared:.1f} s, {loop / (whole - prepared):.0f}x faster")
    print(f"Ours with imports, training, LSA and tuning: {whole:.1f} s, {loop / whole:.0f}x faster than the loop alone")
    print(f"Peak memory: {peak:,.0f} MB")
    sys.exit(0 if is_same else 1)


def compare_on_sample(whole: BlendedMovers, size: int, clusters: int) -> tuple[bool, float, float]:
    """Whether the clusters are the same, the greatest difference in merge height, and the loop's time for a pair."""
    rows = np.sort(np.random.default_rng(0).choice(len(whole.latent), size, replace=False))
    masses, vectors, latent, ratio = whole.movers.masses[rows], whole.movers.vectors, whole.latent[rows], whole.ratio
    merges = lazy_complete_linkage(BlendedMovers(WordMovers(masses, vectors), latent, ratio), clusters)

    documents = [(masses[[row]].data, vectors[masses[[row]].indices]) for row in range(size)]
    start = process_time()
    moved = [ot.emd2(a, b, 1 - u @ v.T) for (a, u), (b, v) in combinations(documents, 2)]
    pair_seconds = (process_time() - start) / len(moved)

    blended = (1 - ratio) * pdist(latent, lambda u, v: 1 - u @ v) + ratio * np.array(moved)
    tree = linkage(np.maximum(blended, 0), "complete")
    is_same = adjusted_rand_score(fcluster(tree, clusters, "maxclust"), cut(merges, size, clusters)) == 1
    gap = np.abs(tree[: len(merges), 2] - [merge.height for merge in merges]).max()
    return is_same, gap, pair_seconds


if __name__ == "__main__":
    main()
