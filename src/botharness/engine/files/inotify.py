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
# Close after writing is the only sign of a write through a memory map.
_CHANGES = 0x2 | 0x4 | 0x8 | 0x40 | 0x80 | 0x100 | 0x200 | 0x400 | 0x800
_OVERFLOW, _WATCH_ENDED = 0x4000, 0x8000
#: From <linux/magic.h>: NFS, SMB, CIFS, SMB2, FUSE, 9P, Ceph and VirtualBox. Remote edits go unreported.
_SHARED = {0x6969, 0x517B, 0xFF534D42, 0xFE534D42, 0x65735546, 0x01021997, 0x00C36400, 0x786F4256}
_EVENT = struct.Struct("iIII")


class Inotify(Generic[T]):
    def __init__(self) -> None:
        self._labels: dict[int, T] = {}
        #: Negative where the system has no inotify, or no more of it to give.
        self.descriptor = -1
        if sys.platform == "linux":
            import ctypes

            self._libc = ctypes.CDLL(None)
            self.descriptor = self._libc.inotify_init1(os.O_NONBLOCK | os.O_CLOEXEC)

    @property
    def watch_count(self) -> int:
        return len(self._labels)

    def watch(self, folder: int, label: T) -> bool:
        """Asks for the changes directly in an open folder, and says whether they will come. Safe on any thread."""
        if self.descriptor < 0 or self._is_shared(folder):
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

    def _is_shared(self, folder: int) -> bool:
        import ctypes

        statfs = (ctypes.c_ulong * 32)()
        return self._libc.fstatfs(folder, statfs) == 0 and statfs[0] & 0xFFFFFFFF in _SHARED

    def close(self) -> None:
        descriptor, self.descriptor = self.descriptor, -1
        if descriptor >= 0:
            os.close(descriptor)
