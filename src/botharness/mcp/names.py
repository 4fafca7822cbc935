"""The names under which a server's tools are declared to a model."""

import re

from botharness.core.ids import derived_id

PREFIX = "mcp__"
#: Providers refuse a whole request in which a tool has any other kind of name.
_LONGEST, _NOT_ALLOWED = 64, re.compile(r"[^A-Za-z0-9_-]")


def declared(server: str, tool: str) -> str:
    name = f"{PREFIX}{server}__{tool}"
    if len(name) <= _LONGEST and not _NOT_ALLOWED.search(name):
        return name
    return f"{_NOT_ALLOWED.sub('_', name)[: _LONGEST - 5]}_{derived_id(tool)[:4]}"
