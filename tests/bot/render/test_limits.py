import re
from datetime import UTC

from hypothesis import given
from hypothesis import strategies as st

from analysis.model import Message, Period
from analysis.ranking import Topic
from bot.render.blocks import for_terminal, section
from bot.render.digest import digest_reply
from bot.render.discussions import card_block
from bot.render.text import link, literal, span
from bot.render.which import which_blocks
from bot.reports.cards import Card, Excerpt
from bot.reports.digest import Digest
from bot.reports.which import Placing
from bot.slack.request import paged
from tests.fake_slack import message_problems, pings, visible_text

LINK = "https://example.slack.com/archives/C0123456789/p1557354460000100?thread_ts=1557354460.000100&cid=C0123456789"
PIECES = st.sampled_from([*'<>&|*_~`"\\\n ', "<!channel>", "<@U1>", "@here", "語", "😀"]) | st.text(max_size=3)
TEXT = st.builds(lambda pieces, times: "".join(pieces) * times, st.lists(PIECES, max_size=4), st.sampled_from([1, 400]))


def card_of(text):
    excerpt = Excerpt(text, text, LINK, "1557354460.000100")
    return Card(text, excerpt, excerpt, [text] * 30, 5000, 1.6e9)


def assert_safe(blocks, text="text"):
    message = {"text": text, "blocks": blocks}
    assert not message_problems(message) and not pings(message)


@given(TEXT)
def test_a_digest_stays_within_slacks_limits_and_pings_nobody(text):
    cards, topics = [card_of(text)] * 5, [(text, Topic(1, [], 9))] * 3
    reply = digest_reply(Digest(Period(0, 1, "week"), cards, cards[:3], topics, 900, 40), "general", UTC, "/topics")
    assert_safe(reply.blocks, reply.text)


@given(TEXT)
def test_a_which_answer_stays_within_slacks_limits_and_says_what_was_cut(text):
    card = card_of(text)
    placing = Placing(
        Message("C1", "1.0", "", ""), card, [card.opening] * 5000, 77, True, Period(0, 1), 1, text, [card] * 3
    )
    assert_safe(which_blocks(placing, UTC))
    assert "of 5,000" in visible_text(which_blocks(placing, UTC))


@given(TEXT)
def test_a_huge_list_is_paged_within_slacks_limits(text):
    blocks = paged("search", {"words": text[:200]}, [], [card_block(card_of(text), UTC)] * 200, 200, 200)
    assert_safe(blocks)
    shown = sum(block["type"] == "section" for block in blocks)
    assert f"1 to {shown} of 200" in visible_text(blocks) and f'"start":{shown}' in blocks[-1]["elements"][0]["value"]


@given(TEXT)
def test_text_holds_no_markup_and_no_half_escape(text):
    assert not re.search(r"[<>*~`\n]|&(?!amp;|lt;|gt;)|(?<![A-Za-z0-9])_", literal(text))


def test_the_terminal_gets_the_text_as_it_was_typed():
    assert for_terminal([section(f"*{link(LINK, '2*3 <b> & _x_')}*")]) == f"2*3 <b> & _x_\n    {LINK}"


def test_a_span_says_what_its_days_share_once():
    may_3 = 1556884800
    spans = [span(may_3, may_3 + days * 86_400, UTC) for days in (0, 6, 31, 366)]
    assert spans == ["3 May 2019", "3–9 May 2019", "3 May – 3 Jun 2019", "3 May 2019 – 3 May 2020"]


def test_a_quoted_address_does_not_pass_for_the_target_of_its_link():
    quoted = link("https://a.example", f"see https://www.b.example/{'x' * 90} or http://c.example.")
    assert quoted == f"<https://a.example|see b.example/{'x' * 37}… or c.example.>"
