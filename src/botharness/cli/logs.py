"""The Host's log, and the diagnostics bundle. Neither needs a running Host."""

import os
from contextlib import suppress
from pathlib import Path

import click

from botharness.cli.options import home_option
from botharness.cli.status import report_of
from botharness.client import Client
from botharness.core.errors import Refusal
from botharness.core.profile import Profile


@click.command()
@home_option
@click.option("-n", "--lines", type=click.IntRange(0, 10**9), default=50, metavar="N", help="Default: 50.")
@click.option("-f", "--follow", is_flag=True, help="Keep printing new lines, through rotations and restarts.")
def logs(home: Path, lines: int, follow: bool) -> None:
    """Print the end of the Host's log."""
    from botharness.app.operations.log_reader import tail

    profile = _existing(home)
    if not profile.log.exists():
        click.echo(f"Nothing is in {profile.log} yet.", err=True)
    try:
        with suppress(KeyboardInterrupt):
            for piece in tail(profile, lines, follow=follow):
                click.echo(piece, nl=False)
    except PermissionError as error:
        raise Refusal("bad-profile", f"Cannot read {error.filename}: {error.strerror}.") from error


@click.command()
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path), default="botharness-diagnostics.zip")
@home_option
def diagnostics(file: Path, home: Path) -> None:
    """Write a zip for a bug report: versions, counts and the log, with no secret and no message."""
    from botharness.app.operations.diagnostics import bundle

    profile, report = _existing(home), None
    try:
        report = report_of(client) if (client := Client.find(profile)) else None
    except Refusal as refusal:
        report = {"error": refusal.code}
    try:
        content = bundle(profile, os.environ, report)
        with file.open("xb") as output:
            output.write(content)
    except OSError as error:
        raise Refusal("not-written", f"The zip was not written. {error.filename or file}: {error.strerror}.") from error
    click.echo(f"Wrote {file}. It has been sent nowhere.")


def _existing(home: Path) -> Profile:
    profile = Profile(home)
    if not os.path.isdir(profile.home):  # noqa: PTH112 (never raises)
        raise Refusal("bad-profile", f"There is no Profile at {profile.home}. Name one with --home.")
    return profile
