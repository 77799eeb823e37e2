"""Guesses at the part that an English word plays, good enough to tell a noun phrase from a scrap of a sentence.

A tagger would cost more to load than all of labelling. Neighbouring words, and which inflections of a word are in
general use, tell most of what it would.
"""

from functools import lru_cache

from analysis.languages.frequencies import frequencies

# Each is a rough guess at the odds that a phrase is a noun phrase, against one with no such sign.
ALMOST_NEVER = 0.04
UNLIKELY = 0.45
UNMARKED = 0.7
# A plural is seldom more than twenty times rarer than its singular.
PLURAL_GAP = 1.3

_BEFORE_VERBS = """
    to i you we they he she it can could will would should might must ll t d m re ve not just also who please be been am
    never always really very so too still even
"""
_AFTER_VERBS = "the a an it my your our their his her them me us this these those some any up out"
_BEFORE_NOUNS = "the a an my your our their its any some of about for with on in using"
_ODDS_AFTER = dict.fromkeys(_BEFORE_VERBS.split(), ALMOST_NEVER) | dict.fromkeys(_BEFORE_NOUNS.split(), 1.0)
_ODDS_BEFORE = dict.fromkeys(_AFTER_VERBS.split(), ALMOST_NEVER)


def noun_phrase_odds(before: str, first: str, last: str, after: str) -> float:
    """From 0 to 1, for a phrase's first and last words as typed and its lower-case neighbours, which may be ""."""
    start = _ODDS_AFTER.get(before, UNMARKED)
    if not first.islower():
        start = max(start, UNMARKED)
    elif is_adverb(first):
        start = ALMOST_NEVER
    return start * noun_odds(last.lower()) * _ODDS_BEFORE.get(after, 1.0)


@lru_cache(maxsize=10_000)
def noun_odds(word: str) -> float:
    """From 0 to 1, for a lower-case word on its own."""
    if _is_past(word) or is_adverb(word) or _is_adjective(word) or word.endswith(("izes", "ifies", "lize", "mize")):
        return ALMOST_NEVER
    return UNLIKELY if _is_mostly_a_verb(word) else 1.0


def _zipf(*words: str) -> float:
    listed = frequencies("en")
    return max(listed.get(word, 0.0) for word in words)


def is_common_noun(word: str) -> bool:
    """Whether its plural is in everyday use, as a name's is not."""
    return _zipf(word + "s", word + "es", word[:-1] + "ies") > max(_zipf(word) - PLURAL_GAP, 0)


def _is_past(word: str) -> bool:
    if not word.endswith("ed") or word.endswith("eed") or len(word) < 5:
        return False
    return word.endswith("ied") or _zipf(word[:-2] + "ing", word[:-2]) > 0 or not _zipf(word + "s")


def is_adverb(word: str) -> bool:
    return word.endswith("ly") and len(word) > 4 and not _zipf(word[:-1] + "ies") and _zipf(word[:-2], word[:-4]) > 0


def _is_adjective(word: str) -> bool:
    """It has an adverb or a superlative, and hardly any plural."""
    if len(word) < 4 or word.endswith(("s", "ing")) or is_common_noun(word):
        return word.endswith(("ous", "less"))
    stem = word.removesuffix("er").removesuffix("est").removesuffix("e")
    relatives = word + "ly", word + "ally", word[:-1] + "ily", stem + "est"
    return _zipf(*relatives) > 0 or word.endswith(("able", "ible", "ful", "ical"))


def _is_mostly_a_verb(word: str) -> bool:
    """A noun's plural is commoner than any verb made from it: "forms" and "formed", but "stays" and "stayed"."""
    base = word.removesuffix("s")
    stem = base.removesuffix("e")
    return _zipf(stem + "ed", stem + "ing", base + base[-1:] + "ed") > _zipf(base + "s", base + "es") + 0.25
