"""Running the Host as a service."""

import os
import time
from collections.abc import Sequence
from pathlib import Path

import click

from botharness.cli.options import home_option, listen_options
from botharness.core.errors import Refusal
from botharness.core.profile import Profile

_START_SECONDS = 20


@click.group()
def service() -> None:
    """Keep the Host running, under systemd or launchd."""


@service.command()
@home_option
@listen_options
@click.option("--env", "also", multiple=True, metavar="NAME", help="Another variable of this shell to pass on.")
@click.option("--no-start", is_flag=True, help="Only write the files.")
def install(
    home: Path,
    address: str,
    port: int,
    allowed_hosts: Sequence[str],
    public_url: str | None,
    also: Sequence[str],
    no_start: bool,
) -> None:
    """Install the Profile's service for this user, and start it. Run it again to change the options."""
    from botharness.app.operations.service import environment
    from botharness.app.operations.service.install import manager_for, write

    manager = manager_for(profile := Profile(home))
    if not (no_start or manager.file.exists()) and (url := profile.host_url()):
        raise Refusal("already-running", f"A Host is already running on this Profile at {url}. Stop it first.")
    options = [f"--host={address}", f"--port={port}", *(f"--allow-host={name}" for name in allowed_hosts)]
    options += [f"--public-url={public_url}"] if public_url else []
    variables = environment.updated(profile, os.environ, also)
    write(manager, options, variables)
    click.echo(f"Wrote {manager.file}")
    click.echo(f"Its variables are in {profile.service_environment}, which only you can read: {', '.join(variables)}")
    if no_start:
        return
    try:
        manager.start()
    except Refusal as refusal:
        advice = "With no service manager for your user, have any supervisor run: botharness serve --service"
        raise Refusal(refusal.code, f"{refusal.message}\n{advice}") from refusal
    click.echo(f"BotHarness is running at {_started(profile)}. Run `botharness` with the same Profile to sign in.")
    click.echo("\n".join(manager.advice()))


@service.command()
@home_option
def uninstall(home: Path) -> None:
    """Stop and remove the Profile's service, and the variables saved for it. The Profile stays."""
    from botharness.app.operations.service.install import manager_for, remove

    manager = manager_for(Profile(home))
    if not manager.file.exists():
        click.echo(f"No service is installed for {manager.profile.home}.")
        return
    try:
        manager.stop()
    except Refusal:
        if manager.profile.host_url():
            raise
    remove(manager)
    click.echo(f"Removed {manager.file}")


def _started(profile: Profile) -> str:
    deadline = time.monotonic() + _START_SECONDS
    while not (url := profile.host_url()):
        if time.monotonic() > deadline:
            raise Refusal("service-failed", "The service is installed, but its Host is not up. See `botharness logs`.")
        time.sleep(0.05)
    return url
