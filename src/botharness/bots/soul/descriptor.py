"""`.botharness/bot.json`: how a shared Memory introduces its Bot. The format is upstream BotHarness's."""

from contextlib import suppress
from pathlib import Path

import msgspec

from botharness.bots.soul import places
from botharness.core.errors import Refusal
from botharness.core.records import Record
from botharness.core.text import decode, one_line, shorten
from botharness.engine.files.files import load

PATH = ".botharness/bot.json"
MAX_BYTES = 16 * 1024

_LONGEST_NAME, _MOST_ROLES, _LONGEST_ROLE, _LONGEST_DESCRIPTION = 80, 16, 60, 2000


class Descriptor(Record, frozen=True):
    """Each part is empty where the file does not give it, and otherwise fit for a Bot."""

    name: str = ""
    roles: tuple[str, ...] = ()
    description: str = ""


class _Stored(msgspec.Struct):
    name: str | None = None
    tags: list[str] | None = None
    #: The earlier name of `tags`.
    roles: list[str] | None = None
    bio: str | None = None
    #: Ours, for one that is too long for `bio`.
    description: str | None = None


def parse(content: bytes) -> Descriptor:
    if len(content) > MAX_BYTES:
        raise Refusal("bad-descriptor", "{path} is over the limit of 16 KiB.", path=PATH)
    try:
        stored = msgspec.json.decode(decode(content, PATH).removeprefix("\ufeff"), type=_Stored)
    except (msgspec.DecodeError, RecursionError) as error:
        raise Refusal("bad-descriptor", "{path} cannot be read: {cause}.", path=PATH, cause=error) from error
    roles = dict.fromkeys(shorten(one_line(role), _LONGEST_ROLE) for role in stored.tags or stored.roles or ())
    return Descriptor(
        shorten(one_line(stored.name or ""), _LONGEST_NAME),
        tuple(filter(None, roles))[:_MOST_ROLES],
        shorten((stored.description or stored.bio or "").strip(), _LONGEST_DESCRIPTION),
    )


def of_memory(memory: Path) -> Descriptor:
    """A Bot needs none, so one that is missing or broken is empty. Blocks."""
    with suppress(Refusal):
        return parse(load(places.locate(memory, PATH)))
    return Descriptor()


def rewritten(content: bytes, descriptor: Descriptor) -> bytes:
    """Keeps what else `content` says, such as an avatar. Upstream ignores a file that is past any of its limits."""
    fields: dict[str, object] = {}
    with suppress(msgspec.DecodeError, UnicodeError, RecursionError):
        fields = msgspec.json.decode(content[:MAX_BYTES].decode("utf-8-sig"), type=dict[str, object])
    bio = shorten(descriptor.description, 160)
    ours = {
        "name": shorten(descriptor.name, 60),
        "tags": [shorten(role, 32) for role in descriptor.roles[:8]],
        "roles": None,
        "bio": bio,
        "description": descriptor.description != bio and descriptor.description,
    }
    merged = {key: value for key, value in (fields | ours).items() if value or key not in ours}
    return msgspec.json.format(msgspec.json.encode(merged), indent=2) + b"\n"
