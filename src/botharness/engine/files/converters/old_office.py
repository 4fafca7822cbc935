"""The compound files of Office before 2007, and Outlook's messages."""

from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from struct import iter_unpack
from typing import Literal

from olefile import OleFileIO

from botharness.engine.files import decoding
from botharness.engine.files.converters.parts import ENCRYPTED, Parts, Unreadable

_PROPERTIES = "__properties_version1.0"
#: The numbers of Outlook's properties.
_SENDER, _SENDER_ADDRESS, _TO, _CC, _SUBJECT = "0C1A", "5D01", "0E04", "0E03", "0037"
_BODY, _HTML, _LONG_NAME, _NAME, _DATA = "1000", "1013", "3707", "3704", "3701"
_SENT_AT = 0x00390040


def read(content: bytes) -> Parts:
    file = OleFileIO(content)
    if file.exists("Workbook") or file.exists("Book"):
        from botharness.engine.files.converters import workbooks

        return workbooks.read(content)
    if file.exists("WordDocument"):
        if file.openstream("WordDocument").read(12)[11] & 1:
            raise Unreadable(ENCRYPTED)
        return _text(content, "doc")
    if file.exists("PowerPoint Document"):
        if file.exists("EncryptedSummary"):
            raise Unreadable(ENCRYPTED)
        return _text(content, "ppt")
    if file.exists(_PROPERTIES):
        return _message(file, "")
    raise Unreadable("is a Windows compound file of a kind that read cannot open. Ask for it as PDF or text.")


def _text(content: bytes, kind: Literal["doc", "ppt"]) -> Iterator[str]:
    from office_oxide import Document

    left_out = "Pictures, charts and notes" if kind == "ppt" else "Pictures"
    yield (
        f"[An old .{kind} file. {left_out} are left out, and comments and tracked changes may be missing or unmarked."
        f" If they matter, ask for it as .{kind}x.]\n"
    )
    yield Document.from_bytes(content, kind).to_markdown().strip() + "\n"


def _message(file: OleFileIO, folder: str) -> Parts:
    from botharness.engine.files.converters import mail

    def stream(name: str) -> bytes:
        return file.openstream(name).read() if file.exists(name) else b""

    def text(number: str, at: str = folder) -> str:
        name = f"{at}__substg1.0_{number}"
        narrow = (stream(f"{name}001E") or stream(f"{name}0102")).rstrip(b"\0")
        return stream(f"{name}001F").decode("utf-16-le", "replace").rstrip("\0") or decoding.decode(narrow, "It").text

    fixed = {tag: value for tag, _, value in iter_unpack("<IIQ", stream(folder + _PROPERTIES)[24 if folder else 32 :])}
    sent = fixed.get(_SENT_AT) and datetime(1601, 1, 1, tzinfo=UTC) + timedelta(seconds=fixed[_SENT_AT] // 10**7)
    sender = f"{text(_SENDER)} {text(_SENDER_ADDRESS)}".strip()
    yield mail.headers(
        {"From": sender, "To": text(_TO), "Cc": text(_CC), "Date": sent, "Subject": text(_SUBJECT)}.items()
    )
    plain = text(_BODY)
    yield mail.body(plain or text(_HTML) or "[Its body is empty, or rich text that is not read.]", is_html=not plain)
    for path in file.listdir(streams=False, storages=True):
        if (at := "/".join(path) + "/") == f"{folder}{path[-1]}/" and path[-1].startswith("__attach"):
            if file.exists(inner := f"{at}__substg1.0_{_DATA}000D"):
                yield "[Attached message]\n"
                yield from _message(file, f"{inner}/")
                yield "[End of the attached message]\n"
            else:
                name = text(_LONG_NAME, at) or text(_NAME, at) or "unnamed"
                yield from mail.attachment(name, stream(f"{at}__substg1.0_{_DATA}0102"))
