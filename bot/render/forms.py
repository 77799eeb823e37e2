"""Modal forms."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from bot.render.blocks import Block, plain_text


@dataclass(frozen=True)
class Form:
    title: str
    blocks: Sequence[Block]
    submit: str | None = None  # the label of its button, if there is anything to submit

    def view(self, callback: str = "", state: str = "") -> Block:
        view = {"type": "modal", "title": plain_text(self.title, 24), "blocks": list(self.blocks)}
        if self.submit is None:
            return view
        return view | {"submit": plain_text(self.submit, 24), "callback_id": callback, "private_metadata": state}


def text_input(name: str, label: str, initial: str, limit: int) -> Block:
    return _input(name, label, {"type": "plain_text_input", "initial_value": initial[:limit], "max_length": limit})


def time_input(name: str, label: str, initial: str) -> Block:
    return _input(name, label, {"type": "timepicker", "initial_time": initial})


def choice_input(name: str, label: str, choices: Mapping[str, str], initial: str | None = None) -> Block:
    options = {value: {"text": plain_text(text, 75), "value": value} for value, text in choices.items()}
    chosen = {"initial_option": options[initial]} if initial in options else {}
    return _input(name, label, {"type": "static_select", "options": list(options.values())} | chosen)


def entered(view: Block) -> dict[str, str]:
    """What was typed or chosen in a submitted form, by the name of each input."""
    states = {name: block[name] for name, block in view["state"]["values"].items()}
    return {
        name: state.get("value") or state.get("selected_time") or (state.get("selected_option") or {}).get("value", "")
        for name, state in states.items()
    }


def _input(name: str, label: str, element: Block) -> Block:
    return {
        "type": "input",
        "block_id": name,
        "label": plain_text(label, 150),
        "element": element | {"action_id": name},
    }
