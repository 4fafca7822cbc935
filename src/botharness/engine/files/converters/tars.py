"""The names and sizes of what a tar archive holds. Nothing is unpacked."""

import io
import tarfile

from botharness.engine.files.converters.parts import Parts


def read(content: bytes) -> Parts:
    with tarfile.open(fileobj=io.BytesIO(content)) as archive:
        yield "[A tar archive. Only the list of its files is read. To open them, unpack it with bash.]\n"
        for each in archive:
            yield f"{each.name}/\n" if each.isdir() else f"{each.name} ({each.size:,} bytes)\n"
