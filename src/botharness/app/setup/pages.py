"""Reads the manual's pages, and cuts them into sections. These functions block."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from botharness.core.regex import lazy_regex

#: A wheel has the pages in the package, where `hatch_build.py` puts them. A clone has them at its root.
_PACKAGED, _IN_CLONE = Path(__file__).with_name("docs"), Path(__file__).parents[4] / "docs"
#: A page opts out with a comment, so that it can be moved or renamed freely.
_LEFT_OUT = lazy_regex(r"^<!-- (Generated|not for Bots): ", re.MULTILINE)


class Section(NamedTuple):
    #: The page's path in the manual.
    page: str
    title: str
    #: Empty for the opening of the page.
    heading: str
    text: str
    #: It has a numbered list.
    has_steps: bool

    def __str__(self) -> str:
        return f"# {self.title}{self.heading and ': '}{self.heading} ({self.page})\n{self.text}"


def read_pages() -> dict[str, str]:
    """The text of each page that is for users, by its path."""
    folder = _PACKAGED if _PACKAGED.is_dir() else _IN_CLONE
    pages = {file.relative_to(folder).as_posix(): file.read_text("utf-8") for file in sorted(folder.rglob("*.md"))}
    return {page: text for page, text in pages.items() if not _LEFT_OUT.search(text)}


def sections_of(page: str, text: str) -> Iterator[Section]:
    from markdown_it import MarkdownIt

    tokens, lines = MarkdownIt().disable("inline").parse(text), text.split("\n")
    headings = {
        token.map[0]: tokens[at + 1].content
        for at, token in enumerate(tokens)
        if token.type == "heading_open" and token.map
    }
    lists = [token.map[0] for token in tokens if token.type == "ordered_list_open" and token.map]
    starts = list(headings)
    for start, end in zip(starts, [*starts[1:], len(lines)], strict=False):
        yield Section(
            page=page,
            title=headings[starts[0]],
            heading="" if start == starts[0] else headings[start],
            text="\n".join(lines[start + 1 : end]).strip(),
            has_steps=any(start < line < end for line in lists),
        )
