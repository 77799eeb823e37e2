"""What the methods learn from a workspace's history. It lives only in memory, and each part is fitted on first use."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np

from analysis.model import Post
from analysis.thesis.vectors import load_vectors, train_vectors
from analysis.thesis.weights import Matrix, Vocabulary, fit_vocabulary, unigrams, unit_rows, with_bigrams
from analysis.words import language


@dataclass
class History:
    posts: Sequence[Post]  # people's talk, oldest first
    languages: frozenset[str] = frozenset()  # empty keeps every language
    vector_file: Path | None = None

    def keeps(self, post: Post) -> bool:
        return not self.languages or language(post.prose) in self.languages

    @cached_property
    def terms(self) -> Vocabulary:
        """Unigrams and bigrams."""
        return fit_vocabulary([with_bigrams(sentence) for sentence in self._sentences])

    @cached_property
    def embedded_words(self) -> tuple[Vocabulary, Matrix]:
        """The unigrams that have a vector, and a unit vector for each."""
        words = fit_vocabulary(self._sentences)
        if self.vector_file:
            vectors = load_vectors(self.vector_file, words.columns)
        else:
            vectors = train_vectors(self._sentences, words.columns)
        kept = [word for word in words.columns if word in vectors and vectors[word].any()]
        table = np.array([vectors[word] for word in kept] or np.empty((0, 1)), dtype=float)
        return words.narrowed(kept), unit_rows(table)

    @cached_property
    def _sentences(self) -> list[list[str]]:
        return [unigrams(post.prose) for post in self.posts if self.keeps(post)]
