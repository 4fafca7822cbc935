"""Real clicks and keys, for a Bot and for the Human in the viewer."""

import asyncio

from botharness.tools.browser.tab import Tab
from botharness.tools.gui.keys import Chord

_MODIFIERS = {"alt": 1, "ctrl": 2, "meta": 4, "shift": 8}
#: A page's name and number for each.
_KEYS = {
    "backspace": ("Backspace", 8),
    "tab": ("Tab", 9),
    "enter": ("Enter", 13),
    "escape": ("Escape", 27),
    "space": ("Space", 32),
    "pageup": ("PageUp", 33),
    "pagedown": ("PageDown", 34),
    "end": ("End", 35),
    "home": ("Home", 36),
    "left": ("ArrowLeft", 37),
    "up": ("ArrowUp", 38),
    "right": ("ArrowRight", 39),
    "down": ("ArrowDown", 40),
    "insert": ("Insert", 45),
    "delete": ("Delete", 46),
    **{f"f{number}": (f"F{number}", 111 + number) for number in range(1, 13)},
}
#: On macOS these belong to the menu, which a sent key does not reach.
_EDITS = {"a": "selectAll", "z": "undo"}


def pastes(chord: Chord) -> bool:
    return any(held in chord.modifiers for held in {"v": ("ctrl", "meta"), "insert": ("shift",)}.get(chord.key, ()))


async def press(tab: Tab, chord: Chord) -> None:
    held, key = chord
    code, number = _KEYS.get(key, ("", 0))
    name = " " if key == "space" else code or (key.upper() if "shift" in held else key)
    if len(key) == 1 and key.isascii() and key.isalnum():
        code, number = f"{'Digit' if key.isdigit() else 'Key'}{key.upper()}", ord(key.upper())
    typed = "\r" if key == "enter" else name
    text = typed if len(typed) == 1 and set(held) <= {"shift"} else ""
    modifiers = sum(_MODIFIERS[each] for each in held)
    event = {"key": name, "code": code, "windowsVirtualKeyCode": number, "modifiers": modifiers}
    edits = [_EDITS[key]] if key in _EDITS and held in (("ctrl",), ("meta",)) else []
    down = {"type": "keyDown" if text else "rawKeyDown", "text": text, "commands": edits}
    await asyncio.gather(
        tab.send("Input.dispatchKeyEvent", **event, **down),
        tab.send("Input.dispatchKeyEvent", **event, type="keyUp"),
    )


async def mouse(tab: Tab, kind: str, x: float, y: float, **more: object) -> None:
    await tab.send("Input.dispatchMouseEvent", type=kind, x=x, y=y, **more)


async def click(tab: Tab, x: float, y: float, clicks: int = 1) -> None:
    await mouse(tab, "mouseMoved", x, y)
    for count in range(1, clicks + 1):
        # Sent together, so that nothing can leave the button held down.
        halves = (mouse(tab, kind, x, y, button="left", clickCount=count) for kind in ("mousePressed", "mouseReleased"))
        await asyncio.gather(*halves)
