"""Each target's provider. Imported only when one is used."""

from collections.abc import Awaitable, Callable, Mapping

from botharness.core.profile import Profile
from botharness.engine.sandbox.probe import Probed
from botharness.tools.browser.proxy import Proxy
from botharness.tools.computer.container import Container
from botharness.tools.computer.desktop import Provider
from botharness.tools.computer.local import Local
from botharness.tools.computer.private import Sandboxed
from botharness.tools.computer.store import ComputerTarget
from botharness.tools.computer.virtual import Virtual


def provider_of(
    target: ComputerTarget,
    profile: Profile,
    environment: Mapping[str, str],
    probed: Callable[[], Awaitable[Probed]],
    proxy: Callable[[], Proxy] | None = None,
) -> Provider:
    match target:
        case "local":
            return Local(environment)
        case "private":
            return Virtual(Sandboxed(profile, probed))
        case "container":
            return Virtual(Container(profile, environment, "desktop"), proxy)
