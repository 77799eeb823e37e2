import pytest

from bot.ingest.payloads import to_message
from bot.ingest.secrets import MASK, mask_secrets
from tests.exports import record

# Put together here, so that no scanner takes this file for a leak.
TAIL = "a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6q7R8"


@pytest.mark.parametrize(
    ("before", "secret", "after"),
    [
        ("use ", f"xoxb-1234-{TAIL}", " please"),
        ("`", f"xapp-1-{TAIL}", "`"),
        ("", f"ghp_{TAIL}", ""),
        ("(", f"sk_live_{TAIL}", ")"),
        ("", f"sk-proj-{TAIL}", ""),
        ("id ", "AKIA" + "ABCDEFGH12345678", ""),
        ("", f"eyJ{TAIL}.eyJ{TAIL}.{TAIL}", ""),
        ("<https://hooks.slack.com/services/", f"T1/B2/{TAIL}", ">"),
        ("postgres://admin:", "tr0ub4dor", "@db.example.com/app"),
        ("Authorization: Bearer ", TAIL, ""),
        ("<https://api.example.com/v1?apikey=", "0a1b2c3d-0a1b-2c3d-4e5f-0a1b2c3d4e5f", "&amp;count=5>"),
        ('{"client_secret": "', TAIL, '"}'),
        ("AWS_SECRET_ACCESS_KEY=", f"{TAIL}/+x", ""),
        ("client_secret: ", "Ab3$9fkq2LmN8xZpQ", ""),
        ("SECRET_KEY = '", "made-up-$ab#9x!k2m4(n5p6q7r8", "'"),
        ("api_key=", "abcdefghijklmnopqrstuvwx", ""),
        ("token=", "abc123def456ghi!789rest", " there"),
        ("password: ", "<mailto:S3cr@t.pw|S3cr@t.pw>!1", " ok"),
        ("postgres://bob:", "p@ss99word", "@db/x"),
        ("Password: ", "sunshine", " for the wifi"),
        ("*password:* ", "sunshine", ""),
        ("DB_PASSWORD=", '"correct horse"', ""),
        ("the password is ", "hunter2", " btw"),
        ("the password for staging is `", "s3cret!x", "`"),
        ("-----BEGIN RSA PRIVATE KEY-----", f"\n{TAIL}\n{TAIL}\n", "-----END RSA PRIVATE KEY-----"),
    ],
)
def test_credentials_are_masked_before_they_are_stored(before, secret, after):
    assert to_message("C1", record("1.0", before + secret + after)).text == before + MASK + after


@pytest.mark.parametrize(
    "text",
    [
        "the token is expired and the password is wrong",
        "I reset my password yesterday, and the API key: where do I find it?",
        "see https://example.com:8080/docs and mail ada@example.com",
        "the task-runner-configuration-for-production passed",
        "commit 9fceb02d0ae598e95dc970b74767f19372d61af8 has a basic authentication fix",
        "primary key = customer_account_id",
    ],
)
def test_ordinary_talk_is_left_alone(text):
    assert mask_secrets(text) == text
