"""The file tools. Each asks for the Session's roots when it runs, so a revoked Grant bites at the next call."""

import asyncio
import posixpath
import re
from typing import Annotated

from msgspec import Meta

from botharness.core.guest_use import ReadsFile
from botharness.core.secrets import Secrets
from botharness.core.text import NonEmpty
from botharness.core.tool import described, tool
from botharness.engine.files import documents, env_files, files, naming
from botharness.engine.files.addresses import Address
from botharness.engine.files.editor import Editor
from botharness.engine.files.procedures import Change, Glob, Grep, Read
from botharness.engine.files.sites import Sites
from botharness.engine.sessions.toolbox import ToolCall, WithImages

Positive = Annotated[int, Meta(ge=1)]


@tool(rare=("offset", "limit", "column"), guests=ReadsFile)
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
    """Read a file.

    It may be text, a PDF, an Office file, an email, a picture, or a folder to list. `offset` and `limit` count lines.
    """
    window = documents.window_for(call.room, offset, limit)
    opened = await sites.run(call.session, Read(path, tuple(naming.files_named_in(call.request)), window))
    if env_files.is_one(opened.found_at or path):  # It may be on a worker, or an attachment.
        secrets.hide(await asyncio.to_thread(env_files.masks_for, opened.content))
    # Redacted before it is cut into pages, since half of a secret would not be recognised.
    whole = await asyncio.to_thread(secrets.redact, opened.content)
    page = await asyncio.to_thread(files.page, whole, offset, column or 1, opened.lines or limit, call.room)
    if len(whole) > call.room or opened.lines or documents.has_unseen_pictures(page):
        call.declare_in_full()
    page = opened.with_doubt(f"[{opened.found_at}]\n{page}" if opened.found_at else page)
    return WithImages(page, opened.pictures) if opened.pictures else page


@tool(effects=True)
async def write(
    call: ToolCall,
    editor: Editor,
    /,
    path: str,
    content: str,
    append: Annotated[bool, described("True to add to the end")] = False,
) -> str:
    """Create a new file, or add to the end of one.

    Without `append`, it replaces any that is there. Missing folders are made.
    """
    named = naming.files_named_in(call.request, bare=False)
    change = Change(path, content, append=append, name=named[0] if len(named) == 1 else None)
    changed = await editor.change(call, change)
    return f"{'Added to' if append else 'Wrote'} {changed.path}.{changed.note()}"


@tool(effects=True, rare=("replace_all",))
async def edit(call: ToolCall, editor: Editor, /, path: str, old: NonEmpty, new: str, replace_all: bool = False) -> str:
    """Change, fix or replace a piece of text in a file.

    `old` must occur exactly once, unless `replace_all` is set.
    """
    changed = await editor.change(call, Change(path, new, old, replace_all))
    return f"Edited {changed.path} in {changed.places} place{'s' * (changed.places > 1)}.{changed.note()}"


@tool(family="files")
async def glob(call: ToolCall, sites: Sites, /, pattern: NonEmpty = "*", path: str = "") -> str:
    """List the files that match a pattern such as `**/*.md`. Without `path`, it looks in all of your folders."""
    # Starting at the pattern's leading folders is quicker, and lets a pattern be an absolute path.
    folders = re.match(r"[^*?\[{]*/|", pattern)
    start = folders[0] if folders else ""
    path = start if Address.parse(start).site else posixpath.join(path, start)
    return await sites.run(call.session, Glob(path, pattern.removeprefix(start) or "*", Address.parse(path).site))


@tool(rare=("path", "glob"))
async def grep(
    call: ToolCall,
    sites: Sites,
    secrets: Secrets,
    /,
    pattern: NonEmpty,
    path: str = "",
    glob: str | None = None,
) -> str:
    """Search the files to find which file mentions a word.

    `pattern` is a regular expression, in which `(?i)` ignores case. Without `path`, it looks in all of your folders.
    `glob` picks the files.
    """
    matches = await sites.run(call.session, Grep(path, pattern, glob, Address.parse(path).site))
    return matches.shown(secrets.redact)
