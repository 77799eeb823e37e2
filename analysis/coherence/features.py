"""The eleven formulae by which Omar et al. describe a topic, each a mean over its pairs of words."""

from collections.abc import Iterable, Sequence

from analysis.coherence.evidence import BLOCK_TOKENS, distinct_words
from analysis.coherence.measures import cosine, dice, jaccard, pair_mean, pmi, umass
from analysis.coherence.reference import index_reference
from analysis.coherence.wordnet import Closeness, WordNet
from analysis.errors import InputError
from analysis.words import words

Features = dict[str, float]

DISTRIBUTIONAL = ("pmi", "umass", "cosine", "dice", "jaccard")
FROM_WORDNET = Closeness._fields
ALL_FEATURES: tuple[str, ...] = DISTRIBUTIONAL + FROM_WORDNET
PAPERS_CHOICE: tuple[str, ...] = ("pmi", "jcn", "path", "wup")


def feature_names(typed: str) -> tuple[str, ...]:
    """Read "all", "paper", or names with commas between them."""
    names = tuple(dict.fromkeys(typed.lower().replace(",", " ").split()))
    if len(names) == 1:
        names = {"all": ALL_FEATURES, "paper": PAPERS_CHOICE}.get(names[0], names)
    if not names or set(names) - set(ALL_FEATURES):
        raise InputError(f"{typed!r} is not a list of features. Use all, paper, or some of {', '.join(ALL_FEATURES)}.")
    return names


def describe_topics(
    topics: Sequence[Sequence[str]], documents: Iterable[Sequence[str]], wordnet: WordNet | None
) -> list[Features]:
    """`documents` are split into `words`. Without `wordnet`, only the distributional features are given."""
    topics = [distinct_words(topic) for topic in topics]
    reference = index_reference(topics, documents, words)
    counted = zip(topics, reference.in_blocks(topics, BLOCK_TOKENS), reference.in_documents(topics), strict=True)
    return [
        {"pmi": pair_mean(pmi(in_blocks)), "umass": pair_mean(umass(in_documents))}
        | {measure.__name__: pair_mean(measure(in_blocks)) for measure in (cosine, dice, jaccard)}
        | (wordnet.topic_closeness(topic)._asdict() if wordnet else {})
        for topic, in_blocks, in_documents in counted
    ]
