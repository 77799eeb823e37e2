"""Topics, in lists and on their own."""

from collections.abc import Sequence

from analysis.ranking import Topic, Trend, trend_line
from bot.render.blocks import Block, context, header, section
from bot.render.discussions import opener
from bot.render.text import counted, dotted, listed, literal
from bot.reports.topics import Overview, TopicCard

_BARS = "▁▂▃▄▅▆▇█"
# With fewer discussions than this, a trend line is only noise.
_FEWEST_FOR_A_LINE = 5
# Or a trickle of one discussion at a time would be a solid block.
_LEAST_FOR_A_FULL_BAR = 4


def overview_head(overview: Overview, place: str = "") -> list[Block]:
    discussions = overview.discussions
    chatter = sum(each.messages for each in overview.activities if each.is_chatter)
    facts = dotted(
        counted(len(overview.topics), "topic"),
        counted(len(discussions), "discussion"),
        counted(len({person for each in discussions for person in each.people}), "person"),
        f"{counted(chatter, 'message')} of small talk set aside" if chatter else None,
    )
    return [header(f"Topics{place}: {overview.period.name}"), context(facts)]


def topic_block(
    card: TopicCard, overview: Overview, accessory: Block | None = None, number: int | None = None
) -> Block:
    title = f"{number}. {literal(card.label.title)}" if number else literal(card.label.title)
    lines = [dotted(f"*{title}*", trend(card.topic, overview)), topic_facts(card.topic, overview)]
    return section("\n".join([*lines, *(f"• {opener(best, 100)}" for best in card.best)]), accessory)


def topic_facts(topic: Topic, overview: Overview, most_channels: int = 2) -> str:
    size = len(topic.discussions)
    return dotted(
        counted(size, "discussion")
        if size > 1
        else f"One discussion, {counted(topic.discussions[0].messages, 'message')}",
        counted(len(topic.people), "person"),
        listed([overview.workspace.channels[id].name for id in topic.channels], most_channels, "#"),
    )


def trend(topic: Topic, overview: Overview) -> str:
    has_line = len(topic.discussions) >= _FEWEST_FOR_A_LINE
    return dotted(_bars(trend_line(topic.discussions, overview.span)) if has_line else None, trend_mark(topic))


def trend_mark(topic: Topic) -> str | None:
    return {
        Trend.NEW: "✦ new, none before",
        Trend.GROWING: f"↑ growing, from {topic.earlier}",
        Trend.FADING: f"↓ fading, from {topic.earlier}",
    }.get(topic.trend)


def _bars(counts: Sequence[int]) -> str:
    tallest = max(*counts, _LEAST_FOR_A_FULL_BAR)
    return "".join(_BARS[round(count / tallest * (len(_BARS) - 1))] for count in counts)
