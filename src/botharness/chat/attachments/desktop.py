"""Opens and reveals files on the computer that runs the Host. It never opens one that the desktop might run."""

import asyncio
import os
import re
import shutil
import subprocess
import sys
import threading
from contextlib import suppress
from pathlib import Path

from botharness.core.errors import Refusal
from botharness.core.services import Environment
from botharness.engine.files.opening import open_regular

#: An opener that has not failed by now is showing the file, and may stay for as long as its window.
_PATIENCE_SECONDS = 2
_HEAD_BYTES = 4096

#: How each openable kind of file starts. Some desktops go by a file's name and others by its content, so both count.
_OPENABLE = {
    "pdf": rb"%PDF-",
    "png jpg jpeg gif webp": rb"\x89PNG|\xff\xd8\xff|GIF8|RIFF....WEBP",
    "mp4 m4a mov heic": rb"....ftyp",
    "mp3 wav ogg flac": rb"ID3|\xff[\xf2\xf3\xfb]|RIFF....WAVE|OggS|fLaC",
    "docx xlsx pptx": rb"PK\x03\x04(?!.*META-INF/)",
    "txt md csv tsv json log": rb"(?!(\xef\xbb\xbf)?\s*(#!|<|MZ|@echo))(?!.*(\[Desktop Entry|<html|<script))[^\0]*\Z",
}


class Desktop:
    def __init__(self, environment: Environment) -> None:
        self._environment = environment

    def opener(self) -> str | None:
        """None on a machine with no desktop. Blocks."""
        if sys.platform == "darwin":
            return "/usr/bin/open"
        has_screen = self._environment.get("DISPLAY") or self._environment.get("WAYLAND_DISPLAY")
        return shutil.which("xdg-open", path=self._environment.get("PATH", os.defpath)) if has_screen else None

    async def open(self, path: Path) -> None:
        if not await asyncio.to_thread(is_safe_to_open, path):
            raise Refusal(
                "not-openable", "{name} is not a kind of file that is safe to open. Reveal it instead.", name=path.name
            )
        await asyncio.to_thread(self._run, path)

    async def reveal(self, path: Path) -> None:
        """Shows a folder, or the folder that holds a file."""
        if sys.platform == "darwin":  # Opening a folder there would run it if it is an application.
            await asyncio.to_thread(self._run, "-R", path)
        else:
            await asyncio.to_thread(lambda: self._run(path if path.is_dir() else path.parent))

    def _run(self, *arguments: str | Path) -> None:
        if not (opener := self.opener()):
            raise Refusal("no-desktop", "The Host's computer has no desktop. Copy the path, or download the file.")
        quiet = subprocess.DEVNULL
        child = subprocess.Popen(
            [opener, *arguments], env=self._environment, stdin=quiet, stdout=quiet, stderr=quiet, start_new_session=True
        )
        try:
            if child.wait(_PATIENCE_SECONDS):
                raise Refusal("open-failed", "The Host's desktop has no application for this. Copy the path instead.")
        except subprocess.TimeoutExpired:
            threading.Thread(target=child.wait, daemon=True).start()


def is_safe_to_open(path: Path) -> bool:
    """Blocks."""
    suffix = path.suffix.lower().removeprefix(".")
    start = next((start for suffixes, start in _OPENABLE.items() if suffix in suffixes.split()), None)
    with suppress(OSError), open_regular(path) as file:
        is_program = os.fstat(file.fileno()).st_mode & 0o111
        return bool(start and not is_program and re.match(start, file.read(_HEAD_BYTES), re.DOTALL | re.IGNORECASE))
    return False
