"""Chooses a blend's ratio by its mean ARI over a range of cluster counts, on another month (section 6.2.2)."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import UTC, datetime
from statistics import fmean
from typing import NamedTuple

from analysis.agreement import Threads
from analysis.model import Period
from analysis.thesis.history import History
from analysis.thesis.methods import DEFAULT_RATIO, Corpus

RATIOS = (0.1, 0.3, 0.5, 0.7, 0.9)
# The thesis's focus range, 200 to 2,000 clusters, as shares of its 5,456 messages.
FOCUS_RANGE = tuple(clusters / 5_456 for clusters in range(200, 2_001, 200))
# Each ratio needs a clustering, so a larger month is cut short, to about a quarter of the pairs of the thesis's.
MAX_TUNING_POSTS = 2_500
# With fewer threads than this, the best ratio is mostly chance.
MIN_THREADS = 30


class Blend(NamedTuple):
    ratio: float
    tuned_on: str | None = None  # a month, such as 2019-03


def cluster_counts(messages: int, shares: Sequence[float] = FOCUS_RANGE) -> list[int]:
    return sorted({max(1, round(messages * share)) for share in shares})


def mean_ari(corpus: Corpus, method: str, ratio: float) -> float:
    threads, counts = Threads(corpus.posts), cluster_counts(len(corpus.kept))
    tree = corpus.tree(method, counts[0], ratio)
    return fmean(threads.ari(tree.discussions(count)) for count in counts)


def tune_blend(history: History, method: str, held_out: Period, context_weighting: bool = True) -> Blend:
    """Tune on the month of the history with the most threads outside `held_out`."""
    months = defaultdict(list)
    for post in history.posts:
        if not held_out.start <= post.time < held_out.end and history.keeps(post):
            months[f"{datetime.fromtimestamp(post.time, UTC):%Y-%m}"].append(post)
    threads = {month: Threads(posts[:MAX_TUNING_POSTS]).count for month, posts in months.items()}
    if max(threads.values(), default=0) < MIN_THREADS:
        return Blend(DEFAULT_RATIO)
    month = max(threads, key=threads.__getitem__)
    corpus = Corpus(months[month][:MAX_TUNING_POSTS], history, context_weighting)
    return Blend(max(RATIOS, key=lambda ratio: mean_ari(corpus, method, ratio)), month)
