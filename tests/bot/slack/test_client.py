import pytest
from slack_sdk.errors import SlackApiError

from analysis.errors import InputError
from bot.settings import Settings
from bot.slack.client import error_code, impatient_client, items, patient_client, posting_client


@pytest.mark.parametrize(("failure", "code"), [(429, "ratelimited"), (500, "http_500")])
def test_only_the_patient_client_tries_again(slack, failure, code):
    slack.faults.fail("auth.test", failure, times=3)
    with pytest.raises(SlackApiError) as caught:
        impatient_client(Settings()).auth_test()
    assert error_code(caught.value) == code
    assert patient_client(Settings()).auth_test()["ok"]


def test_a_post_is_never_resent(slack):
    general = slack.add_channel("general")
    slack.faults.fail("chat.postMessage", "hang_up", times=1)
    with pytest.raises(ConnectionError):
        posting_client(Settings()).chat_postMessage(channel=general, text="Once")
    assert len(slack.posts(general)) == 1


def test_paging_goes_on_past_empty_pages_and_expired_cursors(slack):
    ids = {slack.add_channel(f"channel-{n}") for n in range(12)}
    slack.faults.short_pages = 0.5
    slack.after_call = lambda call: len(slack.calls) == 2 and slack.faults.fail(call.method, "invalid_cursor", times=1)
    listed = items(patient_client(Settings()).conversations_list, "channels", limit=4)
    assert {channel["id"] for channel in listed} == ids
    assert "invalid_cursor" in {call.error for call in slack.calls}


def test_a_missing_token_is_named():
    with pytest.raises(InputError, match="SLACK_BOT_TOKEN"):
        patient_client(Settings())
