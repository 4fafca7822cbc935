"""The file tools. Each asks for the Session's roots when it runs, so a revoked Grant bites at the next call."""

import asyncio
import posixpath
import re
from typing import Annotated

from msgspec import Meta

from botharness.core.secrets import Secrets
from botharness.core.text import NonEmpty
from botharness.core.tool import described, tool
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
    path: Annotated[str, described("The path of the file or folder")],
    offset: Positive = 1,
    limit: Positive | None = None,
    column: Positive | None = None,
) -> str | WithImages:
    """Read the contents of a file, PDF or picture, or list the files in a folder.

    It also reads Word and Excel files. `offset` and `limit` count lines.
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
async def write(
    call: ToolCall,
    editor: Editor,
    /,
    path: Annotated[str, described("The path of the file to create")],
    content: Annotated[str, described("The text to write")],
) -> str:
    """Create a new file with the given content, or overwrite one.

    Missing folders are made.
    """
    return f"Wrote {(await editor.change(call, Change(path, content))).path}."


@tool(effects=True, rare=("replace_all",))
async def edit(
    call: ToolCall,
    editor: Editor,
    /,
    path: Annotated[str, described("The path of the file")],
    old: Annotated[NonEmpty, described("The text to replace")],
    new: Annotated[str, described("The new text")],
    replace_all: bool = False,
) -> str:
    """Fix or change text in an existing file.

    `old` must occur exactly once, unless `replace_all` is set.
    """
    changed = await editor.change(call, Change(path, new, old, replace_all))
    return f"Edited {changed.path} in {changed.places} place{'s' * (changed.places > 1)}."


@tool(family="files")
async def glob(call: ToolCall, sites: Sites, /, pattern: NonEmpty = "*", path: str = "") -> str:
    """List the files that match a pattern such as `**/*.md`. Without `path`, it looks in all of your folders."""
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
    pattern: Annotated[NonEmpty, described("The word or regex to search for")],
    path: str = "",
    glob: str | None = None,
) -> str:
    """Search the files to find which file mentions a word.

    Without `path`, it looks in all of your folders. `(?i)` ignores case, and `glob` picks the files.
    """
    matches = await sites.run(call.session, Grep(path, pattern, glob, Address.parse(path).site))
    return matches.shown(secrets.redact)
