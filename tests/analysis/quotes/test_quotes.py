import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from analysis.quotes import open_question, opening, outcome
from analysis.quotes.sentences import MAX_QUOTE
from tests.searching import talk

QUESTION = "How do I rotate the signing key on staging?"
OWN_FIX = "Got it working now by deleting the stale keystore file."
ANSWER = "Run the vault script with the renew flag and restart the gateway."


@pytest.mark.parametrize(
    ("text", "sentence"),
    [
        (f"Hi all! {QUESTION} Thanks in advance.", QUESTION),
        (f"ok, everyone, {QUESTION}", QUESTION),
        (f"Hey folks, quick question: {QUESTION}", QUESTION),
        (f"Sorry if this is the wrong channel for security matters.\n{QUESTION}", QUESTION),
        (f"We moved the billing service last week. {QUESTION}", QUESTION),
        ("The nightly export fails with a timeout. Any ideas?", "The nightly export fails with a timeout."),
        (
            "Use a queue, e.g. Redis 7.2, for the mail jobs. It is cheap.",
            "Use a queue, e.g. Redis 7.2, for the mail jobs.",
        ),
        ("Has anyone tried Svelte? It looks small.", "Has anyone tried Svelte?"),
        ("High memory use on the cache nodes", "High memory use on the cache nodes"),
        (
            "こんにちは。検索の索引を再構築する方法はありますか？よろしくお願いします。",
            "検索の索引を再構築する方法はありますか？",
        ),
        ("Moi! Miten tietokannan varmuuskopio palautetaan? Kiitos.", "Miten tietokannan varmuuskopio palautetaan?"),
        ("<https://example.com/a?b=1>", "https://example.com/a?b=1"),
        ("```KeyError: 'region'\n  at line 3```", "KeyError: 'region'"),
    ],
)
def test_opening_is_the_sentence_that_names_the_subject(text, sentence):
    assert opening(talk(f"ana: {text}", "ben: The parser library handles unicode input badly.")).sentence == sentence


@pytest.mark.parametrize("first", ["ana: Hi all", "ana: ", "ana: quick question", "ana: Hey all, quick query"])
def test_opening_looks_past_a_first_post_that_says_nothing(first):
    posts = talk(first, f"ana: {QUESTION}")
    assert opening(posts) == (posts[1], QUESTION)


def test_a_bot_can_open_a_discussion():
    assert opening(talk("bot: Deploy 41 failed on the payments cluster", "ana: looking")).post.author == "bot"


def test_a_discussion_without_text_has_an_empty_opening():
    assert opening(talk("ana: ", "ben: ")).sentence == ""


@pytest.mark.parametrize(
    ("replies", "sentence"),
    [
        ([f"ben: {ANSWER}", "ana: thanks!"], ANSWER),
        ([f"ben: Good question! {ANSWER}", "ana: that worked"], ANSWER),
        (["ben: where?", "ana: blue", "ben: Try vault key renew", "ana: perfect"], "Try vault key renew"),
        ([f"ben: {ANSWER}", "cy: Delete the old keystore file and reboot the host.", "ana: thanks <@ben>"], ANSWER),
        ([f"ben: {ANSWER}", f"ana: {OWN_FIX}"], OWN_FIX),
        (["ben: You can use the vault script."], "You can use the vault script."),
        (["ana: Turns out the vault token had expired overnight."], "Turns out the vault token had expired overnight."),
        (["ben: The rotation job is fixed now."], "The rotation job is fixed now."),
        (["ben: vault or by hand?", "cy: Let's go with the vault script."], "Let's go with the vault script."),
        (
            ["ben: 設定画面から証明書を再発行してください", "ana: ありがとうございます"],
            "設定画面から証明書を再発行してください",
        ),
    ],
)
def test_outcome_is_the_reply_that_settled_it(replies, sentence):
    assert outcome(talk(f"ana: {QUESTION}", *replies)).sentence == sentence


@pytest.mark.parametrize(
    "replies",
    [
        [],
        ["ben: Which cluster do you mean?", "ana: thanks, the blue one"],
        [f"ben: {ANSWER}", "ana: thanks, but it still fails"],
        [f"ben: {ANSWER}", "ana: thanks, I'll try that"],
        [f"ben: {ANSWER}", "ana: that worked", "ana: spoke too soon"],
        [f"ben: {ANSWER}", "cy: thanks"],
        [f"ben: {ANSWER}", "cy: Delete the old keystore file and reboot the host.", "ana: thanks"],
        ["ben: Not sure, I will ask the platform security team tomorrow.", "ana: thanks"],
        ["ben: I will tell you when the rotation job is fixed."],
        ["ben: no", "ana: and the mail queue?", "ben: Flush the spool folder twice daily.", "ana: perfect"],
        ["ben: Maybe the vault script?"],
        ["ben: The rotation job should be fixed in a few minutes."],
        ["ben: Let's use the vault script.", "cy: too slow", "ben: hm", "cy: and risky"],
        ["ana: never mind, figured it out"],
    ],
)
def test_an_unsettled_discussion_has_no_outcome(replies):
    assert outcome(talk(f"ana: {QUESTION}", *replies)) is None


@pytest.mark.parametrize(
    "lines",
    [
        [f"ana: {QUESTION}"],
        ["ana: morning", f"ana: {QUESTION}", "ana: bump"],
        [f"ana: {QUESTION}", "bot: Your ticket is 4711"],
        ["ana: does anyone know where the staging keys are kept"],
        ["ana: The nightly export fails with a timeout. Any ideas?"],
        ["ana: Does anyone know why <https://example.com/a|this page> loads so slowly?"],
        ["ana: 検索の索引を再構築する方法はありますか"],
        ["ana: Miten tietokannan varmuuskopio palautetaan?"],
        ["ana: ¿Dónde está la copia de seguridad del servidor?"],
    ],
)
def test_a_question_that_nobody_replied_to_is_open(lines):
    assert open_question(talk(*lines))


@pytest.mark.parametrize(
    "lines",
    [
        [f"ana: {QUESTION}", "ben: no idea"],
        [f"ana: {QUESTION}", "ana: nvm, found it"],
        [f"ana: {QUESTION} Edit: solved, wrong region"],
        [f"bot: {QUESTION}"],
        ["ana: The staging keys were rotated."],
        ["ana: Who knew that database backups could be fun?"],
        ["ana: The new dashboard colours look sharp, right?"],
        ["ana: How is everyone doing today?"],
        ["ana: <https://example.com/search?q=keys>"],
        ["ana: <https://example.com/a|Is the monolith database dead?>"],
        ["ana: <https://example.com/a|Should we abandon the monolith database?>"],
        ["ana: Is The Monolith Database Dead? <https://example.com/a>"],
        ["ana: ```ready = size > 0 ? start : wait?```"],
        ["ana: Have you tried clearing the browser cache?"],
        ["ana: and does the staging gateway restart then?"],
        ["ana: Example page?"],
        ["ana: この設定、起動時に索引を再構築するの？"],
        ["ana: 検索の索引を再構築する方法はありますか？", "ana: パスを間違えただけでした"],
    ],
)
def test_other_question_marks_are_not_open_questions(lines):
    assert open_question(talk(*lines)) is None


PIECES = [
    "Hi all, ",
    "thanks",
    "fixed it ",
    QUESTION,
    ANSWER,
    "\n",
    " ",
    "?",
    "。",
    "検索",
    "```",
    "<@ben>",
    "<http://a.b>",
]
TEXTS = st.lists(st.sampled_from(PIECES) | st.text(max_size=5), max_size=12).map("".join)


@given(st.lists(st.tuples(st.sampled_from(["ana", "ben", "bot"]), TEXTS), min_size=1, max_size=5))
def test_quotes_are_never_invented(lines):
    posts = talk(*map(": ".join, lines))
    for found in filter(None, (opening(posts), outcome(posts), open_question(posts))):
        assert found.post in posts
        assert "".join(found.sentence.rstrip("…").split()) in "".join((found.post.text + found.post.code).split())


@pytest.mark.parametrize("unit", ["hi, ", "a", "? ", "!", ". ", "検索", "why ", "edit ", "\n", "cache server "])
def test_the_longest_message_gives_a_short_quote(unit):
    text = f"{unit * (40_000 // len(unit))} cache server?"
    posts = talk(f"ana: {text}", f"ana: {text}")
    for found in filter(None, (opening(posts), outcome(posts), open_question(posts))):
        assert 0 < len(found.sentence) <= MAX_QUOTE


def test_quotes_load_no_numeric_library():
    code = "import sys, analysis.quotes; sys.exit('numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
