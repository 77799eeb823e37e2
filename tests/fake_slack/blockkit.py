"""Slack's rules for Block Kit, and for what notifies people. Usable without the server."""

import json
import re

MAX_MESSAGE_JSON = 10_000
MAX_VIEW_BYTES = 250_000

_PING = re.compile(r"<(?:@[UW]|!(?:here|channel|everyone|group|subteam))")
_BARE_PING = re.compile(r"(?<![\w@/])@(?:here|channel|everyone)\b")
_PICKERS = {"timepicker", "datepicker", "datetimepicker", "users_select", "channels_select", "conversations_select"}
_OPTION_LIMITS = {
    "static_select": 100,
    "multi_static_select": 100,
    "overflow": 5,
    "checkboxes": 10,
    "radio_buttons": 10,
}
_INPUTS_ONLY = {"plain_text_input", "number_input", "url_text_input", "email_text_input"}
_ELEMENTS = {"button", "external_select", *_PICKERS, *_OPTION_LIMITS, *_INPUTS_ONLY}
_ELEMENTS |= {"multi_users_select", "multi_channels_select", "multi_conversations_select"}


def message_problems(message):
    """Why Slack would refuse this `{"text", "blocks"}`. Empty when it would not."""
    blocks = message.get("blocks") or []
    problems = list(_blocks(blocks, 50))
    if not blocks and not message.get("text"):
        problems.append("the message has neither text nor blocks")
    if len(message.get("text") or "") > 40_000:
        problems.append("the message's text is over 40,000 characters")
    if len(json.dumps(blocks, ensure_ascii=False, separators=(",", ":"))) > MAX_MESSAGE_JSON:
        problems.append(f"the blocks are over {MAX_MESSAGE_JSON:,} characters of JSON")
    return problems


def view_problems(view):
    """Why Slack would refuse this modal or Home tab. Empty when it would not."""
    blocks = view.get("blocks") or []
    problems = [*_blocks(blocks, 100), *_strings(view, private_metadata=3000, callback_id=255)]
    if view.get("type") == "modal":
        problems += _text(view.get("title"), "the title", 24, plain=True)
        for button in ("submit", "close"):
            if button in view:
                problems += _text(view[button], button, 24, plain=True)
        if "submit" not in view and any(block.get("type") == "input" for block in blocks):
            problems.append("a modal with inputs needs submit")
    elif view.get("type") != "home":
        problems.append("a view is a modal or home")
    if "blocks" not in view:
        problems.append("the view has no blocks")
    if len(json.dumps(view, ensure_ascii=False).encode()) > MAX_VIEW_BYTES:
        problems.append("the view is over 250 kB")
    return problems


def pings(payload):
    """Whatever in a message or view would notify someone. Empty when nothing would."""
    found = []
    for node in walk(payload):
        kind, text = node.get("type"), node.get("text")
        if kind in ("user", "usergroup", "broadcast"):
            found.append(json.dumps(node))
        elif isinstance(text, str) and (kind == "mrkdwn" or node is payload):
            found += _PING.findall(text)
            parses_names = node.get("link_names") if node is payload else not node.get("verbatim")
            found += _BARE_PING.findall(text) if parses_names else []
    return found


def visible_text(payload):
    """Every piece of text in a message or view, a line each."""
    keys = ("text", "url", "alt_text", "initial_value")
    return "\n".join(node[key] for node in walk(payload) for key in keys if isinstance(node.get(key), str))


def walk(node):
    """Every object nested in a payload, itself included."""
    if isinstance(node, dict):
        yield node
    if isinstance(node, dict | list):
        for child in node.values() if isinstance(node, dict) else node:
            yield from walk(child)


def _blocks(blocks, limit):
    if len(blocks) > limit:
        yield f"{len(blocks)} blocks, over the limit of {limit}"
    yield from _unique(blocks, "block_id")
    for number, block in enumerate(blocks):
        problems = (*_block(block), *_strings(block, block_id=255), *_unique(walk(block), "action_id"))
        yield from (f"block {number}: {problem}" for problem in problems)


def _block(block):
    match block.get("type"):
        case "section":
            if "text" in block or not block.get("fields"):
                yield from _text(block.get("text"), "the section's text", 3000)
            if "fields" in block:
                yield from _count(block, "fields", 10)
            for field in block.get("fields", ()):
                yield from _text(field, "a field", 2000)
            if "accessory" in block:
                yield from _element(block["accessory"], (_ELEMENTS | {"image"}) - _INPUTS_ONLY)
        case "header":
            yield from _text(block.get("text"), "the header", 150, plain=True)
        case "context":
            yield from _count(block, "elements", 10)
            for item in block.get("elements", ()):
                yield from _image(item) if item.get("type") == "image" else _text(item, "a context item", 3000)
        case "actions":
            yield from _count(block, "elements", 25)
            for element in block.get("elements", ()):
                yield from _element(element, _ELEMENTS - _INPUTS_ONLY)
        case "input":
            yield from _text(block.get("label"), "the label", 2000, plain=True)
            if "hint" in block:
                yield from _text(block["hint"], "the hint", 2000, plain=True)
            yield from _element(block.get("element", {}), _ELEMENTS - {"button", "overflow"})
        case "image":
            yield from _image(block)
        case "rich_text":
            yield from _count(block, "elements", 1000)
        case "divider":
            pass
        case unknown:
            yield f"unknown block type {unknown!r}"


def _element(element, allowed):
    kind = element.get("type")
    if kind not in allowed:
        yield f"a {kind} cannot go here"
    yield from _strings(element, action_id=255, value=2000, url=3000)
    if "placeholder" in element:
        yield from _text(element["placeholder"], "the placeholder", 150, plain=True)
    if kind == "button":
        yield from _text(element.get("text"), "the button's text", 75, plain=True)
    elif kind == "image":
        yield from _image(element)
    elif kind in _OPTION_LIMITS:
        yield from _options(element, _OPTION_LIMITS[kind])


def _options(element, limit):
    groups = element.get("option_groups") or [element]
    options = [option for group in groups for option in group.get("options", ())]
    for group in groups:
        yield from _count(group, "options", limit)
    yield from _unique(options, "value")
    may_be_marked_up = element["type"] in ("checkboxes", "radio_buttons")
    for option in options:
        yield from _text(option.get("text"), "an option's text", 75, plain=not may_be_marked_up)
        if not 0 < len(option.get("value", "")) <= 150:
            yield "an option's value needs 1 to 150 characters"
    for initial in filter(None, (element.get("initial_option"), *element.get("initial_options", ()))):
        if initial not in options:
            yield "an initial option is not among the options"


def _image(image):
    if not image.get("alt_text") or not (image.get("image_url") or image.get("slack_file")):
        yield "an image needs alt_text, and image_url or slack_file"
    yield from _strings(image, alt_text=2000, image_url=3000)


def _text(text, what, limit, plain=False):
    kinds = ("plain_text",) if plain else ("plain_text", "mrkdwn")
    if not isinstance(text, dict) or text.get("type") not in kinds:
        yield f"{what} must be {' or '.join(kinds)}"
    elif not 0 < len(text.get("text") or "") <= limit:
        yield f"{what} has {len(text.get('text') or '')} characters, not 1 to {limit}"
    elif (misplaced := "emoji" if text["type"] == "mrkdwn" else "verbatim") in text:
        yield f"{what} is {text['type']}, which has no {misplaced}"


def _count(node, key, limit):
    if not 0 < len(node.get(key, ())) <= limit:
        yield f"{len(node.get(key, ()))} {key}, not 1 to {limit}"


def _strings(node, **limits):
    for key, limit in limits.items():
        if key in node and not (isinstance(node[key], str) and len(node[key]) <= limit):
            yield f"{key} must be a string of at most {limit} characters"
    if node.get("value") == "":
        yield "value must not be empty"


def _unique(nodes, key):
    values = [node[key] for node in nodes if key in node]
    if len(values) != len(set(values)):
        yield f"{key} is repeated"
