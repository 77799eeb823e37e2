"""Latent Dirichlet allocation on discussions, or on single messages (section 7 of the thesis)."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import chain, groupby
from math import ceil, sqrt

import numpy as np
from gensim.models import LdaModel
from gensim.models.phrases import FrozenPhrases, Phrases
from numpy.typing import NDArray

from analysis.model import Talk
from analysis.thesis.weights import term_limits
from analysis.words import counted_forms, words

Floats = NDArray[np.float64]
Document = list[int]  # term numbers

SEED = 0
# gensim's defaults, one pass in chunks of 2,000, make one update on a month of discussions.
PASSES = 8
CHUNK_DOCUMENTS = 256
MIN_UPDATES = 20
# The thesis drops terms found in over 1% of messages, which in one month are its main subjects. Filler is
# already gone from `terms`, and a limit of 10% raised C_V by about half on two workspaces.
MAX_MESSAGE_SHARE = 0.1
# Below these there is nothing to estimate, and any topic would be invented.
MIN_DOCUMENTS = 10  # that differ
MIN_TERMS = 20
# The square root of the number of messages, over this, gives 30 topics for a month of 5,000.
ROOT_MESSAGES_PER_TOPIC = 2.35
# Enough to bring a held-out likelihood within about 0.01 a word of its exact value.
PARTICLES = 200


@dataclass(frozen=True)
class Vocabulary:
    phrases: FrozenPhrases
    numbers: dict[str, int]
    spellings: list[str]  # terms are stems, so each is shown as it was most often written

    def document(self, talk: Talk) -> Document:
        runs = (run for post in talk for run in _runs(post.prose))
        return [self.numbers[term] for run in runs for term, _ in _joined(run, self.phrases) if term in self.numbers]


@dataclass(frozen=True)
class TopicModel:
    vocabulary: Vocabulary
    lda: LdaModel

    def keywords(self, count: int) -> list[list[str]]:
        """Each topic's most probable words, best first."""
        ranked = np.argsort(-self.lda.get_topics(), axis=1, kind="stable")[:, :count]
        return [[self.vocabulary.spellings[term] for term in terms] for terms in ranked]

    def mixtures(self, documents: Sequence[Document]) -> Floats:
        """For each document, the share that each topic has in it. An empty one gets a row of zeros."""
        # Inference starts from random values, which must not depend on what was inferred before.
        self.lda.random_state = np.random.RandomState(SEED)
        weights = self.lda.inference([_bag(document) for document in documents])[0].astype(np.float64)
        is_known = np.array([bool(document) for document in documents], bool)
        shares: Floats = weights / weights.sum(axis=1, keepdims=True) * is_known[:, None]
        return shares

    def log_likelihood(self, documents: Iterable[Document]) -> float:
        """Equation 26, divided by the number of words."""
        return log_likelihood_per_word(self.lda.get_topics(), self.lda.alpha, documents)


def learn_vocabulary(posts: Talk) -> Vocabulary:
    """Detect two-word phrases, and keep the terms that are neither rare nor common."""
    min_count, max_messages = term_limits(len(posts))
    max_messages = max(max_messages, int(MAX_MESSAGE_SHARE * len(posts)))
    messages = [_runs(post.prose) for post in posts]
    sentences = ([term for term, _ in run] for run in chain.from_iterable(messages))
    phrases = Phrases(sentences, delimiter=" ").freeze()
    written: defaultdict[str, Counter[str]] = defaultdict(Counter)
    spread: Counter[str] = Counter()
    for runs in messages:
        found = [pair for run in runs for pair in _joined(run, phrases)]
        spread.update({term for term, _ in found})
        for term, spelling in found:
            written[term][spelling] += 1
    kept = sorted(term for term, uses in written.items() if uses.total() >= min_count and spread[term] <= max_messages)
    spellings = [written[term].most_common(1)[0][0] for term in kept]
    return Vocabulary(phrases, {term: number for number, term in enumerate(kept)}, spellings)


def fit_topics(vocabulary: Vocabulary, documents: Iterable[Document], topics: int) -> TopicModel | None:
    """Nothing if there is too little text. There are never more topics than documents."""
    bags = [_bag(document) for document in documents if document]
    if len(set(map(tuple, bags))) < MIN_DOCUMENTS or len(vocabulary.spellings) < MIN_TERMS:
        return None
    # Online training takes each chunk for a fair sample, which a run of one channel's talk is not.
    shuffled = [bags[index] for index in np.random.default_rng(SEED).permutation(len(bags))]
    lda = LdaModel(
        shuffled,
        min(topics, len(bags)),
        dict(enumerate(vocabulary.spellings)),
        chunksize=CHUNK_DOCUMENTS,
        passes=max(PASSES, ceil(MIN_UPDATES / ceil(len(bags) / CHUNK_DOCUMENTS))),
        eval_every=None,
        random_state=SEED,
        dtype=np.float64,
    )
    return TopicModel(vocabulary, lda)


def model_talks(talks: Sequence[Talk], topics: int | None = None) -> TopicModel | None:
    """Fit with each talk as one document. Without a number of `topics`, it follows from the amount of talk."""
    posts = list(chain.from_iterable(talks))
    vocabulary = learn_vocabulary(posts)
    return fit_topics(vocabulary, map(vocabulary.document, talks), topics or default_topic_count(len(posts)))


def default_topic_count(messages: int) -> int:
    return max(2, round(sqrt(messages) / ROOT_MESSAGES_PER_TOPIC))


def log_likelihood_per_word(topics: Floats, prior: Floats, documents: Iterable[Document]) -> float:
    """Predict each word from those before it, by a particle filter over their topics (after Wallach et al., 2009).

    gensim's own bound is not used: it adds a penalty on the topics themselves, which grows with their number
    and outweighs a small held-out set.
    """
    random = np.random.default_rng(SEED)
    chances = []
    for document in documents:
        counts = np.tile(prior, (PARTICLES, 1))
        for place, term in enumerate(document):
            joint = counts / (prior.sum() + place) * topics[:, term]
            chances.append(joint.sum() / PARTICLES)
            drawn = random.choice(joint.size, PARTICLES, p=joint.ravel() / joint.sum())
            counts = counts[drawn // len(prior)]
            counts[np.arange(PARTICLES), drawn % len(prior)] += 1
    return float(np.log(chances).mean()) if chances else 0.0


def _runs(prose: str) -> list[list[tuple[str, str]]]:
    """The stretches of terms between stop words, each term with the word that it came from."""
    written = words(prose)
    pairs = zip(counted_forms(written), written, strict=True)
    return [list(run) for is_term, run in groupby(pairs, lambda pair: bool(pair[0])) if is_term]


def _joined(run: list[tuple[str, str]], phrases: FrozenPhrases) -> list[tuple[str, str]]:
    if len(run) == 1:
        return run
    written = (word for _, word in run)
    terms = phrases[[term for term, _ in run]]
    return [(term, " ".join(next(written) for _ in term.split(" "))) for term in terms]


def _bag(document: Document) -> list[tuple[int, int]]:
    return sorted(Counter(document).items())
