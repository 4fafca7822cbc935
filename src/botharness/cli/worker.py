"""`botharness worker`: lends this machine's folders to a Host."""

import os
from pathlib import Path
from typing import TYPE_CHECKING, TextIO

import click

from botharness.cli.options import home_option
from botharness.core.errors import InvalidInput
from botharness.core.profile import Profile

if TYPE_CHECKING:
    from botharness.tools.workers.limits import WorkerLimits
    from botharness.tools.workers.server import Login

_PEM = click.File(encoding="utf-8-sig", errors="replace")


@click.command()
@click.option("--name", required=True, metavar="NAME", help="What Grants call this machine, such as build-box.")
@click.option("--root", "roots", required=True, multiple=True, metavar="DIR", help="A folder to serve. Repeatable.")
@click.option("--pool", "pools", multiple=True, metavar="NAME", help="A pool of like workers to join. Repeatable.")
@click.option("--capacity", type=click.IntRange(1, 1000), metavar="N", help="Commands at once. Default: one a core.")
@click.option(
    "--allow-unsandboxed", is_flag=True, help="Run approved commands with no sandbox, and so beyond the roots."
)
@click.option(
    "--address",
    envvar="TEMPORAL_ADDRESS",
    default="localhost:7233",
    metavar="HOST:PORT",
    help="The Temporal server. Default: $TEMPORAL_ADDRESS, or localhost:7233.",
)
@click.option(
    "--namespace",
    envvar="TEMPORAL_NAMESPACE",
    default="default",
    metavar="NAME",
    help="Default: $TEMPORAL_NAMESPACE, or default.",
)
@click.option("--tls/--no-tls", default=None, help="Default: on, except for loopback.")
@click.option("--ca-file", type=_PEM, help="The authority to trust, in place of the system's.")
@click.option("--cert-file", type=_PEM, help="A client certificate.")
@click.option("--key-file", type=_PEM, help="Its private key.")
@home_option
def worker(
    name: str,
    roots: tuple[str, ...],
    pools: tuple[str, ...],
    capacity: int | None,
    allow_unsandboxed: bool,
    address: str,
    namespace: str,
    tls: bool | None,
    ca_file: TextIO | None,
    cert_file: TextIO | None,
    key_file: TextIO | None,
    home: Path,
) -> None:
    """Run a Host's file and shell tools on this machine, in the folders listed.

    An API key is taken from $TEMPORAL_API_KEY.
    """
    from botharness.bots.access import folders
    from botharness.tools.workers import server
    from botharness.tools.workers.limits import WorkerLimits

    server.require_temporal()
    ca, certificate, key = (file.read() if file else "" for file in (ca_file, cert_file, key_file))
    api_key = os.environ.get("TEMPORAL_API_KEY", "").strip()
    tls = True if api_key and tls is None else tls
    login = server.Login(server.described(address, namespace, tls, ca, certificate), api_key, key)
    if not all(map(str.strip, roots)):  # As from an unset variable. It must not come to mean the current folder.
        raise InvalidInput("--root is empty. Name a folder.")
    limits = WorkerLimits(
        name=_checked(name),
        roots=tuple(folders.resolve(str(Path(os.path.expanduser(each)).absolute())) for each in roots),  # noqa: PTH111
        profile=Profile(home).home,
        pools=tuple(_checked(each.removeprefix("@")) for each in pools),
        capacity=capacity or os.cpu_count() or 1,
        allows_unsandboxed=allow_unsandboxed,
    )
    if any(root.is_relative_to(limits.profile) for root in limits.roots):
        raise InvalidInput(f"{limits.profile} is the Profile folder, and nothing in it can be served.")
    if key_file and limits.exposes(Path(key_file.name).resolve()):
        raise InvalidInput(f"{key_file.name} is in a root, where a Bot could read it. Move it to {limits.profile}.")
    _serve(limits, login)


def _checked(name: str) -> str:
    import re

    from botharness.engine.files.addresses import NAME

    if not re.fullmatch(NAME, name):
        raise InvalidInput(f"{name!r} cannot be a name. Use 2 to 63 lower-case letters, digits, dots and dashes.")
    return name


def _serve(limits: "WorkerLimits", login: "Login") -> None:
    import asyncio
    import logging
    import signal

    import uvloop

    from botharness.tools.workers.worker import serving

    async def run() -> None:
        async with serving(limits, login, os.environ) as executor:
            stopping = asyncio.Event()
            for number in (signal.SIGINT, signal.SIGTERM):
                asyncio.get_running_loop().add_signal_handler(number, stopping.set)
            sandbox, roots = (await executor.probed()).status, ", ".join(map(str, limits.roots))
            click.echo(f"{limits.name} serves {roots} through {login.server.address}. Ctrl-C stops it.")
            click.echo("; ".join([f"Sandbox: {sandbox.name}", *sandbox.problems]))
            await stopping.wait()

    logging.basicConfig(format="%(asctime)s %(levelname)s %(name)s: %(message)s")
    # It would print a traceback for each command that is given up. A procedure's own failures are logged by the worker.
    logging.getLogger("temporalio.activity").setLevel(logging.ERROR)
    uvloop.run(run())
