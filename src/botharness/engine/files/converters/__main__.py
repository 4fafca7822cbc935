"""Takes a `Job` as its argument and a file on standard input."""

import gc
import resource
import sys
from contextlib import suppress

import msgspec

from botharness.engine.files.converters import formats, layout
from botharness.engine.files.converters.parts import Unreadable
from botharness.engine.files.converters.protocol import MAX_SECONDS, REFUSED, Converted, Job

_MAX_MEMORY_BYTES = 2 * 1024**3


def _convert(job: Job, content: bytes) -> Converted:
    if job.kind == "preview":
        from botharness.engine.files.converters import pictures

        return Converted("", [pictures.preview(content)])
    if job.kind == "page":
        from botharness.engine.files.converters import html

        url, _, source = content.decode().partition("\n")
        return Converted(html.markdown(source, url))
    return layout.laid_out(formats.read(job.suffix, content), job.window)


def _main(job: Job) -> int:
    # The limit on processor time holds even if the Host dies first.
    limits = {resource.RLIMIT_AS: _MAX_MEMORY_BYTES, resource.RLIMIT_CPU: MAX_SECONDS + 1, resource.RLIMIT_CORE: 0}
    for limit, most in limits.items():
        with suppress(ValueError, OSError):  # macOS refuses a limit on address space.
            resource.setrlimit(limit, (most, most))
    gc.disable()  # It would scan a large sheet's rows again and again, in a process that is about to end.
    try:
        with formats.explained():
            sys.stdout.buffer.write(msgspec.msgpack.encode(_convert(job, sys.stdin.buffer.read())))
    except Unreadable as cause:
        sys.stdout.buffer.write(str(cause).encode(errors="replace"))
        return REFUSED
    return 0


if __name__ == "__main__":
    sys.exit(_main(msgspec.json.decode(sys.argv[1], type=Job)))
