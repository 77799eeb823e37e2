"""Picks one spelling among the ways that people typed a word or a phrase."""

from collections import defaultdict
from collections.abc import Mapping

from analysis.languages.frequencies import frequency

# On the Zipf scale: above "HTML" and "NASA", below "page" and "help".
COMMONEST_ACRONYM = 4.3


def usual_spelling(uses: Mapping[str, float]) -> str:
    """The commonest inflection, with the capitals of those who took care over them."""
    if len(uses) == 1:
        return next(iter(uses))
    inflections: dict[str, float] = defaultdict(float)
    for text, count in uses.items():
        inflections[text.lower()] += count
    commonest = min(inflections, key=lambda text: (-inflections[text], len(text), text))
    return max((text for text in uses if text.lower() == commonest), key=lambda text: (uses[text] * _care(text), text))


def _care(text: str) -> float:
    """One "HubDB" outweighs a few "hubdb"s, but a first capital may only begin a sentence, and "HELP" is a shout."""
    if text.islower():
        return 1.5
    is_shouted = text.isupper() and len(text) > 3 and frequency(text, "en") > COMMONEST_ACRONYM
    if is_shouted or text[1:].islower():
        return 1
    return 2.5 if text.istitle() or (text.isupper() and len(text) > 4) else 5
