from dataclasses import fields

import numpy as np
import pytest

from analysis.linker import find_discussions
from analysis.linker.finding import AHEAD, BATCH, BEHIND, link_talk
from analysis.linker.lexicon import tokens
from analysis.linker.model import SHIPPED, load_model
from analysis.linker.network import WEIGHT_UNIT
from analysis.model import DAY, Kind
from analysis.silence import split_at_silences
from tests.chatter import as_posts, at, groups, random_history, say


def untangle(*messages, names=None):
    return groups(find_discussions(as_posts(messages, names)))


def test_two_interleaved_talks_and_a_thread_are_three_discussions():
    assert untangle(
        say(0, "ana", "Does anyone know why the staging deploy fails on the database migration?"),
        say(40, "ben", "Hi all, where can I find the invoice template for new customers?"),
        say(70, "cho", "<@ana> the migration times out when the staging database is locked"),
        say(95, "dev", "<@ben> the invoice template is in the finance folder"),
        say(120, "eva", "Who is up for lunch at the new ramen place on Friday?"),
        say(140, "ana", "how do I unlock the staging database?"),
        say(160, "fay", "count me in", thread=120),
        say(175, "ben", "found the template, thanks!"),
        say(200, "cho", "restart it, then run the migration again"),
        say(230, "eva", "great, I'll book a table", thread=120),
    ) == [[0, 70, 140, 200], [40, 95, 175], [120, 160, 230]]


def test_interleaved_talks_are_untangled_without_english():
    assert untangle(
        say(0, "aoi", "ステージングのデプロイがマイグレーションで失敗するのはなぜでしょうか？"),
        say(40, "ren", "新しいお客様向けの請求書テンプレートはどこにありますか？"),
        say(70, "yui", "<@aoi> データベースがロックされているとマイグレーションが失敗します"),
        say(95, "sho", "<@ren> 請求書テンプレートは経理のフォルダです"),
        say(140, "aoi", "データベースのロックを外したらデプロイできました"),
        say(175, "ren", "テンプレート見つかりました"),
    ) == [[0, 70, 140], [40, 95, 175]]


def test_question_typed_as_three_messages_with_a_thread_on_the_last_is_one_discussion():
    assert untangle(
        say(0, "ana", "Hi all, I have a problem with the nightly export"),
        say(15, "ana", "it stops after about a thousand rows"),
        say(30, "ana", "has anyone seen that before?"),
        say(400, "ben", "that's the default page size", thread=30),
        say(460, "ana", "ah, thanks", thread=30),
    ) == [[0, 15, 30, 400, 460]]


def test_answer_in_the_channel_joins_the_thread():
    assert untangle(
        say(0, "ana", "Why does the nightly export stop after a thousand rows?"),
        say(60, "ben", "which export?", thread=0),
        say(90, "ana", "the customer one", thread=0),
        say(150, "cho", "<@ana> a thousand rows is the export's default page size"),
    ) == [[0, 60, 90, 150]]


def test_unanswered_questions_stay_apart():
    assert untangle(
        say(0, "ana", "Does anyone know how to renew the wildcard certificate?"),
        say(4_000, "ben", "Hi all, where can I find the invoice template for new customers?"),
        say(9_000, "cho", "Is there a way to book the big meeting room for a whole week?"),
    ) == [[0], [4_000], [9_000]]


OLD_THREAD = [
    say(0, "ana", "Which carrier should we use for the parcels to Norway?"),
    say(300, "ben", "the cheap one lost two last year", thread=0),
    say(420, "ana", "the other one then, thanks", thread=0),
    say(2 * DAY, "ana", "Who can approve the budget for the trade fair stand?"),
]


@pytest.mark.parametrize("pause", [5 * 3600, DAY, 5 * DAY])
@pytest.mark.parametrize("author", ["ana", "ben", "cho"])
@pytest.mark.parametrize(
    "text",
    [
        "Does the scanner in the warehouse read the new barcodes?",
        "moved the weekly planning to thursday, same room as before",
        "the printer on the second floor works again",
    ],
)
def test_new_subject_after_a_silence_joins_neither_an_old_thread_nor_an_open_question(text, author, pause):
    assert untangle(*OLD_THREAD, say(2 * DAY + pause, author, text)) == [[0, 300, 420], [2 * DAY], [2 * DAY + pause]]


def test_late_answer_in_the_channel_joins_the_question_that_it_is_about():
    answer = say(2 * DAY + 5 * 3600, "cho", "<@ana> I can approve the stand, send me the budget")
    assert untangle(*OLD_THREAD, answer) == [[0, 300, 420], [2 * DAY, 2 * DAY + 5 * 3600]]


def test_bots_and_notices_join_nothing_but_a_thread_under_one_counts():
    assert untangle(
        say(0, "ci", "Build 41 failed", kind=Kind.BOT),
        say(10, "ci", "Build 42 failed", kind=Kind.BOT),
        say(20, "ana", "has joined", kind=Kind.NOTICE),
        say(30, "ben", "that one is mine", thread=10),
        say(40, "ci", "Build 42 passed", thread=10, kind=Kind.BOT),
    ) == [[10, 30, 40]]


def test_thread_stays_whole_across_a_year_and_without_its_parent():
    roots = find_discussions(as_posts([say(9, "ana", "yes", thread=0), say(400 * DAY, "ben", "no", thread=0)]))
    assert roots == {at(9): at(0), at(400 * DAY): at(0)}


@pytest.mark.parametrize("text", ["", "same", "?", "x" * 40_000, "a " * 20_000, "ー" * 9_000, "<@U1> " * 500])
@pytest.mark.parametrize("count", [0, 1, 2, 130])
def test_every_message_is_placed_whatever_it_holds(text, count):
    (post,) = as_posts([say(0, "", text)])
    posts = [post._replace(ts=at(second), time=float(at(second)), is_talk=True) for second in range(count)]
    assert find_discussions(posts).keys() == {post.ts for post in posts}


def test_link_depends_only_on_its_neighbourhood():
    talk = [post for post in as_posts(random_history(1, BATCH + 700)) if post.is_talk]
    whole = link_talk(talk, 0, len(talk))
    for index in [*range(0, len(talk), 29), len(talk) - 1]:
        start = max(0, index - BEHIND)
        assert link_talk(talk[start : index + 1 + AHEAD], index - start, index - start + 1) == [whole[index]]


def test_vague_answer_to_two_like_questions_is_a_closer_call_than_one_that_names_the_asker():
    def close_calls(answer):
        asked = [say(0, "ana", "Is the wiki down for anyone else?"), say(3, "ben", "Can someone review my patch?")]
        talks = (as_posts([*asked, say(seconds, "cho", answer)]) for seconds in (10, 20, 40, 80, 160))
        return sum(link_talk(talk, 2, 3)[0].is_close_call for talk in talks)

    assert close_calls("<@ana> yes, the wiki is down for me too") == 0
    assert max(map(close_calls, ["yes", "not me", "hmm", "one moment", "me", "no"])) > 0


def test_unspaced_scripts_are_read_in_pairs():
    assert tokens("Vimの設定 isn't_easy") == ["vim", "の設", "設定", "isn", "t", "easy"]


def test_shipped_model_is_small_and_exact_and_holds_only_numbers():
    model = load_model()
    assert SHIPPED.stat().st_size < 5_000_000
    assert all(getattr(model.lexicon, field.name).dtype.kind in "iu" for field in fields(model.lexicon))
    for values in (*model.replies.weights, *model.replies.biases, *model.choices.weights, *model.choices.biases):
        assert np.array_equal(values * WEIGHT_UNIT, np.rint(values * WEIGHT_UNIT))


def test_silence_rule_splits_at_a_gap_and_keeps_threads_whole():
    messages = [
        say(0, "ana", "one"),
        say(60, "ben", "two"),
        say(100, "ci", "passed", kind=Kind.BOT),
        say(150, "cho", "three"),
        say(160, "ana", "late", thread=60),
    ]
    assert groups(split_at_silences(as_posts(messages), 60)) == [[0, 60, 160], [150]]
