"""Which file a model means, when it names one as the person did: `notes.txt`, or `project/notes.txt`. These block.

A relative path starts in the working directory. It is looked for in the granted folders only if it is not there.
"""

import os
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice
from pathlib import Path

from botharness.core.errors import Refusal
from botharness.core.regex import lazy_regex
from botharness.engine.files.roots import Roots

_MOST_LOOKED_AT, _MOST_SUGGESTED = 2000, 3
_LONGEST_REQUEST = 2000
#: Chinese has no spaces, so there a name in Latin letters begins where they do.
_FILE_NAME = lazy_regex(
    r"(?:(?<![A-Za-z0-9_.@-])[A-Za-z0-9_-]++|(?<![\w.-])[^\W\x00-\x7f]{1,8})\.[a-z][a-z0-9]{1,4}(?![A-Za-z0-9/])"
)
_PATH = lazy_regex(rf"(?:(?<![A-Za-z0-9_~./-])[A-Za-z0-9_~./-]*/)?{_FILE_NAME.pattern}(?!\.[A-Za-z0-9])")


def existing(roots: Roots, typed: str) -> str:
    """For a file or folder that should be there already."""
    found = elsewhere(roots, typed)
    if found[1:]:
        raise Refusal("ambiguous-path", f"{typed} could be any of: {', '.join(found)}. Give the full path.")
    return found[0] if found else typed


def to_read(roots: Roots, typed: str, named: Sequence[str]) -> str:
    """Small models garble or translate a name. If theirs leads nowhere, the one file that the Human `named` counts."""
    path = existing(roots, typed)
    if len(named) == 1 and Path(named[0]).suffix == Path(typed).suffix and len(found := elsewhere(roots, *named)) == 1:
        with suppress(Refusal):
            return path if os.path.lexists(roots.locate(path).path) else found[0]
    return path


def folder_for(roots: Roots, command: str, named: Sequence[str]) -> str:
    """The granted folder that alone has the files which the Human `named` and the command uses. Otherwise empty."""
    used = set(named).intersection(re.split(r"[\s'\"]|\./", command))
    folders = {str(Path(path).parent) for name in used for path in elsewhere(roots, name)}
    return folders.pop() if len(folders) == 1 and not any(_is_here(roots, name) for name in used) else ""


def to_write(roots: Roots, typed: str) -> str:
    """A file of the Human's is never replaced on a guess."""
    if named := [path for path in _by_folder_name(roots, typed) if not _is_here(roots, Path(typed).parts[0])]:
        found = list(map(str, named))
        if not found[1:]:
            return found[0]
    elif found := elsewhere(roots, typed):
        found.append(str(roots.cwd.path / typed))
    else:
        return typed
    raise Refusal("ambiguous-path", f"Nothing was written. Call it again with the full path: {' or '.join(found)}")


def files_named_in(request: str, *, bare: bool = True) -> list[str]:
    """A `bare` name is one that the person did not give as the end of a path."""
    names = _FILE_NAME.findall(request) if len(request) <= _LONGEST_REQUEST else []
    return [name for name in dict.fromkeys(names) if not (bare and f"/{name}" in request)]


def paths_named_in(request: str) -> list[str]:
    """The same files, each with the folders that the person wrote before it."""
    found = _PATH.findall(request) if len(request) <= _LONGEST_REQUEST else []
    return list(dict.fromkeys(found))


def elsewhere(roots: Roots, typed: str) -> list[str]:
    """Where in the granted folders a relative path is, if it is not in the working directory."""
    if not roots.granted or typed.startswith(("/", "~", "$")) or _is_here(roots, typed):
        return []
    paths = (*(root.path / typed for root in roots.granted), *_by_folder_name(roots, typed))
    return list(dict.fromkeys(str(path) for path in paths if _may_be_read(roots, path)))


def with_suggestions(roots: Roots, typed: str, refusal: Refusal) -> Refusal:
    """Names the files that the Session does have by that name."""
    if refusal.code not in ("not-found", "outside-roots"):
        return refusal
    similar = list(islice(_named(roots, Path(typed).name.casefold()), _MOST_SUGGESTED))
    return Refusal(refusal.code, f"{refusal.message} Did you mean {' or '.join(similar)}?") if similar else refusal


def _by_folder_name(roots: Roots, typed: str) -> list[Path]:
    first = Path(typed).parts[:1]
    return [root.path.parent / typed for root in roots.granted if (root.path.name,) == first]


def _is_here(roots: Roots, typed: str) -> bool:
    return os.path.lexists(roots.cwd.path / typed)


def _may_be_read(roots: Roots, path: Path) -> bool:
    with suppress(Refusal):
        return os.path.lexists(roots.locate(str(path)).path)
    return False


def _named(roots: Roots, name: str) -> Iterator[str]:
    from botharness.engine.files import walk

    for root in (*roots.granted, roots.cwd):
        with suppress(Refusal):
            for entry in islice(walk.entries(roots.locate(str(root.path))), _MOST_LOOKED_AT):
                if not entry.is_folder and name in (entry.name.casefold(), Path(entry.name).stem.casefold()):
                    yield str(root.path / entry.path)
