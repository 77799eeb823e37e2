"""Ranks discussions for what somebody typed."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from analysis.embedding import embed
from analysis.search.catalogue import Catalogue, Match, Rows, Scores
from analysis.search.entries import Entry, storable, vectors_of, words_of
from analysis.words import terms, words

# These bound the work. A pasted paragraph is matched by its first words and its meaning.
MAX_CHARACTERS = 2_000
MAX_WORDS = 12
SHORTLIST_BY_WORDS = 100
SHORTLIST_BY_MEANING = 50
WORDS_COMPARED = 100

FILLER_WEIGHT = 0.3
MIN_COVERAGE = 0.6
MIN_KINSHIP = 0.5
MIN_COSINE = 0.3


class _Word(NamedTuple):
    typed: str
    match: Match
    weight: float


def find_discussions(catalogue: Catalogue, query: str, limit: int) -> list[int]:
    """Discussions that hold most of the query, in its own words or in words that mean the same, best first."""
    query = query[:MAX_CHARACTERS]
    asked = _read_query(catalogue, query)
    if not asked or not catalogue.size:
        return []
    strength, coverage = np.zeros((2, catalogue.size), np.float32)
    weights = np.array([word.weight for word in asked], np.float32) / sum(word.weight for word in asked)
    for word, weight in zip(asked, weights, strict=True):
        strength[word.match.rows] += weight * word.match.strengths
        coverage[word.match.rows] += weight
    vector = embed([query])[0]
    nearness = catalogue.nearness(vector)
    rows = np.union1d(
        catalogue.best(coverage * (coverage + strength + nearness), max(limit, SHORTLIST_BY_WORDS)),
        catalogue.best(nearness * (coverage < MIN_COVERAGE), SHORTLIST_BY_MEANING),
    )
    if not len(rows):
        return []
    entries = catalogue.entries(rows)
    cosines = (vectors_of(entries) * vector).sum(axis=1)
    covered = coverage[rows] + _covered_by_kin(asked, rows, entries, cosines) @ weights
    scores = np.zeros(catalogue.size, np.float32)
    scores[rows] = (covered >= MIN_COVERAGE) * (covered + strength[rows] + cosines)
    return list(catalogue.discussions[catalogue.best(scores, limit)].tolist())


def _read_query(catalogue: Catalogue, query: str) -> list[_Word]:
    forms = {word: terms(word) for word in dict.fromkeys(words(query))}
    asked = []
    for word in sorted(forms, key=lambda word: not forms[word])[:MAX_WORDS]:
        match = catalogue.match({storable(form) for form in [word, *forms[word][:1]]})
        asked.append(_Word(word, match, match.rarity * (1 if forms[word] else FILLER_WEIGHT)))
    return asked


def _covered_by_kin(asked: Sequence[_Word], rows: Rows, entries: Sequence[Entry], cosines: Scores) -> Scores:
    """For each discussion and each word that it lacks, how close the closest of its own words comes."""
    kinship = np.zeros((len(rows), len(asked)), np.float32)
    lacks = np.stack([~np.isin(rows, word.match.rows) for word in asked], axis=1)
    vocabulary: dict[str, int] = {}
    held = {
        place: [vocabulary.setdefault(word, len(vocabulary)) for word in words_of(entries[place])[:WORDS_COMPARED]]
        for place in np.flatnonzero(lacks.any(axis=1) & (cosines >= MIN_COSINE)).tolist()
    }
    closeness = embed(list(vocabulary)) @ embed([word.typed for word in asked]).T
    for place, columns in held.items():
        kinship[place] = closeness[columns].max(axis=0, initial=0)
    return np.where(lacks & (kinship >= MIN_KINSHIP), np.sqrt(kinship), 0)
