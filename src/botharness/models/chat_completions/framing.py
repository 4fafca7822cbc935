"""Finds the JSON in a response: server-sent events however loosely framed, lines of JSON, or one whole document."""

from collections.abc import AsyncIterable, AsyncIterator

import msgspec

from botharness.models.surrogates import Joiner

DONE = b"[DONE]"
_BOM = b"\xef\xbb\xbf"
#: A longer payload is taken to end at a blank line or with the response, so as not to parse it again for each line.
_MOST_LINES_TRIED = 200
_skim = msgspec.json.Decoder(msgspec.Raw).decode


async def payloads(received: AsyncIterable[bytes]) -> AsyncIterator[bytes]:
    """A payload ends where its JSON does, because not every server puts a blank line between events."""
    pending: list[bytes] = []
    joined = Joiner()
    async for raw in _lines(received):
        line = joined(raw.removeprefix(_BOM).strip())
        if line.startswith(b"error:"):  # Older llama.cpp.
            line = b'{"error":%s}' % line[6:]
        elif line.startswith((b":", b"event:", b"id:", b"retry:")):
            continue
        line = line.removeprefix(b"data:").lstrip()
        if line == DONE or (not line and pending):
            yield b"".join(pending) or DONE
            pending.clear()
        elif pending or line.startswith(b"{"):
            pending.append(line)
            if line.endswith(b"}") and len(pending) <= _MOST_LINES_TRIED and _is_whole(whole := b"".join(pending)):
                yield whole
                pending.clear()
    if pending:
        yield b"".join(pending)


async def _lines(received: AsyncIterable[bytes]) -> AsyncIterator[bytes]:
    """Unlike `readline`, this takes a line of any length."""
    begun, after_return = bytearray(), False
    async for block in received:
        for piece in (block.removeprefix(b"\n") if after_return else block).splitlines(keepends=True):
            begun += piece
            if piece.endswith((b"\n", b"\r")):
                yield bytes(begun)
                begun.clear()
        after_return = block.endswith(b"\r")
    yield bytes(begun)


def _is_whole(document: bytes) -> bool:
    try:
        _skim(document)
    except (msgspec.DecodeError, RecursionError):
        return False
    return True
