"""The names and sizes of what a zip holds. Nothing is unpacked."""

import io
from zipfile import ZipFile

from botharness.engine.files import decoding
from botharness.engine.files.converters.parts import Parts

_ENCRYPTED, _UTF8_NAME = 0x1, 0x800


def read(content: bytes) -> Parts:
    files = [each for each in ZipFile(io.BytesIO(content)).infolist() if not each.filename.startswith("__MACOSX/")]
    # Windows writes names in its own code page. Together they say more about it than one alone.
    unmarked = [each for each in files if not each.flag_bits & _UTF8_NAME and not each.filename.isascii()]
    names = decoding.decode(b"\n".join(each.filename.encode("cp437") for each in unmarked), "It")
    for each in unmarked:
        each.filename = each.filename.encode("cp437").decode(names.encoding, "replace")
    if any(each.filename.startswith("Index/") and each.filename.endswith(".iwa") for each in files):
        yield "[A Pages, Numbers or Keynote file, whose text cannot be read. Ask for it as PDF.]\n"
        return
    yield "[A zip. Only the list of its files is read. To open them, unpack it with bash.]\n"
    for each in files:
        locked = ", protected by a password" * (each.flag_bits & _ENCRYPTED)
        yield f"{each.filename}\n" if each.is_dir() else f"{each.filename} ({each.file_size:,} bytes{locked})\n"
    if names.doubt:
        yield names.doubt
