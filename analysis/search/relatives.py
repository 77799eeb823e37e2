"""Finds earlier discussions of the same thing."""

from collections import Counter

import numpy as np

from analysis.model import Talk
from analysis.search.catalogue import Catalogue
from analysis.search.entries import meanings, storable, vectors_of
from analysis.words import terms

MAX_TERMS = 24
SHORTLIST = 100
MIN_SCORE = 0.4


def find_related(catalogue: Catalogue, talk: Talk, limit: int) -> list[int]:
    if not talk:
        return []
    counts = Counter(term for post in [talk[0], *talk] for term in terms(post.prose))
    shared, total = np.zeros(catalogue.size, np.float32), 1e-6
    for term, count in counts.most_common(MAX_TERMS):
        match = catalogue.match([storable(term)])
        shared[match.rows] += match.rarity * count**0.5 * match.strengths
        total += match.rarity * count**0.5
    rows = catalogue.best(shared * (catalogue.began < talk[0].time), SHORTLIST)
    if not len(rows):
        return []
    scores = np.zeros(catalogue.size, np.float32)
    scores[rows] = np.sqrt(
        shared[rows] / total * np.maximum(vectors_of(catalogue.entries(rows)) @ meanings([talk])[0], 0)
    )
    return list(catalogue.discussions[catalogue.best(scores * (scores >= MIN_SCORE), limit)].tolist())
