import pytest
from hypothesis import given
from hypothesis import strategies as st

from analysis.model import Message
from bot.markup import to_post

NAMES = {"U1": "Ada Lovelace", "C1": "general"}
MARKUP = st.lists(
    st.sampled_from([*"<>|@#!*_~`:&\n ", "```", "<@U1>", "<!here>", "&amp;", "&lt;", ":tada:", "https://", "🎉"])
    | st.text(max_size=4)
).map("".join)


def post(text):
    return to_post(Message("C1", "1.0", "U1", text), NAMES)


@pytest.mark.parametrize(
    ("markup", "text", "prose"),
    [
        ("<@U1> see <#C1> and <#C2|ops>, <@U9>", "@Ada Lovelace see #general and #ops, @someone", "see and ,"),
        ("<!here> <!subteam^S1|@ops> lunch", "@here @ops lunch", "lunch"),
        ("read <https://a.example/?x=1&amp;copy=2>", "read https://a.example/?x=1&copy=2", "read"),
        (
            "<https://a.example|the style guide> or <https://b.example|b.example>",
            "the style guide or b.example",
            "the style guide or",
        ),
        ("*bold* _it_ ~gone~ `code` snake_case_name 2*3*4", "bold it gone code snake_case_name 2*3*4", None),
        (":tada::+1: done 🎉 at 10:30:45 in std::vec::Vec", "done at 10:30:45 in std::vec::Vec", None),
        ("&gt; quoted\n1 &lt; 2 &amp;amp; so on", "quoted\n1 < 2 &amp; so on", None),
        ("before ```x &lt; 1``` after", "before \n after", None),
    ],
)
def test_markup_becomes_text_to_quote_and_prose_to_count(markup, text, prose):
    assert (post(markup).text, post(markup).prose) == (text, prose or text)


def test_mentions_links_and_code_are_kept_apart():
    found = post("<@U1> try ```a &lt; <https://c.example>``` from <https://a.example|this page> https://b.example")
    assert found.mentions == ("U1",) and found.links == ("https://a.example", "https://b.example")
    assert (found.code, found.link_labels, found.author_name) == (
        "a < https://c.example",
        ("this page",),
        "Ada Lovelace",
    )


@given(MARKUP)
def test_any_markup_is_cleaned(markup):
    found = post(markup)
    assert "🎉" not in found.text and "`" not in found.prose
    assert "&lt;" in markup or "<@U1>" not in found.text
