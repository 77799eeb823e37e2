from datetime import datetime
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given
from hypothesis import strategies as st

from analysis.errors import InputError
from bot.periods import parse_period, parse_since, split_channels

HELSINKI = ZoneInfo("Europe/Helsinki")
NOW = datetime(2026, 4, 1, 0, 30, tzinfo=HELSINKI)  # a Wednesday; still March in UTC


def days(period):
    ends = [datetime.fromtimestamp(end, HELSINKI) for end in (period.start, period.end)]
    assert all((end.hour, end.minute) == (0, 0) for end in ends)
    return " ".join(str(end.date()) for end in ends)


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        ("today", "2026-04-01 2026-04-02"),
        ("Yesterday", "2026-03-31 2026-04-01"),
        ("this-week", "2026-03-30 2026-04-06"),
        ("last week", "2026-03-23 2026-03-30"),
        ("  This   Month ", "2026-04-01 2026-05-01"),
        ("LAST_MONTH", "2026-03-01 2026-04-01"),
        ("30d", "2026-03-03 2026-04-02"),
        ("last 2 weeks", "2026-03-19 2026-04-02"),
        ("2019-05", "2019-05-01 2019-06-01"),
        ("2019-5-7", "2019-05-07 2019-05-08"),
        ("2019-05-01..2019-05-15", "2019-05-01 2019-05-16"),
        ("2019-05-01 … 2019-06", "2019-05-01 2019-07-01"),
        ("2019-05-01 to today", "2019-05-01 2026-04-02"),
    ],
)
def test_days_are_cut_in_the_time_zone(typed, expected):
    assert days(parse_period(typed, NOW)) == expected


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        ("monday", "2026-03-30 2026-04-02"),
        ("since 2026-02", "2026-02-01 2026-04-02"),
        ("2026-02", "2026-02-01 2026-03-01"),
    ],
)
def test_catching_up_runs_from_a_day_until_now(typed, expected):
    assert days(parse_since(typed, NOW)) == expected


@pytest.mark.parametrize("typed", ["", "soon", "0d", "2019-02-30", "01/02/2019", "2019-06..2019-05", "0000", "9999-12"])
def test_anything_else_is_refused(typed):
    with pytest.raises(InputError):
        parse_period(typed, NOW)


@given(
    st.lists(
        st.sampled_from(["2019", "0001", "-", "05", "..", "d", "99999", "last", "week", " "]) | st.text(max_size=2)
    ).map("".join)
)
def test_any_text_is_a_period_or_an_input_error(typed):
    for parse in (parse_period, parse_since):
        try:
            period = parse(typed, NOW)
        except InputError as error:
            assert "\n" not in str(error)
        else:
            assert period.start < period.end


def test_channels_are_taken_out_of_a_request():
    assert split_channels("<#C1|general>, last week in #日本語") == ("last week", ["C1", "日本語"])


@pytest.mark.parametrize("typed", ["30d", "2019-05", "last-week", "2019-05-01..2019-05-15", "all", "2019-05-07"])
def test_a_period_can_be_typed_as_the_bot_names_it(typed):
    period = parse_period(typed, NOW)
    assert parse_period(period.name, NOW) == period


def test_a_bare_month_is_the_latest_one():
    now = NOW.replace(year=2020, month=3, day=1)
    assert [parse_period(typed, now).name for typed in ("march", "Dec")] == ["March 2020", "December 2019"]
