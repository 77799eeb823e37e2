"""Asks the coherence judge which topics to hide."""

from collections.abc import Callable, Mapping, Sequence

from analysis.coherence.evidence import BLOCK_TOKENS, TOP_WORDS
from analysis.coherence.judge import judge_topics
from analysis.languages.detection import DEFAULT
from analysis.languages.frequencies import frequency
from analysis.model import Talk
from analysis.topics.model import Member
from analysis.topics.profiles import Profiles
from analysis.topics.sketching import spell_terms, term_hashes

# The terms of one or two discussions occur together by definition.
LEAST_DISCUSSIONS = 3
# The judge rates lists of words, and on chat more than half of the topics that it fails are good ones. So it is not
# asked about discussions that are this much alike in their terms...
PLAINLY_TIGHT = 0.15
# ...nor heeded when their chief common term is rarer than this in general use (Zipf scale): "PDF", but not "fix".
COMMONEST_NAME = 4.0

# Gives the talks of some discussions, by id.
Reader = Callable[[list[int]], Mapping[int, Talk]]


def judge_groups(
    topics: Mapping[int, list[int]], members: Sequence[Member], profiles: Profiles, read: Reader
) -> dict[int, bool]:
    """Whether to show each topic, given as rows of `members` and `profiles`. All the rows are the reference."""
    verdicts = dict.fromkeys(topics, True)
    loose = _loose_topics(topics, profiles)
    if not loose:
        return verdicts
    groups = list(loose.values())
    # Each topic has two chances, since a small one's heaviest terms include much that one discussion said in passing.
    lists = profiles.means(groups).leading_terms(TOP_WORDS) + profiles.bonds(groups).leading_terms(TOP_WORDS)
    # Judged by counts alone, random word lists pass. The judge needs words, which only the messages have.
    sources = _holders([[members[row] for row in rows] for rows in groups] * 2, lists)
    talks = read(sources)
    spellings = spell_terms([talks[discussion] for discussion in sources if discussion in talks])
    hashes = {word: [term] for term, word in spellings.items()}
    keywords = [[spellings[term] for term in terms if term in spellings] for terms in lists]
    rulings = judge_topics(keywords, profiles.leading_terms(BLOCK_TOKENS), lambda word: hashes.get(word, []))
    for index, topic in enumerate(loose):
        shared = keywords[len(loose) + index]
        has_a_name = bool(shared) and frequency(shared[0], DEFAULT) < COMMONEST_NAME
        shares_sense = len(shared) > 1 and not rulings[len(loose) + index].is_clear_failure
        verdicts[topic] = has_a_name or shares_sense or not rulings[index].is_clear_failure
    return verdicts


def _loose_topics(topics: Mapping[int, list[int]], profiles: Profiles) -> dict[int, list[int]]:
    large = {topic: rows for topic, rows in topics.items() if len(rows) >= LEAST_DISCUSSIONS}
    if not large:
        return {}
    tightness = profiles.tightness(list(large.values()))
    return {topic: large[topic] for topic, tight in zip(large, tightness, strict=True) if tight < PLAINLY_TIGHT}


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
