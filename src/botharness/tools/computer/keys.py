"""What a desktop's keyboard can type."""

import re
import unicodedata

from botharness.core.errors import InvalidInput

#: X11's name for each named key of a `Chord`.
KEYSYMS = {
    "enter": "Return",
    "backspace": "BackSpace",
    "space": "space",
    "pageup": "Prior",
    "pagedown": "Next",
    **{name.lower(): name for name in ("Tab", "Escape", "Delete", "Insert", "Home", "End")},
    **{name.lower(): name for name in ("Up", "Down", "Left", "Right", *(f"F{number}" for number in range(1, 13)))},
}
_MOST_TYPED = 5000
#: X types these through spare keys. With more, one would be given a new character before a program had read the old.
_MOST_UNUSUAL = 190


def typable(text: str) -> str:
    if len(text) > _MOST_TYPED:
        raise InvalidInput(f"At most {_MOST_TYPED:,} characters are typed at a time. Nothing was typed.")
    if sum(not each.isascii() for each in set(text)) > _MOST_UNUSUAL:
        raise InvalidInput(f"The text has over {_MOST_UNUSUAL} different non-ASCII characters. Type it in parts.")
    text = re.sub(r"\r\n?", "\n", text)
    if any(unicodedata.category(each) in ("Cc", "Cs") for each in set(text) - {"\n", "\t"}):
        raise InvalidInput("The text has a control character, which no key types. Nothing was typed.")
    return text
