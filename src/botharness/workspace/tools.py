"""The file tools. Each asks for the Session's roots when it runs, so a revoked Grant bites at the next call."""

import asyncio
import posixpath
import re
from typing import Annotated

from msgspec import Meta

from botharness.core.secrets import Secrets
from botharness.core.text import NonEmpty
from botharness.core.tool import tool
from botharness.models.interface import Image
from botharness.sessions.toolbox import ToolCall, WithImages
from botharness.workspace import files
from botharness.workspace.addresses import Address
from botharness.workspace.editor import Editor
from botharness.workspace.errands import Change, Glob, Grep, Read
from botharness.workspace.sites import Sites

Positive = Annotated[int, Meta(ge=1)]


@tool(rare=("offset", "limit", "column"))
async def read(
    call: ToolCall,
    sites: Sites,
    secrets: Secrets,
    /,
    path: str,
    offset: Positive = 1,
    limit: Positive | None = None,
    column: Positive | None = None,
) -> str | WithImages:
    """Read a file: text, PDF, Word, Excel or a picture.

    `offset` and `limit` count lines. Of a folder, it gives the names in it.
    """
    opened = await sites.run(call.session, Read(path))
    if isinstance(content := opened.content, Image):
        return WithImages(opened.found_at or path, (content,))
    # Redacted before it is cut into pages, since half of a secret would not be recognised.
    whole = await asyncio.to_thread(secrets.redact, content)
    page = await asyncio.to_thread(files.page, whole, offset, column or 1, limit, call.room)
    if len(whole) > call.room:
        call.declare_in_full()
    return f"[{opened.found_at}]\n{page}" if opened.found_at else page


@tool(effects=True)
async def write(call: ToolCall, editor: Editor, /, path: str, content: str) -> str:
    """Create a file, or replace all of its content.

    Missing folders are made.
    """
    return f"Wrote {(await editor.change(call, Change(path, content))).path}."


@tool(effects=True, rare=("replace_all",))
async def edit(call: ToolCall, editor: Editor, /, path: str, old: NonEmpty, new: str, replace_all: bool = False) -> str:
    """Replace the exact text `old` with `new` in a file.

    It must occur once, unless `replace_all` is set.
    """
    changed = await editor.change(call, Change(path, new, old, replace_all))
    return f"Edited {changed.path} in {changed.places} place{'s' * (changed.places > 1)}."


@tool()
async def glob(call: ToolCall, sites: Sites, /, pattern: NonEmpty = "*", path: str = "") -> str:
    """List files, by a pattern such as `**/*`.

    Without `path`, it looks in all of your folders.
    """
    # Starting at the pattern's leading folders is quicker, and lets a pattern be an absolute path.
    folders = re.match(r"[^*?\[{]*/|", pattern)
    start = folders[0] if folders else ""
    path = start if Address.parse(start).site else posixpath.join(path, start)
    return await sites.run(call.session, Glob(path, pattern.removeprefix(start) or "*", Address.parse(path).site))


@tool(rare=("glob",))
async def grep(
    call: ToolCall,
    sites: Sites,
    secrets: Secrets,
    /,
    pattern: NonEmpty,
    path: str = "",
    glob: str | None = None,
) -> str:
    """Find which files contain a text or regular expression.

    Without `path`, it looks in all of your folders. `(?i)` ignores case, and `glob` picks the files.
    """
    matches = await sites.run(call.session, Grep(path, pattern, glob, Address.parse(path).site))
    return matches.shown(secrets.redact)
