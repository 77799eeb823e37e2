import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from analysis.languages import forms
from analysis.languages.detection import LANGUAGES
from analysis.languages.segmentation import segment
from analysis.words import counted_forms, language, terms, words


@pytest.mark.parametrize(
    ("prose", "expected"),
    [
        ("", ""),
        ("Don't ship v2_final!", "don t ship v2 final"),
        ("C++ or C#, not a+b or pr#4", "c++ or c# not a b or pr 4"),
        ("C++で書く", "c++ で 書く"),
        ("Ｐｏｓｔｇｒｅｓ™ cafe\u0301", "postgres café"),
        ("सर्वर धीमा है।", "सर्वर धीमा है"),
        ("Postgresの移行計画を共有します", "postgres の 移行 計画 を 共有 し ます"),
        ("ﾃﾞｰﾀをアップロード", "データ を アップロード"),
        ("パスワードマネージャー", "パスワード マネージャー"),
        ("我们的数据库需要升级", "我们 的 数据库 需要 升级"),
        ("我們的資料庫需要升級", "我們 的 資料庫 需要 升級"),
    ],
)
def test_words(prose, expected):
    assert words(prose) == expected.split()


@pytest.mark.parametrize(
    "prose",
    [
        "Hi all, thanks so much! Yeah I think that's actually great lol hahaha sooo",
        "10am 3rd 2026 500ms 9f8a7b6c5d " + "x" * 30 + "y" * 30,
        "kiitos",
        "Moi! Joo, mä en ihan ehkä",
        "ありがとうございます！よろしくお願いします",
        "お疲れ様です",
        "谢谢大家",
    ],
)
def test_filler_and_numbers_are_not_terms(prose):
    assert terms(prose) == []


def test_short_technical_words_and_everyday_subjects_are_terms():
    assert terms("the AWS test page on S3 needs 2FA") == ["aws", "test", "page", "s3", "2fa"]


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("we deployed the invoices", "deploying an invoice"),
        ("die Rechnungen sind da", "die Rechnung ist da"),
        ("onko se palvelimella", "se on palvelimessa"),
        ("что с сервером", "это сервер"),
        ("サーバーの読み込み", "サーバを読み込む"),
        ("데이터베이스가", "데이터베이스를"),
        ("se on nyt staging", "it is in staging"),
        ("İstanbul için bu", "istanbul için bu"),
    ],
)
def test_inflections_count_as_one(one, other):
    assert terms(one) == terms(other) != []


def test_one_language_keeps_words_that_are_grammar_in_another():
    assert terms("the war made that hat die") == ["war", "hat", "die"]
    assert terms("die Rechnung war nicht da, er hat sie") == terms("das ist die Rechnung")


@pytest.mark.parametrize(
    ("code", "prose"),
    [
        ("en", ""),
        ("en", "no"),
        ("en", "kubectl rollout restart"),
        ("en", "set var el before render"),
        ("fi", "Onko kukaan saanut uuden version toimimaan?"),
        ("sv", "Har någon fått den nya versionen att fungera?"),
        ("de", "Hat jemand die neue Version zum Laufen gebracht?"),
        ("es", "¿Alguien ha conseguido que funcione la nueva versión?"),
        ("fr", "Est-ce que la nouvelle version marche chez vous ?"),
        ("ru", "У кого-нибудь работает новая версия Docker?"),
        ("uk", "Чи працює у когось нова версія?"),
        ("ja", "docker compose up が動きません"),
        ("ja", "画像変換"),
        ("zh", "新版本有人试过吗"),
        ("ko", "새 버전 써보신 분 있나요"),
    ],
)
def test_language(code, prose):
    assert language(prose) == code


@pytest.mark.parametrize("code", sorted(LANGUAGES))
def test_every_language_that_can_be_detected_has_its_data(code):
    assert forms.counted_form_in(code)("öljyő") != ""


@given(st.text(st.sampled_from("aB1 _+#'İßéя設定のをプラグイン数据库ｶﾞ서버\u0301\n")) | st.text())
def test_any_text_has_a_form_for_each_word(prose):
    found = words(prose)
    assert all(found)
    assert len(counted_forms(found)) == len(found)


@given(st.text("設定変更のをしたプラグイン資料庫数据𠮷"), st.sampled_from(["ja", "zh"]))
def test_segmentation_loses_nothing(run, code):
    assert "".join(segment(run, code)) == run


@pytest.mark.parametrize("piece", ["a", "a1", "ha", "あ", "ア", "設定", "é\u0301", "a+"])
def test_the_longest_message_is_split_whole(piece):
    prose = piece * (40_000 // len(piece))
    assert sum(map(len, words(prose))) >= 20_000
    assert all(len(term) <= forms.LONGEST_WORD for term in terms(prose))


def test_the_cache_of_forms_is_bounded():
    form = forms.counted_form_in("en")
    for number in range(forms.MOST_REMEMBERED + 10):
        form(str(number))
    assert len(form.__self__) <= forms.MOST_REMEMBERED


def test_plain_english_loads_no_other_language():
    script = """
from analysis.languages.frequencies import frequencies
from analysis.words import terms
import sys
assert terms("the invoice is late")
print(frequencies.cache_info().currsize, "stopwordsiso" in sys.modules)"""
    root = Path(__file__).parents[2]
    assert subprocess.check_output([sys.executable, "-c", script], cwd=root, text=True).split() == ["0", "False"]
