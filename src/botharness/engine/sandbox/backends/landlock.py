"""Landlock and seccomp, through `sandlock`, which needs neither a system package nor user namespaces."""

import os
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cache
from importlib.util import find_spec
from pathlib import Path

from botharness.core.errors import Refusal
from botharness.engine.sandbox.backends.base import Sandbox
from botharness.engine.sandbox.process import Launch
from botharness.engine.sandbox.view import View, is_under

_DEVICES = ("/dev/null", "/dev/zero", "/dev/full", "/dev/random", "/dev/urandom")
#: Sandlock's numbers for what Linux 6.7 to 6.11 cannot restrict: device ioctls, signals and abstract sockets.
_LATER_PROTECTIONS = (3, 4, 5)
_ABI_WITH_SCOPES = 6
_CREATE_RULESET, _ASK_VERSION = 444, 1


@cache
def has_scopes() -> bool:
    """Whether the kernel can keep a command's signals and abstract sockets inside it, as Ubuntu 24.04's cannot."""
    import ctypes

    return bool(ctypes.CDLL(None).syscall(_CREATE_RULESET, None, ctypes.c_size_t(0), _ASK_VERSION) >= _ABI_WITH_SCOPES)


class Landlock(Sandbox):
    name = "landlock"
    keeps_git_rules = False

    def launch(self, view: View, argv: Sequence[str]) -> Launch:
        library = find_spec("sandlock")
        if not library or not library.origin:
            raise Refusal("no-sandbox", "the Python package sandlock is not installed")
        hidden = [path for path, access in view.rules.items() if access == "hidden"]

        def allowed(wanted: str) -> list[str]:
            paths = (path for path, access in view.rules.items() if access == wanted and path.resolve() == path)
            return [str(part) for path in paths if path.exists() for part in _around(path, hidden)]

        policy = {
            "library": str(Path(library.origin).parents[1]),
            "fs_readable": [*allowed("read"), "/proc"],
            "fs_writable": [*allowed("write"), *_DEVICES],
            **({"net_allow": [f"tcp://127.0.0.1:{view.proxy_port}"]} if view.proxy_port else {}),
            **({"net_allow": ["*:*", "udp://*:*"], "net_allow_bind": ["*"]} if view.network else {}),
            **({} if has_scopes() else {"disable": _LATER_PROTECTIONS}),
        }
        return Launch.under_reaper(argv, view.environment, view.cwd, policy)


def _around(path: Path, hidden: Sequence[Path]) -> Iterator[Path]:
    """Landlock can only allow, so a folder with something hidden in it is allowed entry by entry."""
    inside = [each for each in hidden if is_under(each, [path])]
    if not inside:
        yield path
    elif path not in inside:
        with suppress(OSError), os.scandir(path) as entries:
            for entry in entries:
                if not entry.is_symlink() and entry.name.isprintable():
                    yield from _around(Path(entry), inside)
