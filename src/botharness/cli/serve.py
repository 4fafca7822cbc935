"""Running the Host in the foreground."""

import io
import os
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from botharness.cli.options import home_option, listen_options
from botharness.client import Client
from botharness.core.profile import Profile


@click.command()
@home_option
@listen_options
@click.option("--service", is_flag=True, help="Take the variables that `service install` saved, and log to file only.")
def serve(home: Path, service: bool, **listening: Any) -> None:
    """Run the Host in the foreground."""
    profile = Profile(home)
    if service:
        from botharness.app.operations.service.environment import adopt

        adopt(profile)
    advice = "Run `botharness` with the same Profile to sign in."
    _run_host(profile, listening, lambda _: click.echo(advice), echo_log=not service)


def open_web_app(profile: Profile, *, browser: bool, **listening: Any) -> None:
    def sign_in(client: Client) -> None:
        link = client.login_url()
        click.echo(f"Sign in with this link, which works once: {link}")
        if public_url := client.call("hostStatus").get("publicUrl"):
            elsewhere = public_url + client.call("loginLink")["path"]
            click.echo(f"Or from another device: {elsewhere}")
            _draw_qr_code(elsewhere)
        if browser:
            open_in_browser(link, wait=running is not None)

    if running := Client.find(profile):
        sign_in(running)
    else:
        _run_host(profile, listening, sign_in)


def _draw_qr_code(link: str) -> None:
    if sys.stdout.isatty():
        import segno

        # Its blocks are the light squares, so it needs these colours whatever the terminal's own.
        segno.make_qr(link).terminal(drawing := io.StringIO(), compact=True)
        for line in drawing.getvalue().splitlines():
            click.secho(line, fg="bright_white", bg="black")


def open_in_browser(link: str, *, wait: bool) -> bool:
    """Says whether there is a browser to open. With `wait`, the process does not end before it has been."""
    if not _has_screen():
        return False
    import threading
    import webbrowser

    # Some browsers do not return until they are closed.
    threading.Thread(target=webbrowser.open, args=(link,), daemon=not wait).start()
    return True


def _run_host(
    profile: Profile, listening: dict[str, Any], when_ready: Callable[[Client], None], *, echo_log: bool = True
) -> None:
    from botharness.cli import startup

    startup.share_one_heap()
    startup.favor_the_event_loop()
    with startup.lasting_objects():
        import asyncio
        import signal

        import uvloop

        from botharness.app.host import HostConfig, run_host

    async def run() -> None:
        stopping, hurry = asyncio.Event(), asyncio.Event()
        for number in (signal.SIGINT, signal.SIGTERM):
            asyncio.get_running_loop().add_signal_handler(
                number, lambda: (hurry if stopping.is_set() else stopping).set()
            )
        async with run_host(HostConfig(profile=profile, echo_log=echo_log, hurry=hurry, **listening)) as url:
            click.echo(f"BotHarness is running at {url} on {profile.home}. Ctrl-C stops it.")
            await asyncio.to_thread(lambda: when_ready(Client(url, profile.token())))
            await stopping.wait()

    uvloop.run(run())


def _has_screen() -> bool:
    """Without one, `webbrowser` would start a text browser in the Host's terminal."""
    return sys.platform == "darwin" or any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY", "BROWSER")))
