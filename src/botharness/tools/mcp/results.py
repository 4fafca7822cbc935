"""Turns what a server returned into what a model is shown. It imports the SDK's types, and it blocks."""

import base64
import mimetypes
import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path, PurePosixPath
from urllib.parse import unquote

import mcp_types as types
import msgspec

from botharness.core.records import to_json
from botharness.engine.sessions.toolbox import WithImages
from botharness.models.interface import Image

#: Gives the path for a new file of about this name.
PlaceFor = Callable[[str], Path]

_MAX_IMAGES = 8
_MAX_IMAGE_BYTES = 3_750_000
_MAX_FILES = 50
#: What every provider takes. One that is sent anything else refuses each later request of the Session too.
_IMAGE_SIGNATURES = {
    "image/png": rb"\x89PNG\r\n",
    "image/jpeg": rb"\xff\xd8\xff",
    "image/gif": rb"GIF8",
    "image/webp": rb"(?s)RIFF.{4}WEBP",
}


def shown(blocks: Sequence[object], structure: object, place_for: PlaceFor) -> WithImages:
    files = _Files(place_for)
    lines = [_line(block, files) for block in blocks]
    texts = [block.text for block in blocks if isinstance(block, types.TextContent)]
    if structure is not None and not _is_repeated(structure, texts):
        lines.append(to_json(structure))
    return WithImages("\n".join(lines) or "Done, with no output.", tuple(files.images))


class _Files:
    def __init__(self, place_for: PlaceFor) -> None:
        self.images: list[Image] = []
        self._place_for = place_for
        self._count = 0

    def keep(self, name: str, media_type: str | None, encoded: str) -> str:
        """Saves a file, shows it too if it is a picture, and returns the line that says so."""
        self._count += 1
        if self._count > _MAX_FILES:
            return f"[Left out: {name}, as only {_MAX_FILES} files of a result are kept.]"
        try:
            data = base64.b64decode(encoded)
        except ValueError:
            return f"[Left out: {name}, which the server did not encode as base64.]"
        label = "File"
        for picture_type, signature in _IMAGE_SIGNATURES.items():
            if re.match(signature, data) and len(data) <= _MAX_IMAGE_BYTES and len(self.images) < _MAX_IMAGES:
                self.images.append(Image(picture_type, data))
                label = f"Image {len(self.images)}"
        if not PurePosixPath(name).suffix:
            name += mimetypes.guess_extension(media_type or "") or ""
        try:
            path = self._place_for(name)
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(data)
        except OSError as error:
            return f"[{label}, which could not be saved: {error.strerror}]"
        return f"[{label}, saved as {path}]"


def _line(block: object, files: _Files) -> str:
    match block:
        case types.TextContent():
            return block.text
        case types.EmbeddedResource():
            return _line(block.resource, files)
        case types.TextResourceContents():
            return f"[{block.uri}]\n{block.text}"
        case types.BlobResourceContents():
            name = PurePosixPath(unquote(block.uri.partition("?")[0])).name
            return files.keep(name or "file", block.mime_type, block.blob)
        case types.ImageContent() | types.AudioContent():
            return files.keep(block.type, block.mime_type, block.data)
        case types.ResourceLink():
            return f"[{block.name}: {block.uri}]"
        case _:
            return "[Left out: content of an unknown kind.]"


def _is_repeated(structure: object, texts: list[str]) -> bool:
    """Many servers send their data twice. SDKs wrap a value that is no object in one, as in `{"result": 3}`."""
    values = [_parsed(text) for text in texts]
    forms = [*texts, *values, texts, values] if texts else []
    wrapped = list(structure.values()) if isinstance(structure, dict) and len(structure) == 1 else []
    return any(each in forms for each in (structure, *wrapped))


def _parsed(text: str) -> object:
    with suppress(msgspec.DecodeError, RecursionError):
        return msgspec.json.decode(text)
    return text
