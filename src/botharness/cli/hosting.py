"""A Host for a command that needs one when none is running."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from botharness.client import Client
from botharness.core.profile import Profile


def start_host(stack: ExitStack, profile: Profile, *, dormant: bool = False) -> Client:
    from botharness.app.host import HostConfig, run_host
    from botharness.core.background import in_background

    url = stack.enter_context(in_background(run_host(HostConfig(profile=profile, dormant=dormant))))
    return Client(url, profile.token())


@contextmanager
def any_host(profile: Profile) -> Iterator[Client]:
    """The running Host, or else one that wakes no Bot and ends with the block."""
    with ExitStack() as stack:
        yield Client.find(profile) or start_host(stack, profile, dormant=True)
