from itertools import count

import pytest
from hypothesis import given
from hypothesis import strategies as st

from analysis.labels import label_topics
from analysis.model import Label
from analysis.words import terms
from bot.markup import to_post
from tests.searching import thread

PEOPLE = {"ana": "Ana Lindqvist", "ben": "ben.okafor", "cy": "Cy Price (Stripe)", "ruby": "Ruby Tan"}
_hours = count()


def talk(*lines):
    return [to_post(message, PEOPLE) for message in thread(*lines, at=3600 * next(_hours))]


def label(*talks, background=()):
    return label_topics([talks], [*background, *talks], PEOPLE)[0]


def lowered(label):
    return {keyword.lower() for keyword in label.keywords}


GIFT_CARDS = [
    talk(
        "ana: Hi all, quick question: the gift cards we sold in March show a zero balance at checkout",
        "ben: I think gift cards expire after 90 days, see shop.example.com/help/cards?lang=en",
        "ana: Thanks Ben, that's actually really helpful. I'll refund the customer",
    ),
    talk(
        "cy: Can a gift card be redeemed twice? The balance went negative",
        "ben: Lindqvist found that too, redeeming races with the ledger. Mail billing@tidewater.io",
    ),
    talk("ben: Printing gift cards as PDFs: the barcode is cut off", "cy: each PDF needs a wider margin"),
]


def test_a_title_is_the_phrase_that_the_discussions_share():
    assert label(*GIFT_CARDS).title == "Gift cards"


def test_keywords_are_ten_or_more_real_words_best_first():
    keywords = label(*GIFT_CARDS).keywords
    said = " ".join(post.prose for each in GIFT_CARDS for post in each)
    assert len(keywords) >= 10
    assert set(keywords[:2]) == {"gift", "cards"}
    assert all(keyword in said for keyword in keywords)


def test_keywords_hold_no_filler_names_or_pieces_of_addresses():
    few = talk(
        "ana: Hi all, actually I really think the ledger is broken, see shop.example.com/help/cards?lang=en",
        "ben: Lindqvist, mail billing@tidewater.io or open /var/spool/queue",
        "ana: thanks okafor lol",
    )
    assert lowered(label(few)) == {"ledger", "broken", "mail", "open"}


def test_keywords_repeat_no_word_in_another_inflection():
    found = label(talk("ana: exporting PDFs", "ben: the export made one PDF", "cy: exports, exported"))
    assert sorted(keyword[:3].lower() for keyword in found.keywords) == ["exp", "pdf"]


def test_a_title_names_most_discussions_and_not_the_longest():
    long = talk("ana: the invoice footer is wrong", *["ben: footer font again", "cy: yes the footer font"] * 8)
    others = [talk(f"ana: the invoice {what}", "ben: which invoice?") for what in ("bounced", "is late", "is a dud")]
    assert "invoice" in label(long, *others).title.lower()


def test_one_long_discussion_is_named_for_its_subject_and_not_its_banter():
    outage = talk(
        "ana: Morning!",
        "ana: The payment gateway is timing out for every customer",
        "ben: I can restart the payment gateway",
        *["cy: pizza anyone?", "ben: gateway logs are full", "ana: a payment just failed", "cy: ok"] * 2,
    )
    assert label(outage).title == "Payment gateway"


@pytest.mark.parametrize(
    ("title", "lines"),
    [
        ("GraphQL schema", ["the graphql schema is huge", "split the GraphQL schema", "a graphql schema, again"]),
        ("iOS widget", ["the iOS widget is blank", "is the ios widget cached?"]),
        ("npm audit", ["an npm audit is due", "the npm audit is noisy"]),
        ("Flaky tests", ["the flaky tests are back", "FLAKY TESTS", "so many flaky tests"]),
        ("End-user licence", ["the end-user licence is due", "who has the end-user licence?"]),
        ("Drag and drop", ["is drag and drop in?", "no drag and drop yet", "I miss drag and drop"]),
        ("Webhook", ["the webhook failed", "that webhook failed badly", "our webhook failed, too"]),
        ("Base de datos", ["la base de datos está lenta", "¿quién reinició la base de datos?"]),
        ("数据库迁移", ["数据库迁移什么时候开始？", "这次数据库迁移需要停机吗"]),
    ],
)
def test_titles_read_as_people_write_them(title, lines):
    assert label(*(talk(f"ana: {line}") for line in lines)).title == title


def test_japanese_labels_are_words_and_not_sentences():
    found = label(
        talk("ana: 経費精算の締め切りはいつですか？", "ben: 経費精算は月末までに領収書を提出してください"),
        talk("cy: 田中さん、出張の経費精算で領収書をなくしてしまいました", "ana: 経理に相談すれば大丈夫だと思います"),
    )
    assert found.title == "経費精算"
    assert {"経費", "精算", "出張", "経理"} <= set(found.keywords)
    assert max(map(len, found.keywords)) <= 4
    assert "田中" not in found.keywords


def test_a_word_that_the_whole_workspace_uses_does_not_lead():
    elsewhere = [talk(f"ana: Tidewell {n}", "ben: Tidewell it is") for n in range(300)]
    topic = [talk(f"ana: Tidewell, Tidewell: {what}", "ben: Tidewell?") for what in ("a refund", "the refund")]
    assert label(*topic).keywords[0] == "Tidewell"
    assert label(*topic, background=elsewhere).keywords[0] == "refund"


def test_a_colleague_called_ruby_does_not_hide_the_language():
    upgrades = [talk(f"ana: the Ruby upgrade {what}") for what in ("is late", "broke gems", "is done")]
    assert label(*upgrades).title == "Ruby upgrade"
    assert "ruby" not in lowered(label(talk("ana: Ruby, the rota?", "ruby: the rota is up", "ben: Ruby is quick")))


def test_a_surname_does_not_hide_the_ordinary_word():
    assert label(talk("ana: the price list is out", "cy: great")).title == "Price list"


def test_a_company_in_a_display_name_is_not_a_name():
    assert "stripe" in lowered(label(talk("ana: are Stripe payouts late?", "cy: looking")))


def test_people_are_known_by_how_they_are_spoken_of():
    found = label(
        talk("ana: Thanks, Marisol! Thanks! Redis is up", "ben: Dmitri said the cache was cold, thank you JT")
    )
    assert lowered(found) == {"redis", "cache", "cold"}


def test_bots_are_not_read():
    assert lowered(label(talk("bot: Build pipeline failed", "ana: flaky runner"))) == {"flaky", "runner"}


@pytest.mark.parametrize("talks", [[], [[]], [talk("ana: thanks!", "ben: :tada:")], [talk("bot: deployed")]])
def test_talk_without_a_subject_invents_none(talks):
    assert label(*talks) == Label("Untitled", ())


def test_no_topics_have_no_labels():
    assert label_topics([], GIFT_CARDS, PEOPLE) == []


PIECES = [*"  .-_/&'\n,", "gift", "Card", "of", "and", "the", "R", "3", "İ", "ß", "再", "の", "設定", "化", "he", "Hi"]


@given(st.lists(st.lists(st.sampled_from(PIECES)).map("".join) | st.text(), min_size=1, max_size=4))
def test_any_talk_gets_a_title_on_one_line(lines):
    found = label(talk(*(f"ana: {line}" for line in lines)))
    assert found.title.strip() and "\n" not in found.title
    assert len(set(found.keywords)) == len(found.keywords)


def test_a_word_cut_by_the_length_limit_is_not_shown():
    found = label(talk("ana: " + "ok " * 331 + "refrigerator"))
    assert terms("refrigerator") and found.keywords == ()


def test_topics_listed_together_share_their_leading_words_but_few_others():
    first, second = label_topics([GIFT_CARDS, GIFT_CARDS], [], PEOPLE)
    assert first.keywords[:2] == second.keywords[:2]
    assert set(second.keywords[:10]) - set(first.keywords)


def test_a_thread_that_wanders_keeps_the_words_it_was_raised_in():
    drift = ["ben: the coffee grinder again", "cy: scanner is dead", "ana: which badge?", "ben: my coffee grinder"]
    assert label(talk("ana: the badge scanner is down", *drift, "cy: that coffee grinder")).title == "Badge scanner"


def test_capitals_are_learned_from_the_rest_of_the_talk():
    assert label(talk("ana: the graphql schema"), background=[talk("ben: is GraphQL up?")]).title == "GraphQL schema"


def test_a_phrase_that_several_people_use_beats_one_persons_habit():
    shared = [f"{person}: the printer toner is low" for person in ("ana", "ben", "cy")]
    habit = ["ruby: the printer gremlin is back"] * 3
    assert label(talk("ana: the printer is broken", *habit, *shared)).title == "Printer toner"


def test_a_keyword_that_is_close_in_meaning_comes_before_a_stray_one():
    strays = "walrus, tulip, kettle, sonnet, glacier, trumpet, biscuit, lantern, meadow, saddle"
    talks = [talk(f"ana: the parser and the compiler, {strays}, syntax", "ben: parser, compiler") for _ in range(2)]
    assert label(*talks).keywords[2] == "syntax"
