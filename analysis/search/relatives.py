"""Finds discussions of the same thing as a given one."""

import math
from collections import Counter

import numpy as np
from numpy.typing import NDArray

from analysis.embedding import Vectors
from analysis.model import Talk
from analysis.search.catalogue import Catalogue, Scores
from analysis.search.entries import cosines_with, meanings, meanings_of, storable
from analysis.words import language, terms

# These bound the work. What was asked is at the start of a discussion.
POSTS_READ = 10
MAX_CHARACTERS = 2_000
MAX_TERMS = 20
SHORTLIST = 100

# The first post says what is asked; the replies may wander.
OPENER_WEIGHT = 3
# A term that nobody else has used is as often a typo or an id as the subject.
UNSEEN_WEIGHT = 0.3
# Two shared words are often chance, unless there are few more to share.
MIN_SHARED_TERMS = 3
# Both were set by reading pairs: below them, most share a field but not a question.
MIN_LIKENESS = 0.42
# For the mean of that likeness and the cosine of the first posts.
MIN_RELATEDNESS = 0.52
# The embeddings are English. To them, any two texts in another language look about this much too alike.
FOREIGN_DISCOUNT = 0.72


def find_related(catalogue: Catalogue, talk: Talk, limit: int) -> list[int]:
    """Discussions of the same thing that began before `talk`, best first."""
    if not talk:
        return []
    texts = [post.prose[:MAX_CHARACTERS] for post in talk[:POSTS_READ]]
    counts = Counter(storable(term) for text in [texts[0]] * (OPENER_WEIGHT - 1) + texts for term in terms(text))
    trust = 1 if language(" ".join(texts)) == "en" else FOREIGN_DISCOUNT
    (whole,), (first,) = meanings([talk[:POSTS_READ]])
    scores = likeness(catalogue, counts, whole * trust, catalogue.began < talk[0].time)
    if len(rows := np.flatnonzero(scores)):
        # Long discussions share much in passing. The same question was also asked at the start.
        scores[rows] = (scores[rows] + cosines_with(meanings_of(catalogue.entries(rows)).first, first * trust)) / 2
    return catalogue.ids(catalogue.best(scores * (scores >= MIN_RELATEDNESS), limit))


def likeness(catalogue: Catalogue, counts: Counter[str], vector: Vectors, eligible: NDArray[np.bool]) -> Scores:
    """For each eligible discussion, the geometric mean of shared terms and shared meaning; zero if that is too low."""
    shared, held = np.zeros((2, catalogue.size), np.float32)
    total = 0.0
    for term, count in counts.most_common(MAX_TERMS):
        match = catalogue.match([term])
        weight = match.rarity**2 * math.sqrt(count) * (1 if eligible[match.rows].any() else UNSEEN_WEIGHT)
        shared[match.rows] += weight * match.strengths
        held[match.rows] += 1
        total += weight
    needed = MIN_SHARED_TERMS if len(counts) > MIN_SHARED_TERMS else MIN_SHARED_TERMS - 1
    rows = catalogue.best(shared * (eligible & (held >= needed)), SHORTLIST)
    scores = np.zeros(catalogue.size, np.float32)
    if len(rows):
        cosines = cosines_with(meanings_of(catalogue.entries(rows)).whole, vector)
        scores[rows] = np.sqrt(shared[rows] / total * np.maximum(cosines, 0))
    return np.where(scores >= MIN_LIKENESS, scores, np.float32(0))
