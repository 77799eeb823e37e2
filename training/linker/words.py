"""Builds the lexicon: how rare each word is, what it means, and what it says about a message's role."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray
from scipy import linalg, sparse
from sklearn.linear_model import LogisticRegression
from wordfreq import top_n_list

from analysis.embedding import Vectors, token_sums, unit
from analysis.linker.lexicon import DIMENSIONS, UNKNOWN_RARITY, UNKNOWN_STEP, Lexicon, digests, keys_of
from analysis.linker.pairs import WINDOW
from analysis.linker.reading import CUE_UNIT, numbered, numbering, read_words, wording
from analysis.model import Post
from training.linker.scenes import Scene

# A word that few people wrote could be a name or a secret, and gets no row.
MIN_AUTHORS = 4
# Other workspaces talk about other things, so everyday words get a row too: as many as the file has room for.
ENGLISH_WORDS = 20_000
# Cues are learned only for words this frequent, so that they tell of phrasing and not of one workspace's subjects.
MAX_CUE_RARITY = 70
CUE_STRENGTH = 0.3
ROLES = 5
# Keeps the word vectors near the pretrained ones, which other workspaces' subjects rely on.
SHRINKAGE = 4


def build_lexicon(scenes: Sequence[Scene]) -> Lexicon:
    talk = [post for scene in scenes for post in scene.talk]
    counts: Counter[str] = Counter()
    authors = defaultdict(set)
    for post in talk:
        for word in wording(post)[1]:
            counts[word] += 1
            authors[word].add(post.author_name)
    english = {word for word in top_n_list("en", ENGLISH_WORDS) if word.isascii() and word.isalpha()}
    words = sorted(english | {word for word in counts if word and len(authors[word]) >= MIN_AUTHORS})
    keys, rows = np.unique(keys_of(digests(words)), return_index=True)
    words = [words[row] for row in rows]
    shares = np.array([max(counts[word], 0.1) / len(talk) for word in words])
    rarity = np.minimum(np.rint(-10 * np.log(shares)), UNKNOWN_RARITY).astype(np.int8)
    lexicon = Lexicon(keys, rarity, _vectors(scenes, words, shares), np.zeros((len(keys), 4, ROLES), dtype=np.int8))
    return replace(lexicon, cues=_cues(scenes, lexicon))


def without_words(lexicon: Lexicon) -> Lexicon:
    """Like the lexicon to a language that it does not hold."""
    return Lexicon(lexicon.keys[:1], lexicon.rarity[:1], lexicon.vectors[:1], lexicon.cues[:1])


def _vectors(scenes: Sequence[Scene], words: list[str], shares: NDArray[np.float64]) -> NDArray[np.int8]:
    """Pretrained vectors, less what all chat has in common, and short for words that are frequent or say little."""
    pretrained = token_sums(words)
    lengths = np.linalg.norm(pretrained, axis=1)
    weights = (np.minimum(lengths / np.median(lengths), 1.3) * 0.03 / (0.03 + shares))[:, None].astype(np.float32)
    vectors = unit(pretrained)
    vectors = unit(vectors - np.average(vectors, axis=0, weights=shares * weights[:, 0]).astype(np.float32))
    vectors = unit(vectors @ _telling_directions(scenes, words, vectors * weights))
    scaled: NDArray[np.int8] = np.rint(vectors * weights * UNKNOWN_STEP * DIMENSIONS**0.5).astype(np.int8)
    return scaled


def _telling_directions(scenes: Sequence[Scene], words: list[str], vectors: Vectors) -> Vectors:
    """The directions in which nearby messages agree more when they are in one discussion than when they are not."""
    rows, size = numbering(words), vectors.shape[1]
    agreement, spread = np.zeros((size, size)), np.zeros((size, size))
    for scene in scenes:
        talk = [post for post in scene.talk if post.ts in scene.labels]
        known = (sorted(rows[word] for word in wording(post)[1] if word in rows) for post in talk)
        messages = unit(np.array([vectors[found].sum(axis=0) for found in known]))
        labels = numbered([scene.labels[post.ts] for post in talk])
        is_near = np.tri(len(talk), k=-1, dtype=bool) & ~np.tri(len(talk), k=-WINDOW // 2, dtype=bool)
        together, apart = is_near & (labels[:, None] == labels), is_near & (labels[:, None] != labels)
        has_both = together.any(axis=1) & apart.any(axis=1)
        together, apart = together[has_both], apart[has_both]
        contrast = together / together.sum(axis=1, keepdims=True) - apart / apart.sum(axis=1, keepdims=True)
        agreement += messages[has_both].T @ contrast @ messages
        spread += messages.T @ messages
    gains, directions = linalg.eigh(agreement + agreement.T, spread + SHRINKAGE * spread.trace() / size * np.eye(size))
    # The floor keeps every direction when the labels hold nothing to tell apart.
    scaled: Vectors = (directions * np.sqrt(np.maximum(gains, 1e-6)))[:, -DIMENSIONS:].astype(np.float32)
    return scaled


def _roles(posts: list[Post], index: int) -> tuple[bool, ...]:
    """Whether a message opens its discussion, closes it, goes on from its author's, is the asker's, is answered."""
    author, is_last = posts[index].author, index == len(posts) - 1
    goes_on, is_askers = index > 0 and posts[index - 1].author == author, index > 0 and posts[0].author == author
    return index == 0, is_last and index > 0, goes_on, is_askers, not is_last and posts[index + 1].author != author


def _cues(scenes: Sequence[Scene], lexicon: Lexicon) -> NDArray[np.int8]:
    taught = [
        (post, _roles(posts, index))
        for scene in scenes
        for posts in scene.discussions().values()
        for index, post in enumerate(posts)
        if post.ts in scene.taught
    ]
    words = read_words([post for post, _ in taught], lexicon)
    rows = np.searchsorted(lexicon.keys, keys_of(digests(words.spellings))) % len(lexicon.keys)
    is_cue = words.entries.rarity <= MAX_CUE_RARITY
    shape, everyone = (len(taught), len(lexicon.keys)), np.arange(len(taught))
    spread = is_cue[words.word] / np.sqrt(np.maximum(words.counts - 1, 1))[words.message]
    places = [sparse.csr_array((spread, (words.message, rows[words.word])), shape)]
    places += [sparse.csr_array((is_cue[edge] * 1.0, (everyone, rows[edge])), shape) for edge in words.edges.T]
    table = sparse.hstack(places, format="csr")
    fitted = [
        LogisticRegression(C=CUE_STRENGTH, max_iter=300).fit(table, role).coef_.reshape(4, -1).T
        if 0 < role.sum() < len(role)
        else np.zeros((len(lexicon.keys), 4))
        for role in np.array([roles for _, roles in taught]).T
    ]
    cues: NDArray[np.int8] = np.rint(np.stack(fitted, axis=2) * CUE_UNIT).clip(-127, 127).astype(np.int8)
    return cues
