"""What a process that is only a Host can do to start sooner, answer sooner and stay smaller."""

import ctypes
import gc
import sys
from collections.abc import Iterator
from contextlib import contextmanager

#: At Python's default, a history that is being loaded would be walked several times over.
_YOUNG_OBJECTS = 20_000
#: Whatever else is alive at a freeze is never collected either, so it takes this many new modules to make one.
_LIBRARY_MODULES = 30
#: From glibc's <malloc.h>.
_M_ARENA_MAX = -8
_SWITCH_SECONDS = 0.00005


def share_one_heap() -> None:
    """Otherwise glibc gives each thread its own, and what one has freed is of no use to the others."""
    if mallopt := getattr(ctypes.CDLL(None), "mallopt", None):
        mallopt(_M_ARENA_MAX, 1)


def favor_the_event_loop() -> None:
    """The loop lets go of the interpreter for each query, and a busy thread would keep it for 5 ms every time."""
    sys.setswitchinterval(_SWITCH_SECONDS)


@contextmanager
def lasting_objects() -> Iterator[None]:
    """What the block makes lives as long as the process, so the collector need never walk it.

    So does a library that is imported later. One walk through a large one would hold the event loop for over 50 ms.
    """
    gc.disable()
    yield
    gc.freeze()
    gc.set_threshold(_YOUNG_OBJECTS)
    modules = len(sys.modules)

    def keep_libraries(phase: str, _: object) -> None:
        nonlocal modules
        if phase == "stop" and len(sys.modules) >= modules + _LIBRARY_MODULES:
            modules = len(sys.modules)
            gc.freeze()

    gc.callbacks.append(keep_libraries)
    gc.enable()
