"""The six methods of section 6.2: from a period's posts to a tree of clusters, and from the tree to discussions."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import takewhile

import numpy as np
from numpy.typing import NDArray

from analysis.agreement import Labels
from analysis.model import Post
from analysis.thesis.distances import cosine_distances, latent_vectors
from analysis.thesis.history import History
from analysis.thesis.linkage import TOLERANCE, Merge, cut, lazy_complete_linkage, linkage
from analysis.thesis.movers import BlendedMovers, WordMovers
from analysis.thesis.weights import Matrix, Vocabulary, Weights, in_context, unigrams, unit_rows, with_bigrams

METHODS = ("vsm", "lsa", "wcd", "wmd", "blend-wcd", "blend-wmd")
BLENDS = ("blend-wcd", "blend-wmd")

# An even blend, where no other month has threads to tune on. The thesis does not give its ratio.
DEFAULT_RATIO = 0.5


class Corpus:
    """The posts of one period, oldest first, as the methods see them. Threads play no part."""

    def __init__(self, posts: Sequence[Post], history: History, context_weighting: bool = True) -> None:
        self.posts, self.history, self.context_weighting = posts, history, context_weighting
        self.kept = [row for row, post in enumerate(posts) if history.keeps(post)]
        self._kept_posts = [posts[row] for row in self.kept]
        self._sentences = [unigrams(post.prose) for post in self._kept_posts]

    def usable(self, method: str) -> NDArray[np.intp]:
        """Which of the kept posts have a term that the method can use. Distances and trees cover only these."""
        weights = self._term_weights if method in ("vsm", "lsa") else self._word_weights
        return np.flatnonzero(np.diff(weights.indptr))

    def distances(self, method: str, ratio: float = DEFAULT_RATIO) -> Matrix:
        """Between all usable posts, in condensed order, for a method other than the two that use WMD."""
        rows = self.usable(method)
        if method == "vsm":
            return cosine_distances([(1, self._term_weights[rows])])
        if method == "lsa":
            return cosine_distances([(1, self._latent[rows])])
        centroids = unit_rows(self._word_weights[rows] @ self.history.embedded_words[1])
        if method == "wcd":
            return cosine_distances([(1, centroids)])
        return cosine_distances([(1 - ratio, self._latent[rows]), (ratio, centroids)])

    def movers(self, method: str, ratio: float = DEFAULT_RATIO) -> BlendedMovers:
        """The distances of `wmd` or `blend-wmd`, to be solved on demand."""
        rows = self.usable(method)
        movers = WordMovers(self._word_weights[rows], self.history.embedded_words[1])
        if method == "wmd":
            return BlendedMovers(movers, np.zeros((len(rows), 0)), 1)
        return BlendedMovers(movers, self._latent[rows], ratio)

    def tree(self, method: str, fewest_clusters: int, ratio: float = DEFAULT_RATIO) -> "Tree":
        """Complete linkage, at least as far down as `fewest_clusters`."""
        if len(self.usable(method)) < 2:
            return Tree(self, method, [])
        if method.endswith("wmd"):
            return Tree(self, method, lazy_complete_linkage(self.movers(method, ratio), fewest_clusters))
        # At a distance of exactly one, messages share nothing, and every further merge is arbitrary (figure 6.2).
        merges = takewhile(lambda merge: abs(merge.height - 1) > TOLERANCE, linkage(self.distances(method, ratio)))
        return Tree(self, method, list(merges))

    def place(self, method: str, clusters: Labels) -> Labels:
        """Spread the usable posts' clusters to all posts. Each label is the row of one post of its discussion.

        A post with no usable term, such as "thanks!", joins the one before it in its channel.
        A post in a language that is not kept stays alone.
        """
        labels = np.arange(len(self.posts))
        rows = np.array(self.kept, dtype=int)[self.usable(method)]
        _, firsts, numbers = np.unique(clusters, return_index=True, return_inverse=True)
        labels[rows] = rows[firsts[numbers]]
        clustered = set(rows.tolist())
        latest: dict[str, int] = {}
        for row, post in zip(self.kept, self._kept_posts, strict=True):
            if row not in clustered:
                labels[row] = latest.get(post.channel, row)
            latest[post.channel] = labels[row]
        return labels

    def cluster_count(self, messages_per_cluster: float) -> int:
        return max(1, round(len(self.kept) / messages_per_cluster))

    @cached_property
    def _term_weights(self) -> Weights:
        return self._weigh(self.history.terms, [with_bigrams(sentence) for sentence in self._sentences])

    @cached_property
    def _word_weights(self) -> Weights:
        return self._weigh(self.history.embedded_words[0], self._sentences)

    @cached_property
    def _latent(self) -> Matrix:
        return latent_vectors(self._term_weights)

    def _weigh(self, vocabulary: Vocabulary, documents: Sequence[Sequence[str]]) -> Weights:
        weights = vocabulary.weigh(documents)
        return in_context(weights, self._kept_posts) if self.context_weighting else weights


@dataclass(frozen=True)
class Tree:
    corpus: Corpus
    method: str
    merges: list[Merge]

    def discussions(self, clusters: int) -> Labels:
        """A label for every post of the corpus."""
        return self.corpus.place(self.method, cut(self.merges, len(self.corpus.usable(self.method)), clusters))
