"""Term weights: TF-IDF, pure or leaning on a message's neighbours (section 6.2.1)."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import TypeVar, cast

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array, vstack
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS
from sklearn.preprocessing import normalize

from analysis.model import Post
from analysis.words import words

Weights = csr_array  # a row for each message, a column for each term
Matrix = NDArray[np.float64]
Rows = TypeVar("Rows", Weights, Matrix)

# The thesis's limits, set for 18 months of messages.
MIN_COUNT = 5
MAX_DOCUMENT_FREQUENCY = 0.01
# In a short history those two would leave no term between them. The least count falls by one for each 2,000
# messages short of 10,000, down to the two uses that make a match, and a term may always fill one long thread.
MESSAGES_PER_COUNT = 2_000
LONG_THREAD = 20

# The thesis names no value for either. An hour spans a live exchange, and its prose "sums" the two weights.
CONTEXT_SECONDS = 3_600
CONTEXT_SHARE = 0.5

# Work on all pairs goes this many rows at a time, which keeps its temporary arrays small.
BLOCK_ROWS = 128


def term_limits(documents: int) -> tuple[int, int]:
    """The fewest times that a term must occur, and the most documents that it may occur in."""
    min_count = min(MIN_COUNT, max(2, documents // MESSAGES_PER_COUNT))
    return min_count, max(LONG_THREAD, int(documents * MAX_DOCUMENT_FREQUENCY))


def unigrams(prose: str) -> list[str]:
    """The words that scikit-learn's tokeniser and stop list would keep. One character can be a word in Japanese."""
    return [word for word in words(prose) if word not in ENGLISH_STOP_WORDS and (len(word) > 1 or not word.isascii())]


def with_bigrams(tokens: Sequence[str]) -> list[str]:
    return [*tokens, *map(" ".join, pairwise(tokens))]


@dataclass(frozen=True)
class Vocabulary:
    columns: dict[str, int]
    idf: Matrix

    def narrowed(self, terms: Sequence[str]) -> "Vocabulary":
        columns = [self.columns[term] for term in terms]
        return Vocabulary({term: column for column, term in enumerate(terms)}, self.idf[columns])

    def weigh(self, documents: Sequence[Sequence[str]]) -> Weights:
        """Equation 1, in rows of unit length. A document with no known term gets a row of zeros."""
        known = [[self.columns[term] for term in document if term in self.columns] for document in documents]
        rows = np.repeat(np.arange(len(known)), [len(columns) for columns in known])
        columns = np.array([column for columns in known for column in columns], dtype=int)
        return unit_rows(csr_array((self.idf[columns], (rows, columns)), shape=(len(known), len(self.idf))))


def fit_vocabulary(documents: Sequence[Sequence[str]]) -> Vocabulary:
    """Keep the terms within `term_limits`, with scikit-learn's smoothed logarithmic IDF."""
    min_count, max_documents = term_limits(len(documents))
    counts = Counter(term for document in documents for term in document)
    spread = Counter(term for document in documents for term in set(document))
    kept = sorted(term for term, count in counts.items() if count >= min_count and spread[term] <= max_documents)
    idf = np.log((1 + len(documents)) / (1 + np.array([spread[term] for term in kept], dtype=float))) + 1
    return Vocabulary({term: column for column, term in enumerate(kept)}, idf)


def in_context(
    weights: Weights, posts: Sequence[Post], seconds: float = CONTEXT_SECONDS, share: float = CONTEXT_SHARE
) -> Weights:
    """Equations 31 to 33: stress those of a message's terms that its neighbours use. It is its own neighbour."""
    if not weights.nnz:
        return weights
    times = np.array([post.time for post in posts])
    channels = np.unique([post.channel for post in posts], return_inverse=True)[1]
    blocks = []
    for start in range(0, len(posts), BLOCK_ROWS):
        rows = slice(start, start + BLOCK_ROWS)
        nearness = np.maximum(seconds - np.abs(times[rows, None] - times), 0) * (channels[rows, None] == channels)
        context = csr_array(nearness / nearness.sum(axis=1, keepdims=True)) @ weights
        blocks.append((1 - share) * weights[rows] + share * context.multiply(weights[rows] > 0))
    return unit_rows(csr_array(vstack(blocks)))


def unit_rows(rows: Rows) -> Rows:
    """In double precision, dense or sparse. Zero rows stay zero."""
    return cast(Rows, normalize(rows)) if rows.size else rows
