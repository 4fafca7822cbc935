"""A headless Chromium. Each connection from the Host goes to its DevTools port."""

import asyncio
import sys
from asyncio.subprocess import DEVNULL
from contextlib import suppress
from functools import partial
from pathlib import Path

from botharness.tools.computer.guest.tunnel import serve_host


async def main(preferences: str, *switches: str) -> None:
    folder = _prepared(preferences)
    browser = await asyncio.create_subprocess_exec(
        *("chromium", "--headless", "--no-first-run", "--window-size=1280,800", "--password-store=basic"),
        # Its own sandbox needs rights that the container is denied.
        *("--no-sandbox", f"--user-data-dir={folder}", "--remote-debugging-port=0", *switches, "about:blank"),
        stdin=DEVNULL,
        stdout=sys.stderr,
    )
    while len(address := _address(folder)) < 2:
        if browser.returncode is not None:
            raise SystemExit(1)
        await asyncio.sleep(0.05)
    await serve_host(address[1], partial(asyncio.open_connection, "127.0.0.1", int(address[0])), browser)
    with suppress(ProcessLookupError):
        browser.send_signal(2)  # SIGINT is the orderly exit, which saves its cookies.
    await browser.wait()


def _prepared(preferences: str) -> Path:
    folder = Path.home() / "chromium"
    if not folder.exists():
        (folder / "Default").mkdir(parents=True)
        (folder / "Default" / "Preferences").write_text(preferences)
    # Left by the last container, which Chromium would take for another machine that is using the profile.
    for stale in (*folder.glob("Singleton*"), folder / "DevToolsActivePort"):
        stale.unlink(missing_ok=True)
    return folder


def _address(folder: Path) -> list[str]:
    """Its port and path, once it listens."""
    file = folder / "DevToolsActivePort"
    return file.read_text().split() if file.exists() else []
