"""Key names, as a Bot and the viewer give them."""

import re
from typing import NamedTuple

from botharness.core.errors import InvalidInput

_NAMED = (
    *("enter", "tab", "escape", "space", "backspace", "delete", "insert"),
    *("up", "down", "left", "right", "home", "end", "pageup", "pagedown"),
    *(f"f{number}" for number in range(1, 13)),
)
_ALIASES = {"return": "enter", "esc": "escape", " ": "space", "del": "delete"}
_MODIFIERS = {
    **dict.fromkeys(("control", "ctrl"), "ctrl"),
    "shift": "shift",
    **dict.fromkeys(("alt", "option"), "alt"),
    **dict.fromkeys(("meta", "cmd", "command", "super"), "meta"),
}


class Chord(NamedTuple):
    #: Of ctrl, shift, alt and meta.
    modifiers: tuple[str, ...]
    #: One character, or a name in lower case.
    key: str

    @classmethod
    def parse(cls, text: str) -> "Chord":
        *held, last = re.split(r"\+(?=.)", text)
        name = last.lower().replace("_", "").removeprefix("arrow")
        # Control+S means the S key, not Shift too.
        key = _ALIASES.get(name) or (name if name in _NAMED else last.lower() if held else last)
        is_known = key in _NAMED or (len(key) == 1 and key.isprintable())
        if not is_known or not all(each.lower() in _MODIFIERS for each in held):
            raise InvalidInput(f"Give one character or one of {', '.join(_NAMED)}, as in Control+s or Shift+Tab.")
        return cls(tuple(dict.fromkeys(_MODIFIERS[each.lower()] for each in held)), key)

    @property
    def summary(self) -> str:
        """For the audit, which must not spell out a password that is typed key by key."""
        is_text = len(self.key) == 1 and set(self.modifiers) <= {"shift", "alt"}
        return "a character" if is_text else "+".join((*self.modifiers, self.key))
