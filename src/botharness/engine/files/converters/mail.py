"""An email: its headers, its body, and each attachment read as the file that it is, forwarded messages among them."""

import email
import email.policy
import mimetypes
from collections.abc import Iterable, Iterator
from email.message import EmailMessage, Message
from typing import cast

from botharness.engine.files import decoding, kinds
from botharness.engine.files.converters import formats
from botharness.engine.files.converters.parts import Figure, Parts, Unreadable

_HEADERS = ("From", "Reply-To", "To", "Cc", "Bcc", "Date", "Subject")
_ENCRYPTED = ("multipart/encrypted", "application/pkcs7-mime", "application/x-pkcs7-mime")
#: Mail programs name the first, and write the second.
_SUPERSETS = {"gb2312": "gb18030", "gbk": "gb18030", "iso-8859-1": "cp1252", "shift_jis": "cp932"}
#: Less is the logo of a signature.
_SMALLEST_FIGURE_BYTES = 10_000


def read(content: bytes) -> Parts:
    content = content.removeprefix(decoding.BOM.encode()).lstrip()
    return _message(email.message_from_bytes(content, policy=email.policy.default))


def headers(pairs: Iterable[tuple[str, object]]) -> str:
    return "".join(f"{name}: {' '.join(str(value).split())}\n" for name, value in pairs if value) + "\n"


def body(text: str, *, is_html: bool) -> str:
    if is_html:
        from botharness.engine.files.converters import html

        text = html.markdown(text)
    return text.strip() + "\n"


def attachment(name: str, content: bytes) -> Parts:
    name = " ".join(name.split())
    yield f"[Attachment {name}, {len(content):,} bytes]\n"
    try:
        with formats.explained():
            for part in formats.read(kinds.suffix_of(name), content):
                if isinstance(part, Figure) and part.shown == "always":  # The message must not end at its pictures.
                    is_small = len(content) < _SMALLEST_FIGURE_BYTES and kinds.is_picture(name)
                    part = part._replace(shown="if asked for" if is_small else "if there is room")
                yield part
    except Unreadable as cause:
        yield f"[It {cause}]\n"
    yield f"[End of {name}]\n"


def _message(message: EmailMessage) -> Parts:
    yield headers((name, header(message, name)) for name in _HEADERS)
    yield from _part(message)


def header(message: EmailMessage, name: str) -> str:
    """Older programs put bytes in a header with no word of their encoding."""
    stored = (value.encode(errors="surrogateescape") for key, value in message.raw_items() if key.title() == name)
    # Read as unstructured text, since the parser of addresses raises on some that people really send.
    texts = ("".join(_decoded(value, None).splitlines()) for value in stored)
    return ", ".join(str(email.policy.default.header_factory("Subject", text)) for text in texts)


def text_of(part: Message) -> str:
    return _decoded(_bytes(part), part.get_content_charset())


def _part(part: EmailMessage) -> Parts:
    kind = part.get_content_type()
    if kind in _ENCRYPTED:
        yield "[The message is encrypted or sealed, and cannot be read. Ask for its text.]\n"
    elif kind in ("message/rfc822", "message/global"):
        yield "[Attached message]\n"
        yield from _message(next(_children(part)))
        yield "[End of the attached message]\n"
    elif kind == "message/delivery-status":
        yield from (headers(block.items()) for block in _children(part))
    elif part.is_multipart():
        children = list(_children(part))
        for child in _best_of(children) if kind == "multipart/alternative" else children:
            yield from _part(child)
    elif kind.startswith(("text/", "multipart/")) and not part.get_filename():
        yield body(text_of(part), is_html=kind == "text/html")
    else:
        yield from attachment(part.get_filename() or f"unnamed{mimetypes.guess_extension(kind) or ''}", _bytes(part))


def _best_of(versions: list[EmailMessage]) -> list[EmailMessage]:
    """The one that a person sees, as the plain one may only say "view this in a browser". And any invitation."""
    invitations = [each for each in versions if each.get_content_type() == "text/calendar"]
    return [each for each in versions if each not in invitations][-1:] + invitations


def _children(part: Message) -> Iterator[EmailMessage]:
    return iter(cast(list[EmailMessage], part.get_payload()))


def _bytes(part: Message) -> bytes:
    return cast(bytes | None, part.get_payload(decode=True)) or b""


def _decoded(content: bytes, charset: str | None) -> str:
    try:
        return content.decode(_SUPERSETS.get(charset or "", charset or "utf-8"))
    except (LookupError, ValueError):
        return content.decode(decoding.encoding_of(content) or "utf-8", "replace")
