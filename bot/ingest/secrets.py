"""Masks pasted tokens, keys and passwords before anything is stored. Every pattern runs in linear time."""

import re

MASK = "[masked]"

# Credentials whose shape gives them away.
_SHAPES = re.compile(
    r"""(?<![A-Za-z0-9_-])(?:
        (?:xox[a-z]|xapp)[-.][A-Za-z0-9.-]{10,}
      | (?:gh[pousr]|github_pat|npm|hf|whsec|[sr]k_(?:live|test))_[A-Za-z0-9_]{16,}
      | (?:sk|glpat|pypi|pat-[a-z]{2}[0-9])-[A-Za-z0-9_-]{20,}
      | (?:AKIA|ASIA)[A-Z0-9]{16}
      | (?:AIza|ya29\.|SG\.)[A-Za-z0-9._-]{30,}
      | eyJ[A-Za-z0-9_-]{8,}+\.[A-Za-z0-9_-]{8,}+\.[A-Za-z0-9_-]*
    )""",
    re.VERBOSE,
)
_SHAPE_HINTS = re.compile(r"xox|xapp|AKIA|ASIA|AIza|ya29|SG\.|eyJ|[_-][A-Za-z0-9_-]{16}")

# A value is taken for a credential when it has a digit or a sign, as "the token is expired" has not.
_UNWORDLY = r"(?=[A-Za-z]{0,64}+(?:[0-9]|[-+/=_!#$%^*@.][A-Za-z0-9])|[A-Za-z]{20})"
_QUOTE = r"""["'`“”‘’]"""
_VALUE = r"""(?:[^\s"'`“”‘’<>|&]|&amp;(?![a-z_]+=))"""
# Slack turns a value that looks like an e-mail address into a link.
_LINKED = rf"<mailto:[^<>]{{1,200}}>{_VALUE}*"
# Each keeps its first group, and runs only on text that holds one of its words in lower case.
_CONTEXTS = [
    (("private key",), r"(-----BEGIN [A-Z ]{0,30}PRIVATE KEY[A-Z ]{0,10}-----)(?s:.+?)(?=-----END|```|\Z)"),
    (("hooks.slack", "/webhooks/"), r"(hooks\.slack\.com/[a-z]+/|discord(?:app)?\.com/api/webhooks/)[\w/-]{16,}"),
    (("@",), r"(://[^\s:/@|<>]{0,80}:)[^\s/|<>]{1,200}(?=@)"),
    (("bearer", "basic"), rf"(\b(?:bearer|authorization: ?basic) ){_UNWORDLY}[\w.~+/=-]{{12,}}"),
    (
        ("pass", "pw"),
        rf"((?:pass(?:word|wd|phrase|code)|(?<![a-z])pwd?|_pass){_QUOTE}?[*_]? ?[:=][*_]? {{0,3}})"
        rf"(?:{_QUOTE}[^\n\"'`“”‘’]{{3,80}}{_QUOTE}|{_LINKED}|{_VALUE}{{3,}})",
    ),
    (
        ("pass",),
        rf"(pass(?:word|phrase|code)(?: for [\w .-]{{1,40}}?)?(?: is:?| was| to|:)? {_QUOTE}?)"
        rf"(?:{_LINKED}|{_UNWORDLY}{_VALUE}{{6,}})",
    ),
    (
        ("key", "token", "secret"),
        rf"((?:key|token|secret){_QUOTE}?(?: ?[:=] {{0,3}}| is:? ){_QUOTE}?)"
        rf"(?={_VALUE}{{0,64}}?[0-9]|[A-Za-z]{{20}}){_VALUE}{{12,}}",
    ),
]
_PATTERNS = [(hints, re.compile(pattern, re.IGNORECASE)) for hints, pattern in _CONTEXTS]
_HINTED = [(hint, pattern) for hints, pattern in _PATTERNS for hint in hints]


def mask_secrets(text: str) -> str:
    if _SHAPE_HINTS.search(text):
        text = _SHAPES.sub(MASK, text)
    lowered = text.lower()
    for hint, pattern in _HINTED:
        if hint in lowered:
            text = pattern.sub(rf"\1{MASK}", text)
    return text
