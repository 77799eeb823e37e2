"""The calibrated judge: would people call this list of words one topic? Each topic is judged on its own."""

from collections.abc import Hashable, Iterable, Sequence
from functools import cache
from math import log1p
from pathlib import Path
from typing import NamedTuple

import numpy as np
from safetensors.numpy import load_file

from analysis.coherence.evidence import (
    BLOCK_TOKENS,
    COUNT_FEATURES,
    TOP_WORDS,
    WORD_FEATURES,
    count_evidence,
    distinct_words,
    word_evidence,
)
from analysis.coherence.kernel import KernelModel
from analysis.coherence.lexicon import Lexicon
from analysis.coherence.reference import Floats, Reference, Tokeniser, index_reference
from analysis.words import words

WEIGHTS = Path(__file__).with_name("judge.safetensors")

# What it takes to reject a topic. These are set by hand, on the side of keeping it.
MIN_ATTESTED = 0.3  # the share of its words that the reference uses
MIN_BLOCKS = 1_000  # in the reference, unless the words are frequent there:
FREQUENT = 10  # blocks that hold a typical word
# With a larger share of jargon or foreign words than this, an English embedding says nothing of the topic.
MAX_UNFAMILIAR = 0.5
# Many useful topics miss the bar of 2.5. In a month of chat, 5% of clusters and 95% of random lists fell below this.
CLEAR_FAILURE = 0.2
# Topics are weighed this many at a time, which bounds the size of the kernel.
BATCH_TOPICS = 500


class Verdict(NamedTuple):
    coherent: bool  # also true without evidence: a topic is never rejected for what the judge cannot know
    probability: float  # that people would rate it 2.5 or more out of 3
    has_evidence: bool
    features: dict[str, float]

    @property
    def is_clear_failure(self) -> bool:
        return self.has_evidence and self.probability < CLEAR_FAILURE


class Judge(NamedTuple):
    full: KernelModel
    counts_only: KernelModel
    lexicon: Lexicon

    def verdicts(self, evidence: Floats, blocks: int) -> list[Verdict]:
        """Rule on rows of `gather_evidence`, which came from a reference of so many `blocks`."""
        by_words = self.full.probabilities(evidence).tolist()
        by_counts = self.counts_only.probabilities(evidence[:, : len(COUNT_FEATURES)]).tolist()
        verdicts = []
        for row, full, counted in zip(evidence.tolist(), by_words, by_counts, strict=True):
            features = dict(zip(COUNT_FEATURES + WORD_FEATURES, row, strict=True))
            is_familiar = features["unfamiliar"] <= MAX_UNFAMILIAR
            has_evidence = is_familiar and _counts_tell(features, blocks)
            probability = full if is_familiar else counted
            verdicts.append(Verdict(probability >= 0.5 or not has_evidence, probability, has_evidence, features))
        return verdicts


def judge_topics(
    topics: Sequence[Sequence[str]], documents: Iterable[Sequence[Hashable]], tokenise: Tokeniser = words
) -> list[Verdict]:
    """One verdict for each topic, given its words best first. `tokenise` must be what split `documents`."""
    judge = shipped_judge()
    heads = [distinct_words(topic)[:TOP_WORDS] for topic in topics]
    reference = index_reference(heads, documents, tokenise)
    lists = [head for head in heads if len(head) > 1]
    batches = (lists[start : start + BATCH_TOPICS] for start in range(0, len(lists), BATCH_TOPICS))
    verdicts = (
        verdict
        for batch in batches
        for verdict in judge.verdicts(gather_evidence(batch, reference, judge.lexicon), reference.blocks(BLOCK_TOKENS))
    )
    return [next(verdicts) if len(head) > 1 else _no_pairs() for head in heads]


def gather_evidence(topics: Sequence[Sequence[str]], reference: Reference, lexicon: Lexicon) -> Floats:
    """A row of `COUNT_FEATURES` and `WORD_FEATURES` for each topic of two words or more."""
    counted = map(count_evidence, reference.in_blocks(topics, BLOCK_TOKENS))
    return np.array([counts + kinds for counts, kinds in zip(counted, word_evidence(topics, lexicon), strict=True)])


@cache
def shipped_judge() -> Judge:
    arrays = load_file(WEIGHTS)
    full, counts_only = (
        KernelModel(*(arrays[f"{name}.{field}"].astype(np.float64) for field in KernelModel._fields))
        for name in ("full", "counts_only")
    )
    return Judge(full, counts_only, Lexicon(arrays["lexicon.hashes"], arrays["lexicon.capitalised"]))


def _counts_tell(features: dict[str, float], blocks: int) -> bool:
    is_large_enough = blocks >= MIN_BLOCKS or features["log_frequency"] >= log1p(FREQUENT)
    return is_large_enough and features["attested"] >= MIN_ATTESTED


def _no_pairs() -> Verdict:
    return Verdict(True, 0.5, False, dict.fromkeys(COUNT_FEATURES + WORD_FEATURES, 0.0))
