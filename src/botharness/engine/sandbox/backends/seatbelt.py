"""macOS: a profile for `sandbox-exec`, in which a later rule overrides an earlier one."""

from collections.abc import Sequence

from botharness.engine.sandbox.backends.base import Sandbox
from botharness.engine.sandbox.process import Launch
from botharness.engine.sandbox.view import Access, View

_BASE = """\
(version 1)
(deny default)
(allow process-exec process-fork file-read-metadata ipc-posix-sem sysctl-read)
(deny sysctl-read (sysctl-name-prefix "kern.procargs"))
(allow signal process-info* (target same-sandbox))
(allow mach-lookup (global-name "com.apple.system.opendirectoryd.libinfo"))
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


class Seatbelt(Sandbox):
    name = "seatbelt"

    def launch(self, view: View, argv: Sequence[str]) -> Launch:
        profile, parameters = [_BASE, *[_NETWORK] * view.network], []
        for number, (path, access) in enumerate(view.outermost_first()):
            # As parameters, so that no file name is ever read as part of the profile.
            parameters.append(f"-DPATH{number}={path}")
            profile.append(_RULES[access].format(f'(param "PATH{number}")'))
        sandboxed = ["/usr/bin/sandbox-exec", "-p", "\n".join(profile), *parameters, "--", *argv]
        return Launch.under_reaper(sandboxed, view.environment, view.cwd)
