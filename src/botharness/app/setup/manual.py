"""Searches the user manual, in an index that is built in memory at the first question."""

import re
import threading
from functools import cached_property
from itertools import pairwise
from pathlib import PurePosixPath

import apsw

from botharness.app.setup.pages import Section, read_pages, sections_of
from botharness.core.errors import NotFound
from botharness.core.regex import lazy_regex
from botharness.core.text import normalized, shorten
from botharness.core.transaction import Reader

_MOST_SECTIONS = 4
_MOST_CHARACTERS = 6000
#: Questions are full of these and the manual is not, so their rarity there would pass for importance.
_FILLER = lazy_regex(
    "a|about|all|an|and|any|anything|are|botharness|can|could|do|does|everything|for|from|get|give|have|help|how|i|if"
    "|in|is|it|let|many|me|much|my|need|of|on|or|please|s|should|support|t|that|the|there|this|to|up|use|want|we|what"
    "|when|where|which|why|will|with|would|you|your|yourself"
)


class Manual:
    def __init__(self) -> None:
        self._lock = threading.Lock()

    def look_up(self, query: str, room: int) -> str:
        """The page that `query` names, as a link to it would, or else the best sections. It blocks."""
        with self._lock:
            index = self._index
            if page := index.page_named(query):
                return page
            found = index.search(query)
        advice = f"Search with other English words, or name a page: {' '.join(index.pages)}"
        if not found:
            raise NotFound(f"Nothing matches. The manual is in English. {advice}")
        return _fitted([*map(str, found), f"[Not what you need? {advice}]"], min(room, _MOST_CHARACTERS))

    @cached_property
    def _index(self) -> "_Index":
        return _Index(read_pages())


class _Index:
    def __init__(self, pages: dict[str, str]) -> None:
        self.pages = pages
        self._sections = [section for page, text in pages.items() for section in sections_of(page, text)]
        self._db = apsw.Connection(":memory:")
        self._db.execute("CREATE VIRTUAL TABLE sections USING fts5 (heading, title, text, tokenize = 'porter')")
        self._db.executemany(
            "INSERT INTO sections (rowid, heading, title, text) VALUES (?, ?, ?, ?)",
            ((row, each.heading or each.title, each.title, each.text) for row, each in enumerate(self._sections)),
        )

    def page_named(self, link: str) -> str | None:
        path = link.strip().lower().partition("#")[0]
        by_name = (text for page, text in self.pages.items() if PurePosixPath(page).name == PurePosixPath(path).name)
        return self.pages.get(path) or next(by_name, None)

    def search(self, query: str) -> list[Section]:
        """The best section, after what its page says of setting up, and then the next best."""
        if not (terms := " OR ".join(f'"{term}"' for term in _terms(query))):
            return []
        sql = "SELECT rowid FROM sections(?) ORDER BY bm25(sections, 6, 1, 1) LIMIT ?"
        ranked: list[Section] = [self._sections[row] for row in Reader(self._db).column(sql, (terms, _MOST_SECTIONS))]
        if not ranked:
            return []
        page = [each for each in self._sections if each.page == ranked[0].page]
        steps = next((each for each in page if each.has_steps), page[0])
        return list(dict.fromkeys([page[0], steps, *ranked]))


def _terms(query: str) -> list[str]:
    """Its English words, and each two neighbours as one: people write "back up" for "backup"."""
    words = re.findall("[a-z0-9]+", normalized(query, "NFKC").lower())
    return [term for term in dict.fromkeys([*words, *map("".join, pairwise(words))]) if not _FILLER.fullmatch(term)]


def _fitted(parts: list[str], room: int) -> str:
    """Only the first is ever cut short. Of the others, those that do not fit are left out."""
    text = shorten(parts[0], room)
    for part in parts[1:]:
        if len(longer := f"{text}\n\n{part}") <= room:
            text = longer
    return text
