"""Tells what a command cannot have written, and what it only moved in. Blocks.

The kernel says neither, so this goes by the command's text and a file's times. The edit is recorded all the same,
and Undo leaves it alone until the Human picks that file.
"""

import os
import re
import shlex
import stat
import struct
import sys
from collections.abc import Iterator, Sequence
from contextlib import suppress
from fnmatch import fnmatch
from functools import cached_property
from pathlib import Path

from botharness.engine.files.scanning import is_within

#: Programs that write nothing, with the shell's own words.
_READERS = re.compile(
    r"(?:ls|cat|e?grep|rg|head|tail|wc|cut|tr|diff|cmp|stat|du|df|file|which|pwd|date|jq|sha\d+sum|md5sum|echo|printf"
    r"|sleep|test|\[|true|false|:|cd|done|fi|exit|find(?!.* -(?:exec|ok|delete|fpr|fls))"
    r"|git (?:status|log|diff|show|blame|grep)(?!.* --output)) "
)
#: Programs that write only at or under their arguments.
_WRITERS = frozenset({"rm", "rmdir", "mv", "cp", "ln", "mkdir", "touch", "chmod", "tee", "sed", "truncate"})
_LEADING = frozenset({"if", "then", "elif", "else", "while", "until", "do", "!"})
_PUNCTUATION = "();<>|&\n"
#: What makes words that the text does not show.
_EXPANDS = re.compile(r"[$`{]|<<|[<>]\(")
_MOVES = re.compile(r"\bmv\b|--remove-source-files|\.(?:move|rename|replace)\(")
#: File times come from a coarser clock.
_SLACK_SECONDS = 0.05


class Script:
    def __init__(self, text: str, cwd: str, folders: Sequence[str]) -> None:
        self._text = text
        self._cwd = cwd
        self._folders = folders

    def may_write(self, path: str) -> bool:
        """False only for plain commands, such as `rm a; sleep 5`, that name neither it nor a folder above it."""
        names = self._written_names
        return names is None or any(part == name or fnmatch(part, name) for part in path.split("/") for name in names)

    @cached_property
    def may_move_in(self) -> bool:
        """Whether it moves something, and that may be from outside the folders."""
        if not _MOVES.search(self._text):
            return False
        moves = [words[1:] for words, _ in self._commands if words[:1] == ["mv"]]
        if len(moves) < len(_MOVES.findall(self._text)):
            return True
        words = [word for move in moves for word in move if not word.startswith("-")]
        return any(word.startswith(("~", "$", "`")) for word in words) or not all(
            any(is_within(place, folder) for folder in self._folders) for word in words for place in self._places(word)
        )

    @cached_property
    def _commands(self) -> list[tuple[list[str], list[str]]]:
        """The words of each, and the files that its output goes to. Empty if the text is not understood."""
        lexer = shlex.shlex(self._text.replace("\\\n", ""), posix=True, punctuation_chars=_PUNCTUATION)
        lexer.whitespace, lexer.whitespace_split, lexer.commenters = " \t", True, ""
        commands: list[tuple[list[str], list[str]]] = [([], [])]
        is_target = False
        try:
            for token in lexer:
                words, targets = commands[-1]
                if token and not token.strip(_PUNCTUATION):
                    if not (is_target := ">" in token) and token != "<":
                        commands.append(([], []))
                elif is_target:
                    targets.append(token)
                    is_target = False
                elif words or token not in _LEADING:
                    words.append(token)
        except ValueError:
            return []
        return commands

    @cached_property
    def _written_names(self) -> set[str] | None:
        """None if it may write anything."""
        if _EXPANDS.search(self._text) or not self._commands:
            return None
        paths = []
        for words, targets in self._commands:
            paths += targets
            if words and words[0] in _WRITERS:
                paths += [word.rpartition("=")[2] if word.startswith("--") else word for word in words[1:]]
            elif words[:2] == ["git", "add"]:
                paths.append(".git")
            elif words and not _READERS.match(" ".join(words) + " "):
                return None
        names = {Path(each).name for path in paths for each in (path, *self._places(path), *self._matches(path))}
        # With the backups that `sed -i.old` and `mv -b` make.
        return {pattern for name in names - {""} for pattern in (name, f"{name}[.~_-]*", f"{name}bak")}

    def _places(self, word: str) -> Iterator[str]:
        """Where a word may lead, from each folder that the command is in at some time."""
        folders = [self._cwd]
        for words, _ in self._commands:
            if words[:1] == ["cd"]:
                is_plain = len(words) == 2 and not words[1].startswith(("~", "$", "-"))
                folders.append(str(Path(folders[-1], words[1])) if is_plain else "/")
        if self._commands and self._commands[0][0][:1] == ["cd"]:
            del folders[0]
        return (os.path.realpath(Path(folder, word)) for folder in folders)

    def _matches(self, word: str) -> Iterator[str]:
        """Where the links lead that a pattern stands for."""
        for place in map(Path, self._places(word) if any(sign in word for sign in "*?[") else ()):
            with suppress(OSError), os.scandir(place.parent) as entries:
                yield from (os.path.realpath(each) for each in entries if fnmatch(each.name, place.name))


def is_older(path: str, moment: float) -> bool:
    """Whether its content is from before then. Moving keeps a file's time, but so does unpacking an archive."""
    try:
        return os.lstat(path).st_mtime < moment - _SLACK_SECONDS
    except OSError:
        return False


def was_renamed_here(path: str, moment: float, own_links: int) -> bool:
    """Whether this very file existed by then, and now has no other name."""
    try:
        status = os.lstat(path)
    except OSError:
        return False
    is_only_name = stat.S_ISDIR(status.st_mode) or status.st_nlink == 1 + own_links
    born = getattr(status, "st_birthtime", None) or _birth_time(path)
    return is_only_name and 0 < born < moment - _SLACK_SECONDS


def _birth_time(path: str) -> float:
    """0 if the system does not say. Python has no `statx` before 3.15."""
    if sys.platform != "linux":
        return 0
    import ctypes

    # From <fcntl.h> and <linux/stat.h>.
    here, no_follow, birth_time, offset = -100, 0x100, 0x800, 80
    answer, statx = ctypes.create_string_buffer(256), getattr(ctypes.pythonapi, "statx", None)
    if not statx or statx(here, os.fsencode(path), no_follow, birth_time, answer):
        return 0
    seconds, nanoseconds = struct.unpack_from("qI", answer, offset)
    return float(seconds + nanoseconds / 1e9) if struct.unpack_from("I", answer)[0] & birth_time else 0
