"""Finds the reply that settled a discussion. Saying nothing is better than quoting the wrong one."""

import re
from collections.abc import Sequence
from itertools import groupby

from analysis.model import Post, Talk
from analysis.quotes import cues
from analysis.quotes.openers import MIN_TERMS
from analysis.quotes.sentences import MAX_QUOTE, MAX_READ, Quote, Sentence, quote, sentences
from analysis.words import terms

# Later than this, thanks are mostly for something else that came up.
MAX_POSTS_BEFORE_THANKS = 8
# A discussion is settled near its end, or it was not settled.
LAST_POSTS_READ = 12
# The turns of the plainest exchange.
ASK_ANSWER_THANK = 3
# A "let's" that more talk than this follows was only a proposal.
POSTS_AFTER_DECISION = 2
# News comes early in its sentence; further in, "is fixed" is part of an argument.
MAX_LEAD_IN = 60
# An answer is quoted up to about this length, so that "Yes." comes with its reason.
AMPLE_ANSWER = 80
# Thanks with more to say than this go on to something new.
MAX_THANKS_TERMS = 3
# With fewer terms, a sentence is a pleasantry, and "figured it out" does not say how.
MIN_ANSWER_TERMS = 3


def outcome(talk: Talk) -> Quote | None:
    """An answer that the asker accepted, the asker's own solution, or word of a fix or a decision."""
    posts = [post for post in talk if post.is_talk]
    if not posts:
        return None
    asker = posts[0].author if _asks(posts[0]) else None
    # A person's first word on a bot's alert is already a reply.
    replies = range(1 if talk[0].is_talk else 0, len(posts))
    last_words = replies[-POSTS_AFTER_DECISION - 1 :] if len({post.author for post in posts}) > 1 else ()
    for place in reversed(replies[-LAST_POSTS_READ:]):
        post = posts[place]
        is_asker = place > 0 and post.author == asker
        said = sentences(post)
        found = (
            (_asker_settles(posts, place, said) if is_asker else None)
            or _reported(post, said, cues.FIXED, 1)
            or (_reported(post, said, cues.DECIDED, MIN_TERMS) if place in last_words else None)
        )
        if found or cues.REOPENED.search(post.prose[:MAX_READ]) or (is_asker and _asks(post)):
            return found
    return _undisputed(posts) if asker is not None else None


def _asker_settles(posts: Sequence[Post], place: int, said: Sequence[Sentence]) -> Quote | None:
    """An asker who tells how they solved it is not accepting anybody's answer, and is quoted if that ends it."""
    own = _own_solution(posts[0], posts[place], said)
    if not own:
        return _accepted(posts, place)
    return own if all(later.author != posts[0].author for later in posts[place + 1 :]) else None


def _undisputed(posts: Sequence[Post]) -> Quote | None:
    """The only reply to a question, if it is a flat instruction. A yes may only mean "me too"."""
    if len(posts) != 2 or posts[0].author == posts[1].author or cues.HEDGE.search(posts[1].prose[:MAX_READ]):
        return None
    found = _answer(posts[1], posts[0])
    is_asked = any(sentence.is_question for sentence in sentences(posts[0]))
    has_reason = sum(len(sentence.terms) for sentence in found) >= MIN_TERMS
    return _passage(posts[1], found) if is_asked and has_reason and cues.ADVICE.match(found[0].said) else None


def _asks(post: Post) -> bool:
    return any(sentence.is_question or cues.NEED.search(sentence.said) for sentence in sentences(post))


def _accepted(posts: Sequence[Post], place: int) -> Quote | None:
    """The answer that the asker's post at `place` accepts, if it does so and leaves no doubt whose."""
    if not _is_acceptance(posts, place):
        return None
    thanks = posts[place]
    replies = _last_turn(posts[:place], thanks.author)
    replies = [post for post in replies if post.author in thanks.mentions] or replies
    answers = [(post, found) for post in replies if (found := _answer(post, posts[0]))]
    if len({post.author for post, _ in answers}) != 1:
        return None
    asked = set(terms(posts[0].prose[:MAX_READ]))

    def bearing(answer: tuple[Post, list[Sentence]]) -> int:
        """Of one person's several posts, some only set the scene or add an afterthought."""
        post, found = answer
        return bool(post.links) + _is_direct(found[0]) + bool(asked & found[0].terms)

    post, found = max(answers, key=bearing)
    # After some back and forth, what worked may be the answer to a later question.
    has_drifted = _turns(posts[: place + 1]) > ASK_ANSWER_THANK and not any(asked & said.terms for said in found)
    return None if has_drifted else _passage(post, found)


def _is_acceptance(posts: Sequence[Post], place: int) -> bool:
    said = posts[place].prose[:MAX_READ]
    if cues.DOUBT.search(said):
        return False
    if cues.WORKED.search(said[:MAX_QUOTE]):
        return True
    if place > MAX_POSTS_BEFORE_THANKS or len(terms(said)) > MAX_THANKS_TERMS or cues.SOLVED.search(said):
        return False
    # After some back and forth, plain thanks are for the trouble taken, whatever came of it.
    return bool(cues.THANKS.search(said)) and _turns(posts[: place + 1]) == ASK_ANSWER_THANK


def _turns(posts: Sequence[Post]) -> int:
    """How many times the floor is the asker's or the others'."""
    return sum(1 for _ in groupby(post.author == posts[0].author for post in posts))


def _last_turn(posts: Sequence[Post], asker: str) -> list[Post]:
    """What others said last before the asker spoke again."""
    turn: list[Post] = []
    for post in reversed(posts[-LAST_POSTS_READ:]):
        if post.author != asker:
            turn.append(post)
        elif turn:
            break
    return turn[::-1]


def _answer(post: Post, question: Post) -> list[Sentence]:
    """A reply from where it gets to the point. Empty if it only asks, sympathises or promises."""
    found = [sentence for sentence in sentences(post) if sentence.text not in question.text[:MAX_READ]]
    if any(cues.NO_ANSWER.search(sentence.said) or cues.THANKS.match(sentence.said) for sentence in found[:2]):
        return []
    for place, sentence in enumerate(found):
        if sentence.is_question:
            break
        is_link = post.links and "://" in sentence.text
        if (
            is_link
            or (_is_direct(sentence) and (sentence.terms or found[place + 1 :] or post.code))
            or len(sentence.terms) >= MIN_ANSWER_TERMS
        ):
            return found[place:]
    return []


def _is_direct(sentence: Sentence) -> bool:
    return bool(cues.VERDICT.match(sentence.said) or cues.ADVICE.match(sentence.said))


def _own_solution(question: Post, post: Post, found: Sequence[Sentence]) -> Quote | None:
    """Only what the question did not already say counts towards telling how."""
    asked = set(terms(question.prose[:MAX_READ]))
    news = [sentence._replace(terms=sentence.terms - asked) for sentence in found]
    return _reported(post, news, cues.SOLVED, MIN_ANSWER_TERMS)


def _reported(post: Post, found: Sequence[Sentence], cue: re.Pattern[str], min_terms: int) -> Quote | None:
    """A statement of how things ended, if it says more than the bare cue, and leaves nothing open."""
    for place, sentence in enumerate(found[:3]):
        match = cue.search(sentence.said)
        if match and match.start() <= MAX_LEAD_IN and not cues.UNREAL.search(sentence.said[: match.end()]):
            rest = found[place:]
            details = sum(len(later.terms) for later in rest if not cues.THANKS.match(later.said))
            is_open = any(later.is_question or cues.REOPENED.search(later.said) for later in rest)
            is_telling = details >= min_terms and len(post.text) - sentence.start > len(match[0]) + 1
            return _passage(post, rest) if is_telling and not is_open else None
    return None


def _passage(post: Post, found: Sequence[Sentence]) -> Quote:
    """The first sentence, and while that is short, the next ones."""
    start, end = found[0].start, found[0].end
    for sentence in found[1:]:
        if end - start >= AMPLE_ANSWER or sentence.end - start > MAX_QUOTE or sentence.is_question:
            break
        end = sentence.end
    return quote(post, post.text[start:end])
