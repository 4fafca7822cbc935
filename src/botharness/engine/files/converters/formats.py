"""Chooses a reader by what a file holds, since its name may be wrong or missing. Each is imported when needed."""

import io
import re
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module

from botharness.engine.files import kinds
from botharness.engine.files.converters.parts import ENCRYPTED, Parts, Unreadable

_COMPOUND_FILE = b"\xd0\xcf\x11\xe0"
#: A folder of an Office package, and the reader for it.
_PACKAGES = {"word/": "word", "ppt/": "slides", "xl/": "workbooks"}
_OPEN_DOCUMENT = b"application/vnd.oasis.opendocument."
#: Banks and web apps give these endings to HTML and plain text, since Office opens those too.
_OFTEN_TEXT = (".xls", ".doc", ".rtf")


def read(suffix: str, content: bytes) -> Parts:
    if not content:
        raise Unreadable("is empty: it has 0 bytes. Ask for it again.")
    if reader := _reader(suffix, content):
        parts: Parts = import_module(f"{__package__}.{reader}").read(content)
        return parts
    return _text(suffix, content)


@contextmanager
def explained() -> Iterator[None]:
    try:
        yield
    except Unreadable:
        raise
    except ImportError as error:
        raise Unreadable(f"cannot be read, because {error.name} is not installed. Reinstall BotHarness.") from error
    except MemoryError as error:
        raise Unreadable("is too large to read once unpacked.") from error
    except Exception as error:  # The parsers' errors share no base class.
        cause = " ".join(str(error)[:200].rstrip(".").split())
        raise Unreadable(f"is damaged, too large, or not what its name says: {cause}.") from error


def _reader(suffix: str, content: bytes) -> str | None:
    if content.startswith(b"PK\x03\x04") or suffix == ".zip":
        return _zip_reader(suffix, content)
    if content.startswith(_COMPOUND_FILE):
        if "EncryptedPackage".encode("utf-16-le") in content:
            raise Unreadable(ENCRYPTED)
        return "old_office"
    if content.startswith(b"%PDF-") or (suffix == ".pdf" and b"%PDF-" in content[:1024]):
        return "pdf"
    if content.startswith(rb"{\rtf"):
        return "rtf"
    if suffix in kinds.MAIL or (suffix in _OFTEN_TEXT and content.startswith(b"MIME-Version:")):
        return "mail"
    if suffix in kinds.TARS or content[257:262] == b"ustar":
        return "tars"
    return None


def _zip_reader(suffix: str, content: bytes) -> str:
    from zipfile import ZipFile

    if suffix == ".zip":
        return "zips"
    names = (archive := ZipFile(io.BytesIO(content))).namelist()
    if "mimetype" in names and (kind := archive.read("mimetype")).startswith(_OPEN_DOCUMENT):
        return "workbooks" if b"spreadsheet" in kind else "open_document"
    folders = {name.partition("/")[0] + "/" for name in names} if "[Content_Types].xml" in names else set()
    return next((reader for folder, reader in _PACKAGES.items() if folder in folders), "zips")


def _text(suffix: str, content: bytes) -> Parts:
    from botharness.engine.files.converters import pictures

    if picture := pictures.opened(content):
        yield from pictures.figures(picture)
        return
    from botharness.engine.files import decoding
    from botharness.engine.files.converters import html

    try:
        decoded = decoding.decode(content, "It")
    except decoding.NotText:
        if suffix in kinds.CONVERTED and not kinds.media_type_of(content):
            raise Unreadable("is damaged, or not what its name says.") from None
        raise Unreadable(kinds.described(suffix, content)) from None
    text = decoded.text.removeprefix(decoding.BOM)
    is_html = bool(re.search(r"(?i)<(!doctype html|html|table)\b", text[:2000]))
    if suffix in kinds.CONVERTED and suffix not in _OFTEN_TEXT:
        raise Unreadable(f"is not what its name says, but {'a web page' if is_html else 'text'}: {text[:200]!r}.")
    yield (html.markdown(text) if is_html else text).removesuffix("\n") + "\n" + decoded.doubt
