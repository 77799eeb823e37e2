import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from bot.pipeline.indexing import index_discussions
from bot.reports.search import related, search
from tests.searching import HOUR, first_words, place, store_openers, talk, thread

OPENERS = [
    CERTIFICATE := "How do I renew the TLS certificate on the staging gateway?",
    IMAGES := "Uploaded images look blurry after the thumbnail resize",
    INVOICES := "The invoices for March show the wrong VAT rate",
    BACKUPS := "Restoring database backups takes four hours",
    COMPILER := "Which C++ compiler do we use for the firmware?",
    JAPANESE := "全文検索の索引を再構築する方法を教えてください",
    "会議室の予約が重複しています",
    FINNISH := "Miten tietokannan varmuuskopio palautetaan palvelimelle?",
    "The office coffee machine is broken again",
    "Our database of suppliers needs an owner",
]
PUBLIC = frozenset({"C1"})
LATER = 1000 * HOUR


@pytest.fixture
def indexed(workspace):
    store_openers(workspace, OPENERS)
    return workspace


def found(workspace, words, channels=PUBLIC, limit=10):
    return first_words(workspace, search(workspace, channels, words, limit))


@pytest.mark.parametrize(
    ("words", "opener"),
    [
        ("certificate", CERTIFICATE),
        ("ＴＬＳ Gateway", CERTIFICATE),
        ("how can I restore a database backup", BACKUPS),
        ("invoice", INVOICES),
        ("c++", COMPILER),
        ("索引", JAPANESE),
        ("検索の再構築", JAPANESE),
        ("varmuuskopio", FINNISH),
        ("blurry pictures", IMAGES),
        ("photos", IMAGES),
        ("certificat renewal", CERTIFICATE),
    ],
)
def test_finds_by_words_and_by_meaning(indexed, words, opener):
    assert found(indexed, words) == [opener]


@pytest.mark.parametrize("words", ["", " ", "?!", "xqzv wplk", "giraffe", "banana bread database", "ぬぽぽの", "相撲"])
def test_nonsense_finds_nothing(indexed, words):
    assert found(indexed, words) == []


@pytest.mark.parametrize("words", ['"invoices', "invoices*", "-invoices", "^invoices", "NOT invoices", "(invoices\0"])
def test_a_query_is_text_and_never_syntax(indexed, words):
    assert found(indexed, words) == [INVOICES]


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.text(st.characters()))
def test_any_query_is_answered(indexed, words):
    assert set(found(indexed, words)) <= set(OPENERS)


def test_an_empty_store_or_audience_finds_nothing(workspace):
    assert found(workspace, "invoices") == []
    store_openers(workspace, OPENERS)
    assert found(workspace, "invoices", frozenset()) == []
    assert related(workspace, PUBLIC, [], 3) == []


def test_replies_code_and_links_are_searched_but_the_opener_counts_most(workspace):
    replies = ["ben: ask about kafka ```ECONNRESET```", "cy: <https://example.com/runbooks/zookeeper>"]
    place(
        workspace,
        thread("ana: Kafka lag is growing", "ben: restart the slow consumer")
        + thread("ana: Orders are late", *replies, at=LATER),
    )
    index_discussions(workspace)
    assert found(workspace, "kafka") == ["Kafka lag is growing", "Orders are late"]
    assert found(workspace, "kafka", limit=1) == ["Kafka lag is growing"]
    assert found(workspace, "econnreset") == found(workspace, "zookeeper") == ["Orders are late"]


def test_japanese_finds_discussions_in_the_vocabulary_of_its_best_hits(workspace):
    named = ["認証でトークンとセッションの期限が切れます", "認証のトークンはセッションの期限まで有効です"]
    unnamed = "トークンの期限とセッションを延長したい"
    store_openers(workspace, [*named, unnamed, *(f"会議室{n}の予約と備品" for n in range(60))])
    hits = found(workspace, "認証")
    assert set(hits[:2]) == set(named)
    assert hits[2:] == [unnamed]


@pytest.mark.parametrize("flood", ["redis", "timeout"])
def test_other_channels_affect_neither_hits_nor_their_order(workspace, flood):
    store_openers(workspace, [*OPENERS, "redis redis redis timeout", "redis timeout timeout timeout", "redis cluster"])
    asked = talk("cy: redis timeout in the cluster", at=LATER)
    before = found(workspace, "redis timeout"), related(workspace, PUBLIC, asked, 5)
    assert len(before[0]) >= 2
    store_openers(workspace, [f"{flood} merger"] * 200, channel="G1")
    assert (found(workspace, "redis timeout"), related(workspace, PUBLIC, asked, 5)) == before
    assert found(workspace, "merger") == []
    assert len(found(workspace, "merger", PUBLIC | {"G1"}, limit=150)) == 150


@pytest.mark.parametrize(
    ("text", "earlier"),
    [
        ("The TLS certificate on our staging gateway expired. How can it be renewed?", [CERTIFICATE]),
        ("検索の索引を再構築したいです", [JAPANESE]),
        ("Who has the password for the staging database?", []),
        ("thanks all", []),
    ],
)
def test_related_discussions_are_about_the_same_thing(indexed, text, earlier):
    assert first_words(indexed, related(indexed, PUBLIC, talk(f"cy: {text}", at=LATER), 3)) == earlier


def test_related_discussions_are_earlier_and_never_the_discussion_itself(indexed):
    store_openers(indexed, [CERTIFICATE], at=LATER)
    newer, older = search(indexed, PUBLIC, CERTIFICATE, 2)
    talks = indexed.talks([newer.discussion, older.discussion])
    assert related(indexed, PUBLIC, talks[newer.discussion], 3) == [older]
    assert related(indexed, PUBLIC, talks[older.discussion], 3) == []
