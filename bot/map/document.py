"""Puts the map's data, style and scripts into one page."""

import json
from base64 import b64encode
from hashlib import sha256
from importlib.resources import files
from string import Template

# Joined into one script, in this order.
_SCRIPTS = ("tree.js", "lettering.js", "scene.js", "panel.js", "timeline.js", "main.js")


def document(data: object) -> str:
    style, script = _source("map.css"), "\n".join(map(_source, _SCRIPTS))
    # The browser is told to run these two and nothing else, and to load nothing.
    policy = (
        f"default-src 'none'; style-src '{_digest(style)}'; script-src '{_digest(script)}'; "
        "base-uri 'none'; form-action 'none'; require-trusted-types-for 'script'"
    )
    # With no "<" left in it, no message can end the element that holds the data.
    inert = json.dumps(data, ensure_ascii=False, separators=(",", ":")).replace("<", r"\u003c")
    return Template(_source("map.html")).substitute(policy=policy, style=style, script=script, data=inert)


def _source(name: str) -> str:
    return (files("bot.map") / "page" / name).read_text(encoding="utf-8")


def _digest(source: str) -> str:
    return "sha256-" + b64encode(sha256(source.encode()).digest()).decode()
