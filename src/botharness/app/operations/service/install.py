"""Writing and removing a service."""

import sys
from collections.abc import Mapping, Sequence

from botharness.app.operations.service import environment
from botharness.app.operations.service.launchd import Launchd
from botharness.app.operations.service.manager import Manager
from botharness.app.operations.service.systemd import Systemd
from botharness.core.errors import InvalidInput, Refusal
from botharness.core.files import write_atomically
from botharness.core.profile import Profile


def manager_for(profile: Profile) -> Manager:
    return Launchd(profile) if sys.platform == "darwin" else Systemd(profile)


def write(manager: Manager, options: Sequence[str], variables: Mapping[str, str]) -> None:
    profile = manager.profile
    # -P keeps the working folder, where anything may lie, out of the import path.
    command = [sys.executable, "-P", "-m", "botharness", "serve", "--service", "--home", str(profile.home), *options]
    if odd := [word for word in command if any(ord(each) < 32 or "\ud800" <= each <= "\udfff" for each in word)]:
        raise InvalidInput(f"A service cannot be given {odd[0]!r}: it has a control character, or is not UTF-8.")
    definition = manager.definition(command)
    if not profile.host_url():
        with profile.owned():  # Creates the folder, private, or says why it will not do.
            pass
    try:
        environment.save(profile, variables)
        manager.file.parent.mkdir(parents=True, exist_ok=True)
        write_atomically(manager.file, definition)
    except OSError as error:
        raise Refusal("service-failed", f"Cannot write {error.filename}: {error.strerror}.") from error


def remove(manager: Manager) -> None:
    manager.file.unlink(missing_ok=True)
    manager.profile.service_environment.unlink(missing_ok=True)
