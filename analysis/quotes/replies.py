"""Spots a conversation around a question, where the linker may have cut the question out of it."""

from collections.abc import Sequence

from analysis.model import Post, Talk
from analysis.quotes import cues
from analysis.quotes.questions import is_closing
from analysis.quotes.sentences import MAX_READ, sentences

MINUTE = 60
# Within this, the channel's next words may answer a question without naming it or its asker.
SOON = 60 * MINUTE
# Within this, two people are in conversation.
JUST_NOW = 10 * MINUTE
# Two shared terms are rarely chance when one post directly follows the other.
MIN_SHARED_TERMS = 2


def is_taken_up(talk: Talk, around: Sequence[Post]) -> bool:
    """Whether the channel's other posts, oldest first, suggest a conversation that the linker cut `talk` out of."""
    posts = [post for post in talk if post.is_talk]
    before = [post for post in around if post.is_talk and post.time < posts[0].time]
    after = [post for post in around if post.is_talk and post.time > posts[0].time]
    return _continues(posts[0], before) or _is_addressed(posts, after) or _is_followed(posts, after)


def _continues(question: Post, before: Sequence[Post]) -> bool:
    """Whether it is said to somebody who has just spoken, rather than to the room."""
    if any(post.author in question.mentions for post in before):
        return True
    recent = [post for post in before if question.time - post.time < JUST_NOW and not post.thread]
    is_in_company = any(post.author != question.author for post in recent)
    return is_in_company and not cues.APPEAL.search(question.prose[:MAX_READ])


def _is_addressed(posts: Talk, after: Sequence[Post]) -> bool:
    """Whether somebody names the asker, or the asker says all is well, before the asker moves on."""
    asker = posts[0].author
    for post in after:
        if post.author == asker and not post.thread:
            if is_closing(post) or cues.THANKS.match(post.prose):
                return True
            if post.time - posts[-1].time > SOON:
                return False
        elif asker in post.mentions or (post.author in posts[0].mentions and not post.thread):
            return True
    return False


def _is_followed(posts: Talk, after: Sequence[Post]) -> bool:
    """Whether the next thing that anyone else says in the channel reads like a reply."""
    reply = next((post for post in after if post.author != posts[0].author and not post.thread), None)
    if not reply or reply.mentions:
        return False
    found = sentences(reply)
    is_soon = reply.time - posts[-1].time < SOON
    if not found or not reply.prose:
        return is_soon
    if cues.ADVICE.match(found[0].said) or cues.RESPONSE.match(found[0].said):
        return True
    asked = {term for post in posts for sentence in sentences(post) for term in sentence.terms}
    shared = asked & {term for sentence in found for term in sentence.terms}
    return not any(sentence.is_question for sentence in found) and len(shared) >= (1 if is_soon else MIN_SHARED_TERMS)
