"""Word clouds as in section 7.3 of the thesis.

A cluster's summed term weights are scaled by each term's similarity to the cluster's mean vector, so a word that
is frequent but beside the point shrinks.
"""

import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from analysis.embedding import Vectors, embed, unit
from analysis.words import counted_forms, normalised, words, written_words

# Longer "words" are hashes and identifiers, which fill a circle and say nothing.
MAX_WORD_LENGTH = 20
# A script's mean vector is shrunk as if this many more words lay at zero, since a handful have no reliable mean.
SCRIPT_PRIOR = 50
# A word written only once is the rarest of all, and often a typo. Chosen by reading clouds.
ONE_OFF_WEIGHT = 0.4


class Document(NamedTuple):
    prose: Sequence[str]  # of each message
    people: Iterable[str] = ()  # their names say nothing of the subject


class Bag(NamedTuple):
    """Terms, by their row in the vocabulary, with their weights."""

    terms: NDArray[np.intp]
    weights: NDArray[np.float32]


@dataclass(frozen=True)
class Clouds:
    words: list[str]  # each term as it was most often written
    vectors: Vectors  # a row for each term
    bags: list[Bag]  # one for each document
    totals: NDArray[np.float32]  # each term's weight in all the documents together

    def mean_vector(self, documents: Sequence[int]) -> Vectors:
        return self._mean(self._merged(documents))

    def cloud(self, documents: Sequence[int], size: int) -> list[tuple[str, float]]:
        """The words that stand for these documents, best first, with weights relative to the best."""
        bag = self._merged(documents)
        scores = bag.weights * (self.vectors[bag.terms] @ self._mean(bag))
        if len(documents) > 1:
            # Otherwise a word that the whole workspace uses, such as its product's name, heads every large cluster.
            scores *= np.sqrt(bag.weights / self.totals[bag.terms])
        best = [index for index in np.argsort(-scores, kind="stable")[:size] if scores[index] > 0]
        return [(self.words[bag.terms[index]], float(scores[index] / scores[best[0]])) for index in best]

    def _mean(self, bag: Bag) -> Vectors:
        return unit(bag.weights @ self.vectors[bag.terms])

    def _merged(self, documents: Sequence[int]) -> Bag:
        if len(documents) == 1:
            return self.bags[documents[0]]
        terms, places = np.unique(np.concatenate([self.bags[each].terms for each in documents]), return_inverse=True)
        weights = np.bincount(places, np.concatenate([self.bags[each].weights for each in documents]))
        return Bag(terms, weights.astype(np.float32))


def weigh_words(documents: Iterable[Document]) -> Clouds:
    spellings: dict[str, Counter[str]] = defaultdict(Counter)
    counts = [Counter(_terms(document, spellings)) for document in documents]
    rows = {term: row for row, term in enumerate(spellings)}
    spread = Counter(term for count in counts for term in count)
    rarity = np.log1p(len(counts) / np.array([spread[term] for term in rows], dtype=np.float32))
    rarity[[written.total() == 1 for written in spellings.values()]] *= ONE_OFF_WEIGHT
    bags, totals = [], np.zeros(len(rows), dtype=np.float32)
    for count in counts:
        terms = np.array([rows[term] for term in count], dtype=np.intp)
        bags.append(Bag(terms, (1 + np.log(np.array(list(count.values()), dtype=np.float32))) * rarity[terms]))
        totals[terms] += bags[-1].weights
    vocabulary = [_usual(written) for written in spellings.values()]
    return Clouds(vocabulary, _vectors(vocabulary), bags, totals)


def _terms(document: Document, spellings: dict[str, Counter[str]]) -> Iterable[str]:
    names = set(words(" ".join(document.people)))
    for prose in document.prose:
        written = written_words(normalised(prose))
        lowered = [word.lower() for word in written]
        for spelling, word, term in zip(written, lowered, counted_forms(lowered), strict=True):
            if term and len(word) <= MAX_WORD_LENGTH and word not in names:
                spellings[term][spelling] += 1
                yield term


def _vectors(vocabulary: list[str]) -> Vectors:
    """Without what each script's words have in common: to an English model, all katakana words are alike."""
    vectors = embed([word.lower() for word in vocabulary])
    scripts = np.array([unicodedata.name(word[0], "").partition(" ")[0] for word in vocabulary])
    for script in np.unique(scripts):
        rows = scripts == script
        vectors[rows] -= vectors[rows].sum(axis=0) / (rows.sum() + SCRIPT_PRIOR)
    return unit(vectors)


def _usual(written: Counter[str]) -> str:
    """The commonest spelling, without a capital that it may owe to starting a sentence."""
    word = written.most_common(1)[0][0]
    return word.lower() if word.istitle() and word.lower() in written else word
