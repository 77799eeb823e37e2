"""Turns Slack's markup into plain text. Every pattern here runs in linear time."""

import re
from collections.abc import Mapping
from functools import cache

from analysis.model import Message, Post, is_talk

_ANGLED = re.compile(r"<([^<>|]*)(?:\|([^<>]*))?>")
_BARE_LINK = re.compile(r"https?://[^\s<>]+")
# Not between letters or digits, which spares 10:30:45 and std::vec::Vec.
_SHORTCODE = re.compile(r"(?<![A-Za-z0-9:])(?::(?:[a-z0-9_+'-]{0,60}[a-z][a-z0-9_+'-]{0,60}|[+-]1|100|1234):)++")
_EMPHASIS = re.compile(r"(?<![\w*~])([*_~])(?=\S)([^*_~\n]{1,300})(?<=\S)\1(?![\w*~])")
_QUOTE_MARK = re.compile(r"^(?:&gt;)+ ?", re.MULTILINE)
_GAPS = re.compile(r"[ \t\xa0]{2,}")


def to_post(message: Message, names: Mapping[str, str], human_bots: frozenset[str] = frozenset()) -> Post:
    """`names` gives the people and channels that may be named, by id."""
    markup, code = _split_code(message.text)
    markup = _undecorated(markup)
    mentions: list[str] = []
    links: list[str] = []
    link_labels: list[str] = []

    def as_seen(match: re.Match[str]) -> str:
        target, label = match.groups()
        if target.startswith("@"):
            mentions.append(target[1:])
            return "@" + (names.get(target[1:]) or label or "someone").lstrip("@")
        if target.startswith("#"):
            return "#" + (names.get(target[1:]) or label or "channel")
        if target.startswith("!"):
            return label or "@" + target[1:].partition("^")[0]
        links.append(_unescaped(target))
        if _own_words(match) != " ":
            link_labels.append(_tidy(label))
        return label or target

    text = prose = markup
    if "<" in markup:
        text, prose = _ANGLED.sub(as_seen, markup), _ANGLED.sub(_own_words, markup)
    if "://" in prose:
        links += map(_unescaped, _BARE_LINK.findall(prose))
        prose = _BARE_LINK.sub(" ", prose)
    tidy_text = _tidy(text)
    return Post(
        message.channel,
        message.ts,
        float(message.ts),
        message.author,
        tidy_text,
        tidy_text if prose is text else _tidy(prose),
        message.thread,
        is_talk(message, human_bots),
        names.get(message.author, message.author),
        tuple(mentions),
        tuple(links),
        code,
        tuple(link_labels),
    )


def _split_code(markup: str) -> tuple[str, str]:
    if "```" not in markup:
        return markup, ""
    parts = markup.split("```")
    if len(parts) % 2 == 0:  # Slack shows an unclosed fence as text
        parts[-2:] = ["```".join(parts[-2:])]
    code = _ANGLED.sub(lambda match: match[2] or match[1], "\n".join(parts[1::2]))
    return "\n".join(parts[::2]), _unescaped(code).strip()


def _undecorated(markup: str) -> str:
    if ":" in markup:
        markup = _SHORTCODE.sub("", markup)
    if "*" in markup or "_" in markup or "~" in markup:
        markup = _EMPHASIS.sub(r"\2", markup)
    if "&gt;" in markup:
        markup = _QUOTE_MARK.sub("", markup)
    if not markup.isascii():
        markup = markup.translate(_emoji_characters())
    return markup.replace("`", "")


@cache
def _emoji_characters() -> dict[int, None]:
    from emoji import EMOJI_DATA

    # Below U+2300 lie digits, arrows and signs such as ©, and the joiner that some scripts spell with.
    return dict.fromkeys(ord(character) for emoji in EMOJI_DATA for character in emoji if ord(character) >= 0x2300)


def _own_words(match: re.Match[str]) -> str:
    """The label of a link, if it is a phrase and not the address again."""
    target, label = match.groups()
    return label if label and " " in label and target[:1] not in "@#!" else " "


def _tidy(markup: str) -> str:
    return _GAPS.sub(" ", _unescaped(markup)).strip()


def _unescaped(markup: str) -> str:
    # Slack escapes only these three; `html.unescape` would turn a link's "&copy=1" into "©=1".
    return markup.replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&") if "&" in markup else markup
