"""macOS: a profile for `sandbox-exec`, in which a later rule overrides an earlier one."""

import os
from collections.abc import Sequence
from pathlib import Path

from botharness.engine.sandbox.backends.base import Sandbox
from botharness.engine.sandbox.process import Launch
from botharness.engine.sandbox.view import Access, View

#: `dirhelper` names the temp folder. Java needs `kern.grade_cputype`, and Python and OpenMP the shared memory.
_BASE = """\
(version 1)
(deny default)
(allow process-exec process-fork file-read-metadata ipc-posix-sem sysctl-read)
(deny sysctl-read (sysctl-name-prefix "kern.procargs"))
(allow signal process-info* (target same-sandbox))
(allow mach-lookup (global-name "com.apple.bsd.dirhelper") (global-name "com.apple.PowerManagement.control")
  (global-name "com.apple.system.opendirectoryd.libinfo") (global-name "com.apple.system.opendirectoryd.membership"))
(allow iokit-open (iokit-registry-entry-class "RootDomainUserClient"))
(allow sysctl-write (sysctl-name "kern.grade_cputype"))
(allow ipc-posix-shm (ipc-posix-name-prefix "/psm_") (ipc-posix-name-prefix "/__KMP_REGISTERED_LIB_"))
(allow pseudo-tty)
(allow file-read* file-write* file-ioctl (literal "/dev/ptmx")
  (require-all (regex #"^/dev/ttys[0-9]+") (extension "com.apple.sandbox.pty")))
(allow file-read* (literal "/") (literal "/dev/random") (literal "/dev/urandom"))
(allow file-read* file-map-executable (subpath "/System/Volumes/Preboot/Cryptexes") (subpath "/System/Cryptexes"))
(allow file-read* file-write-data (literal "/dev/null") (literal "/dev/zero") (subpath "/dev/fd"))"""

_NETWORK = """\
(allow system-socket)
(allow network-outbound (remote ip) (literal "/private/var/run/mDNSResponder"))
(allow network-bind network-inbound (local ip))
(allow mach-lookup (global-name "com.apple.trustd.agent") (global-name "com.apple.SystemConfiguration.configd"))"""

_RULES: dict[Access, str] = {
    "read": "(allow file-read* file-map-executable (subpath {0})) (deny file-write* (subpath {0}))",
    "write": "(allow file-read* file-map-executable file-write* (subpath {0})) (deny file-write-unlink (literal {0}))",
    "pinned": "(deny file-write-unlink (literal {0}))",
    "hidden": "(deny file-read* file-write* (subpath {0})) (allow file-read-metadata (subpath {0}))",
}

_CS_DARWIN_USER_TEMP_DIR = 65537


class Seatbelt(Sandbox):
    name = "seatbelt"

    def launch(self, view: View, argv: Sequence[str]) -> Launch:
        profile, parameters = [_BASE, *[_NETWORK] * view.network], []
        if view.proxy_port:
            profile.append(f'(allow network-outbound (remote ip "localhost:{view.proxy_port}"))')
        temp = _system_temp(view)
        rules: list[tuple[Path, Access]] = [*view.outermost_first(), (temp, "write")]
        for number, (path, access) in enumerate(rules):
            # As parameters, so that no file name is ever read as part of the profile.
            parameters.append(f"-DPATH{number}={path}")
            profile.append(_RULES[access].format(f'(param "PATH{number}")'))
        sandboxed = ["/usr/bin/sandbox-exec", "-p", "\n".join(profile), *parameters, "--", *argv]
        return Launch.under_reaper(sandboxed, {**view.environment, "DIRHELPER_USER_DIR_SUFFIX": temp.name}, view.cwd)


def _system_temp(view: View) -> Path:
    """`mktemp`, and the `xcrun` behind Apple's Git, ask the system for the temp folder and ignore $TMPDIR.

    The user's own holds other programs' files and sockets, so a suffix leads them to one of the Session's inside it.
    macOS clears it away with the rest.
    """
    folder = Path(os.confstr(_CS_DARWIN_USER_TEMP_DIR) or "/tmp").resolve() / f"botharness-{view.temp.name}"
    folder.mkdir(0o700, exist_ok=True)
    return folder
