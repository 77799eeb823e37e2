"""Ranks discussions for what somebody typed."""

import math
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from analysis.embedding import Vectors, embed, unit
from analysis.languages.detection import detect
from analysis.languages.frequencies import frequency
from analysis.search.catalogue import Catalogue, Match, Rows, Scores
from analysis.search.entries import Entry, cosines_with, meanings_of, storable, words_of
from analysis.search.relatives import FOREIGN_DISCOUNT, likeness
from analysis.words import counted_forms, words

# These bound the work. A pasted paragraph is matched by its first words.
MAX_CHARACTERS = 2_000
MAX_WORDS = 12
SHORTLIST_BY_WORDS = 100
SHORTLIST_BY_MEANING = 50
WORDS_COMPARED = 100

# The thresholds were set by reading hits for real and nonsense queries in three workspaces.
# A stop word still counts a little, as "go" or "R" may be the point.
FILLER_WEIGHT = 0.3
# The share of the query, by rarity, that a hit must hold.
MIN_COVERAGE = 0.6
# A hit that lacks some of the words must be this close in meaning as a whole.
MIN_COSINE = 0.25
# This close, one word stands in for another: "picture" for "image", or a word for its misspelling.
MIN_KINSHIP = 0.5
# This close to a query in plain English, a discussion is a hit whatever its words.
SURE_COSINE = 0.45
# In other languages, the terms that at least two of this many best hits share stand for the query's meaning.
FEEDBACK_HITS = 8
FEEDBACK_TERMS = 30
# Each must be this many times as common among those hits as elsewhere, or "error" would stand for everything.
MIN_LIFT = 10
MIN_FEEDBACK_LIKENESS = 0.48


class _Word(NamedTuple):
    typed: str
    match: Match
    weight: float  # all add up to 1


def find_discussions(catalogue: Catalogue, query: str, limit: int) -> list[int]:
    """Discussions that hold most of the query, in its own words or in words that mean the same, best first."""
    query = query[:MAX_CHARACTERS]
    asked = _read_query(catalogue, query) if catalogue.size else []
    if not asked:
        return []
    scores = _scores(catalogue, asked, embed([query])[0], limit)
    hits = catalogue.best(scores, limit)
    if 1 < len(hits) < limit:
        hits = np.append(hits, catalogue.best(_like_the_best(catalogue, hits), limit - len(hits)))
    return catalogue.ids(hits)


def _read_query(catalogue: Catalogue, query: str) -> list[_Word]:
    typed = words(query)
    forms = dict(zip(typed, counted_forms(typed), strict=True))
    asked = []
    for word in sorted(forms, key=lambda word: not forms[word])[:MAX_WORDS]:
        match = catalogue.match({storable(word), storable(forms[word] or word)})
        if _is_lone_kana(word) and not any(forms.values()):
            match = match._replace(rows=match.rows[:0], strengths=match.strengths[:0])
        asked.append(_Word(word, match, match.rarity * (1 if forms[word] else FILLER_WEIGHT)))
    total = sum(word.weight for word in asked)
    return [word._replace(weight=word.weight / total) for word in asked]


def _is_lone_kana(word: str) -> bool:
    """What the segmenter leaves of a run that is not words. Any long discussion has every one of them."""
    return len(word) == 1 and "ぁ" <= word <= "ヿ"


def _scores(catalogue: Catalogue, asked: Sequence[_Word], vector: Vectors, limit: int) -> Scores:
    """For hits, how much of the query they hold, plus BM25, plus the cosine. Zero for the rest."""
    strength, coverage, scores = np.zeros((3, catalogue.size), np.float32)
    for word in asked:
        strength[word.match.rows] += word.weight * word.match.strengths
        coverage[word.match.rows] += word.weight
    nearness = catalogue.nearness(vector)
    rows = np.union1d(
        catalogue.best(coverage * (1 + coverage + strength + nearness), max(limit, SHORTLIST_BY_WORDS)),
        catalogue.best(nearness * (coverage < MIN_COVERAGE), SHORTLIST_BY_MEANING),
    )
    if len(rows):
        entries = catalogue.entries(rows)
        cosines = cosines_with(meanings_of(entries).whole, vector)
        covered = coverage[rows] + _covered_by_kin(asked, rows, entries, cosines)
        is_hit = (covered > 1 - FILLER_WEIGHT / 2) | (covered >= MIN_COVERAGE) & (cosines >= MIN_COSINE)
        if all(frequency(word.typed, "en") and word.typed.isascii() for word in asked):
            is_hit |= cosines >= SURE_COSINE
        scores[rows] = is_hit * (covered + strength[rows] + cosines)
    return scores


def _covered_by_kin(asked: Sequence[_Word], rows: Rows, entries: Sequence[Entry], cosines: Scores) -> Scores:
    """For each discussion, the share of the query that it holds only in other words."""
    # The model spells other scripts out in bytes, so that all of their words seem akin.
    lacks = np.stack([~np.isin(rows, word.match.rows) & (max(word.typed) < "\u0250") for word in asked], axis=1)
    vocabulary: dict[str, int] = {}
    held = {
        place: [vocabulary.setdefault(word, len(vocabulary)) for word in _whole_words(entries[place])]
        for place in np.flatnonzero(lacks.any(axis=1) & (cosines >= MIN_COSINE)).tolist()
    }
    closeness = np.einsum("ij,kj->ik", embed(list(vocabulary)), embed([word.typed for word in asked]))
    kinship = np.zeros(lacks.shape, np.float32)
    for place, columns in held.items():
        kinship[place] = closeness[columns].max(axis=0, initial=0)
    credit = np.sqrt(kinship) * (lacks & (kinship >= MIN_KINSHIP)) * [word.weight for word in asked]
    return np.asarray(credit.sum(axis=1), np.float32)


def _whole_words(entry: Entry) -> list[str]:
    """Without the stems: the model knows "coffe" only by its spelling, which is akin to "giraffe"."""
    stored = words_of(entry)[:WORDS_COMPARED]
    stems = {form for word, form in zip(stored, counted_forms(stored), strict=True) if form != word}
    return [word for word in stored if word not in stems or frequency(word, "en")]


def _like_the_best(catalogue: Catalogue, hits: Rows) -> Scores:
    """Meaning where the embeddings give none: other discussions in the vocabulary of the best hits."""
    best = catalogue.entries(hits[:FEEDBACK_HITS])
    counts: Counter[str] = Counter()
    if detect(words_of(best[0])) != "en":
        for entry in best:
            counts.update(dict.fromkeys(filter(None, counted_forms(words_of(entry)[:WORDS_COMPARED])), 1))
    shared: Counter[str] = Counter()
    for term, count in counts.most_common(FEEDBACK_TERMS):
        if count > 1 and count / len(best) * math.exp(catalogue.match([term]).rarity) >= MIN_LIFT:
            shared[term] = count
    others = np.ones(catalogue.size, np.bool)
    others[hits] = False
    scores = likeness(catalogue, shared, unit(meanings_of(best).whole.sum(axis=0)) * FOREIGN_DISCOUNT, others)
    return np.where(scores >= MIN_FEEDBACK_LIKENESS, scores, np.float32(0))
