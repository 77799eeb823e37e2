"""Draws the questions of the intrusion tests from a period's topics."""

from collections.abc import Iterator, Sequence
from random import Random

from analysis.intrusion import TOPICS_SHOWN, Question, topic_question, word_questions
from analysis.lda import SEED, model_talks
from analysis.model import Period, Talk
from bot.evaluation.topic_sources import cluster_keywords, discussions_by, talk_to_model, too_little_talk
from bot.workspace import Workspace

# For each method and test. Some ten minutes of a rater's time a method.
QUESTIONS = 20
# No word this high in a topic is used as its intruder.
LIKELY_WORDS = 50
# A shorter snippet gives a reader nothing to go on.
MIN_SNIPPET_TERMS = 5


def draw_questions(workspace: Workspace, period: Period) -> list[Question]:
    """From public channels only, as sheets are handed round. The methods are shuffled together, so raters are blind."""
    random = Random(SEED)
    public = [id for id, channel in workspace.channels.items() if not channel.is_private]
    posts = talk_to_model(workspace, public, period)
    talks = discussions_by(workspace, posts, period, workspace.settings.discussion_method)
    # LDA's words have no capitals, so any would give the method away.
    clusters = [[word.lower() for word in words] for words in cluster_keywords(workspace, talks, QUESTIONS)]
    questions = [
        *word_questions("clusters", clusters, random),
        *_about_lda("lda", talks, workspace.settings.lda_topics, random),
        *_about_lda("lda-messages", [[post] for post in posts], workspace.settings.lda_topics, random),
    ]
    if not questions:
        raise too_little_talk(period)
    return random.sample(questions, len(questions))


def _about_lda(method: str, talks: Sequence[Talk], count: int | None, random: Random) -> Iterator[Question]:
    model = model_talks(talks, count)
    if model is None:
        return
    # With a small vocabulary, every word would be among every topic's likeliest.
    topics = model.keywords(min(LIKELY_WORDS, len(model.vocabulary.spellings) // 2))
    about_words = list(word_questions(method, topics, random))
    yield from random.sample(about_words, min(QUESTIONS, len(about_words)))
    if len(topics) > TOPICS_SHOWN:
        wordy = [talk for talk in talks if len(model.vocabulary.document(talk)) >= MIN_SNIPPET_TERMS]
        for talk in random.sample(wordy, min(QUESTIONS, len(wordy))):
            mixture = model.mixtures([model.vocabulary.document(talk)])[0].tolist()
            yield topic_question(method, " / ".join(post.text for post in talk), mixture, topics, random)
