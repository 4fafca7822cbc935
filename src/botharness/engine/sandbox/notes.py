"""What the Host adds under a command's output: how it ended, and what to do when the sandbox was in its way."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from botharness.core.regex import lazy_regex
from botharness.engine.files.roots import Root, Roots
from botharness.engine.sandbox.command import Command
from botharness.engine.sandbox.view import View

#: As bubblewrap, Landlock and Seatbelt refuse a write.
_WRITE_REFUSED = lazy_regex(r"Read-only file system|Permission denied|Operation not permitted", re.IGNORECASE)
#: Not at the start of a line, where a program gives its own name.
_FULL_PATH = lazy_regex(r"""[\s'"\u2018]/""")
_GIT_REFUSED = lazy_regex(r"\.git\b.*(?:resource busy|Read-only file system|Operation not permitted)")
_OFFLINE = lazy_regex(r"not resolve host|name resolution|Network is unreachable|EAI_AGAIN|ENOTFOUND|dns error")
#: As gzip, bzip2 and xz refuse a file.
_LINKED = lazy_regex(r"has 1 other link|more than one hard link")
_ASK = "If that is needed, run it again with {}=true, which asks the Human."


def after(
    command: Command,
    output: str,
    code: int | None,
    undone: Sequence[Path],
    view: View,
    roots: Roots,
    breach: str | None,
) -> Iterator[str]:
    ending = output[-4000:] if code and view.rules else ""
    refusals = [line for line in ending.splitlines() if _WRITE_REFUSED.search(line)]
    places = (_root_of(line, command, view, roots) for line in refusals)
    if read_only := next((root for root in places if root and not root.writable), None):
        yield f"[{roots.why_read_only(read_only)}]"
    if undone:
        files = ", ".join(map(str, undone[:10]))
        yield f"[Undone, and kept as *.unapproved: changes to Git settings in {files}. {_ASK.format('git_settings')}]"
    elif not read_only and not command.git_settings and _GIT_REFUSED.search(ending):
        yield f"[Git's hooks and config are read-only. {_ASK.format('git_settings')}]"
    if not view.network and _OFFLINE.search(ending):
        has = "reaches sites only through $https_proxy" if view.proxy_port else "has no network"
        yield f"[The sandbox {has}. {_ASK.format('network')}]"
    if code and _LINKED.search(output[-4000:]):
        yield "[A large file has a second link so that its deletion can be undone. Add -f.]"
    if breach:
        yield f"[{breach}]"
    if code is None:
        yield f"[Timed out after {command.timeout_seconds:g} s, and was ended.]"


def _root_of(line: str, command: Command, view: View, roots: Roots) -> Root | None:
    """The folder that an error is about: the one it names, or for a relative path the one that the command was in."""

    def named_in(text: str, after: str = "") -> list[Root]:
        return [root for root in roots.all if re.search(rf"{after}{re.escape(str(root.path))}(?![\w.-])", text)]

    found = named_in(line)
    if not found and not _FULL_PATH.search(line):
        entered = named_in(command.text, after=r"""(?:\bcd|-C)\s+['"]?""")
        found = entered or [root for root in roots.all if view.cwd.is_relative_to(root.path)]
    return max(found, key=lambda root: (len(root.path.parts), root.writable), default=None)
