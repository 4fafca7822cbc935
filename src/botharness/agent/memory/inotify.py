"""The kernel's word on which paths have changed (inotify), so that a Turn need not look at every file.

The watching libraries hand events over through a thread, some time later. Here the queue is read directly, so that an
edit made before a message was sent is certain to be seen by the Turn that answers it.
"""

import os
import struct
import sys
from collections.abc import Iterator
from contextlib import suppress
from typing import Generic, TypeVar

T = TypeVar("T")

# From <sys/inotify.h>: modify, attrib, moved from and to, create, delete, delete self, move self.
_CHANGES = 0x2 | 0x4 | 0x40 | 0x80 | 0x100 | 0x200 | 0x400 | 0x800
_OVERFLOW, _WATCH_ENDED = 0x4000, 0x8000
_EVENT = struct.Struct("iIII")


class Notices(Generic[T]):
    def __init__(self) -> None:
        self._labels: dict[int, T] = {}
        #: Negative where the system has no inotify, or no more of it to give.
        self.descriptor = -1
        if sys.platform == "linux":
            import ctypes

            self._libc = ctypes.CDLL(None)
            self.descriptor = self._libc.inotify_init1(os.O_NONBLOCK | os.O_CLOEXEC)

    def watch(self, folder: int, label: T) -> bool:
        """Asks for the changes directly in an open folder, and says whether they will come. Safe on any thread."""
        if self.descriptor < 0:
            return False
        watch: int = self._libc.inotify_add_watch(self.descriptor, b"/proc/self/fd/%d" % folder, _CHANGES)
        if watch >= 0:
            self._labels[watch] = label
        return watch >= 0

    def take(self) -> Iterator[tuple[T, str] | None]:
        """Each folder's label with the name that changed in it, or "" for itself. None says that some were lost."""
        with suppress(BlockingIOError):
            while self.descriptor >= 0:
                events, offset = os.read(self.descriptor, 65536), 0
                while offset < len(events):
                    watch, mask, _, length = _EVENT.unpack_from(events, offset)
                    offset += _EVENT.size + length
                    if mask & _OVERFLOW:
                        yield None
                    elif mask & _WATCH_ENDED:
                        self._labels.pop(watch, None)
                    elif watch in self._labels:
                        yield self._labels[watch], os.fsdecode(events[offset - length : offset].rstrip(b"\0"))

    def close(self) -> None:
        descriptor, self.descriptor = self.descriptor, -1
        if descriptor >= 0:
            os.close(descriptor)
