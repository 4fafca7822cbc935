"""Results as a model reads them. All that a page wrote comes after the mark that it is untrusted."""

from collections.abc import Sequence

from botharness.core.text import one_line, shorten
from botharness.tools.browser.reading import Snapshot
from botharness.tools.browser.tab import Tabs
from botharness.tools.web.tools import untrusted

#: What an action shows of the screen is kept short, as every step pays for it.
GLANCE = 6000
#: For the heading, the notes and the mark.
_OVERHEAD = 900


def page(tabs: Tabs, snapshot: Snapshot, room: int, *, start: int = 0, find: str = "") -> str:
    text, ours = snapshot.text, [] if snapshot.loaded else ["The page is still loading."]
    if find:
        text = "\n".join(line for line in text.split("\n") if find.casefold() in line.casefold())
        ours += ["Nothing on the page matches."] * (not text)
    notes = _take_notes(tabs)
    end = start + max(room - _OVERHEAD - sum(map(len, notes)), 200)
    if end < len(text):
        end = _break_before(text, start, end)
    if snapshot.partial or (snapshot.on_screen and end < len(text)):
        ours.append("This is only what is on the screen. browser_observe reads the whole page.")
    elif end < len(text):
        ours.append(f"This is up to {end} of {len(text)} characters. Go on with start={end}, or narrow it with find.")
    head = f"Tab {tabs.current_id}: " * bool(tabs.current_id) + describe(snapshot.title, snapshot.url)
    return "".join(f"[{line}]\n" for line in ours) + untrusted("a web page", "\n".join([*notes, head, text[start:end]]))


def listing(tabs: Tabs, rows: Sequence[str]) -> str:
    return untrusted("web pages", "\n".join([*_take_notes(tabs), *(rows or ["No tab is open."])]))


def describe(title: str, url: str) -> str:
    return f"{shorten(one_line(title), 150)} <{shorten(url, 300)}>"


def _take_notes(tabs: Tabs) -> list[str]:
    notes, tabs.notes = tabs.notes, []
    return [f"({note})" for note in notes]


def _break_before(text: str, start: int, end: int) -> int:
    """At a line's end, or else before a control, so that no ref is cut in two."""
    middle = (start + end) // 2
    return text.rfind("\n", middle, end) + 1 or max(text.rfind("[", middle, end), 0) or end
