"""What the calibrated judge looks at: how a topic's words occur together, what they mean, and what kind they are."""

from collections.abc import Iterator, Sequence
from itertools import chain

import numpy as np

from analysis.coherence.lexicon import Lexicon
from analysis.coherence.measures import by_chance, npmi
from analysis.coherence.reference import Counts, Floats
from analysis.embedding import embed
from analysis.words import normalised

# Roughly a paragraph, or a whole chat message.
BLOCK_TOKENS = 50
# The rated topics have ten words. Later words always fit less well, and would count against a long list.
TOP_WORDS = 10
# A word's count says little below this.
ATTESTED_BLOCKS = 3

COUNT_FEATURES = (
    "npmi",
    "npmi_weakest",
    "npmi_nearest",
    "smoothed_pmi",
    "pairs_seen",
    "pairs_bound",
    "log_frequency",
    "attested",
    "words",
)
WORD_FEATURES = (
    "similarity",
    "similarity_weakest",
    "similarity_nearest",
    "similarity_median",
    "similarity_spread",
    "case_blindness",
    "names",
    "unfamiliar",
    "symbols",
    "short",
    "word_length",
)


def distinct_words(topic: Sequence[str]) -> list[str]:
    """The words in lower case, each once, with spaces in phrases and no stop at the end."""
    plain = (" ".join(normalised(word).lower().replace("_", " ").split()) for word in topic)
    return list(filter(None, dict.fromkeys(word.rstrip(".,;") or word for word in plain)))


def count_evidence(counts: Counts) -> list[float]:
    """The `COUNT_FEATURES` of a topic of two words or more."""
    alone = counts.joint.diagonal()
    together, expected = _with_others(counts.joint), _with_others(by_chance(counts))
    return [
        *_ties(_with_others(npmi(counts))),
        np.log((together + 0.5) / (expected + 0.5)).mean(),
        (together > 0).mean(),
        ((together > 1) & (together > 2 * expected)).mean(),
        np.log1p(alone).mean(),
        (alone >= ATTESTED_BLOCKS).mean(),
        len(alone),
    ]


def word_evidence(topics: Sequence[Sequence[str]], lexicon: Lexicon) -> Iterator[list[float]]:
    """The `WORD_FEATURES` of topics of two words or more."""
    rows = {word: row for row, word in enumerate(dict.fromkeys(chain.from_iterable(topics)))}
    vectors = embed(list(rows)).astype(np.float64)
    # A real word means the same with a capital; a name or a scrap is split into other pieces.
    case_blindness = (vectors * embed([word.title() for word in rows])).sum(axis=1)
    traits = np.column_stack([case_blindness, _kinds(list(rows), lexicon)])
    for topic in topics:
        own = [rows[word] for word in topic]
        similarities = _with_others(vectors[own] @ vectors[own].T)
        yield [*_ties(similarities), np.median(similarities), similarities.std(), *traits[own].mean(axis=0)]


def _kinds(words: Sequence[str], lexicon: Lexicon) -> Floats:
    is_spelt = np.array([word.replace(" ", "").isalpha() for word in words], bool)
    lengths = np.array([len(word) for word in words])
    # An English phrase is the kind of thing that its last word is.
    name_shares = lexicon.name_shares([word.rpartition(" ")[2] for word in words])
    is_foreign = np.array([not word.isascii() for word in words], bool)
    is_unfamiliar = (np.isnan(name_shares) | is_foreign) & np.array([word[0].isalpha() for word in words], bool)
    return np.column_stack([np.nan_to_num(name_shares), is_unfamiliar, ~is_spelt, lengths <= 3, lengths.clip(max=10)])


def _with_others(pairs: Floats) -> Floats:
    """Each row without the word's pairing with itself."""
    return pairs[~np.eye(len(pairs), dtype=bool)].reshape(len(pairs), -1)


def _ties(pairs: Floats) -> tuple[float, float, float]:
    """The mean tie, that of the third of the words that fit worst, and that of each word to its closest."""
    fits = np.sort(pairs.mean(axis=1))
    return fits.mean(), fits[: max(1, round(len(fits) / 3))].mean(), pairs.max(axis=1).mean()
