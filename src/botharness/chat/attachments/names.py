"""File names as people and programs give them."""

import re
from pathlib import PurePosixPath

from botharness.core.errors import InvalidInput
from botharness.core.regex import lazy_regex

_MOST_CHARACTERS = 255
_MOST_BYTES_ON_DISK = 255
#: Controls, bytes that were not UTF-8, and the overrides that make "fdp.exe" read as "exe.pdf".
_UNSHOWABLE = lazy_regex("[\0-\x1f\x7f-\x9f\ud800-\udfff\u2028-\u202e\u2066-\u2069]")
#: Python's own table lacks these in some of the versions that we support.
_TYPES = {
    ".avif": "image/avif",
    ".docx": "application/vnd.openxmlformats-officedocument.wordprocessingml.document",
    ".heic": "image/heic",
    ".jfif": "image/jpeg",
    ".md": "text/markdown",
    ".pptx": "application/vnd.openxmlformats-officedocument.presentationml.presentation",
    ".webp": "image/webp",
    ".xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
}


def cleaned(given: str) -> str:
    """The name without any folders before it."""
    name = _UNSHOWABLE.sub("_", re.split(r"[/\\]", given)[-1]).strip()
    if name in ("", ".", ".."):
        raise InvalidInput("A file needs a name, such as report.pdf.")
    if len(name) > _MOST_CHARACTERS:
        raise InvalidInput(
            "The file's name is over the limit of {limit} characters. Rename it.", limit=_MOST_CHARACTERS
        )
    return name


def on_disk(name: str) -> str:
    """Windows and macOS count a name in characters, and Linux in bytes."""
    if len(name.encode()) <= _MOST_BYTES_ON_DISK:
        return name
    ending = PurePosixPath(name).suffix[:16]
    return name.encode()[: _MOST_BYTES_ON_DISK - len(ending.encode())].decode(errors="ignore") + ending


def mime_of(name: str) -> str:
    import mimetypes

    suffix = PurePosixPath(name).suffix.lower()
    return _TYPES.get(suffix) or mimetypes.types_map.get(suffix, "application/octet-stream")
