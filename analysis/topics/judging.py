"""Asks the coherence judge which topics to hide."""

from collections.abc import Callable, Mapping, Sequence

from analysis.coherence.evidence import BLOCK_TOKENS, TOP_WORDS
from analysis.coherence.judge import judge_topics
from analysis.model import Talk
from analysis.topics.model import Member
from analysis.topics.profiles import Profiles
from analysis.topics.sketching import spell_terms, term_hashes

# The terms of one or two discussions occur together by definition.
LEAST_DISCUSSIONS = 3

# Gives the talks of some discussions, by id.
Reader = Callable[[list[int]], Mapping[int, Talk]]


def judge_groups(
    topics: Mapping[int, list[int]], members: Sequence[Member], profiles: Profiles, read: Reader
) -> dict[int, bool]:
    """Whether to show each topic, given as rows of `members` and `profiles`. All the rows are the reference."""
    large = {topic: rows for topic, rows in topics.items() if len(rows) >= LEAST_DISCUSSIONS}
    verdicts = dict.fromkeys(topics, True)
    if not large:
        return verdicts
    leading = profiles.means(list(large.values())).leading_terms(TOP_WORDS)
    # Judged by counts alone, random word lists pass. The judge needs words, which only the messages have.
    sources = _holders([[members[row] for row in rows] for rows in large.values()], leading)
    talks = read(sources)
    spellings = spell_terms([talks[discussion] for discussion in sources if discussion in talks])
    hashes = {word: [term] for term, word in spellings.items()}
    keywords = [[spellings[term] for term in terms if term in spellings] for terms in leading]
    rulings = judge_topics(keywords, profiles.leading_terms(BLOCK_TOKENS), lambda word: hashes.get(word, []))
    return verdicts | {topic: not ruling.is_clear_failure for topic, ruling in zip(large, rulings, strict=True)}


def _holders(topics: Sequence[Sequence[Member]], keywords: Sequence[Sequence[int]]) -> list[int]:
    """A few short discussions that between them use each topic's keywords."""
    chosen: list[int] = []
    spelled: set[int] = set()
    for members, wanted in zip(topics, keywords, strict=True):
        for member in sorted(members, key=lambda member: member.sketch.messages):
            held = term_hashes([member.sketch]).tolist()
            if not (set(wanted) - spelled).isdisjoint(held):
                chosen.append(member.discussion)
                spelled.update(held)
    return chosen
