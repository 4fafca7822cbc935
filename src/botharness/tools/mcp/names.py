"""The names under which a server and its tools are shown to a model."""

import re

from botharness.core.ids import derived_id

PREFIX = "mcp__"
#: Providers refuse a whole request in which a tool has any other kind of name.
_LONGEST, _NOT_ALLOWED = 64, re.compile(r"[^A-Za-z0-9_-]+")
_LONGEST_SERVER, _MARK = 32, 6


def of_server(server: str) -> str:
    return PREFIX + _fitted(server, _LONGEST_SERVER)


def declared(server: str, tool: str) -> str:
    start = f"{of_server(server)}__"
    return start + _fitted(tool, _LONGEST - len(start))


def _fitted(name: str, room: int) -> str:
    """A name that has to change gets a mark, which keeps it apart from others that change likewise."""
    if len(name) <= room and not _NOT_ALLOWED.search(name):
        return name
    return f"{_NOT_ALLOWED.sub('-', name)[: room - _MARK - 1]}-{derived_id(name)[:_MARK]}".lstrip("-")
