"""Running a shared Marketplace catalog."""

import os
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

import click

if TYPE_CHECKING:
    from botharness.core.transaction import Transaction

T = TypeVar("T")

_database_option = click.option(
    "--database",
    type=click.Path(dir_okay=False, path_type=Path),
    default="catalog.db",
    metavar="FILE",
    help="Default: catalog.db in the current folder.",
)


@click.group()
def catalog() -> None:
    """Run a Marketplace catalog for many Hosts."""


@catalog.command()
@_database_option
@click.option("--host", "address", default="127.0.0.1", metavar="ADDRESS", help="Default: 127.0.0.1.")
@click.option("--port", type=click.IntRange(0, 65535), default=7421, metavar="N", help="Default: 7421. 0 takes any.")
@click.option("--behind-proxy", is_flag=True, help="Take each caller's address from the end of X-Forwarded-For.")
def serve(database: Path, address: str, port: int, behind_proxy: bool) -> None:
    """Serve the catalog, and keep it up to date. Needs GITHUB_TOKEN."""
    import asyncio
    import logging
    import signal

    import uvloop

    from botharness.app.server.app import serving
    from botharness.app.server.listener import listen, url_of
    from botharness.core.clock import SystemClock
    from botharness.data.marketplace.service import catalog_service

    async def run() -> None:
        stopping = asyncio.Event()
        for number in (signal.SIGINT, signal.SIGTERM):
            asyncio.get_running_loop().add_signal_handler(number, stopping.set)
        with listen(address, port) as listener:
            service = catalog_service(database, os.environ, SystemClock(), behind_proxy=behind_proxy)
            async with service as app, serving(app, listener):
                click.echo(f"The catalog is at {url_of(listener)} on {database}. Ctrl-C stops it.")
                await stopping.wait()

    logging.basicConfig(format="%(asctime)s %(levelname)s %(name)s: %(message)s")
    uvloop.run(run())


@catalog.command()
@_database_option
def reports(database: Path) -> None:
    """List what people have reported, and why."""
    from botharness.data.marketplace import moderation

    found = _on(database, moderation.reported)
    for repository, hidden, reasons in found:
        click.echo(f"{repository}: {'hidden' if hidden else 'listed'}, reports: {len(reasons)}")
        for reason in filter(None, reasons):
            click.echo(f"  {reason!r}")  # Quoted, so that a stranger's text cannot drive the terminal.
    if not found:
        click.echo("Nothing has been reported.")


@catalog.command()
@_database_option
@click.argument("repository")
@click.argument("ruling", type=click.Choice(["listed", "hidden"]))
def rule(database: Path, repository: str, ruling: str) -> None:
    """Keep a repository listed or hidden, whatever is reported."""
    from botharness.data.marketplace import moderation
    from botharness.data.marketplace.crawler import repository_in

    name = repository_in(repository)
    _on(database, lambda tx: moderation.rule(tx, name, hidden=ruling == "hidden"))
    click.echo(f"{name} is {ruling}.")


def _on(database: Path, command: Callable[["Transaction"], T]) -> T:
    import asyncio

    from botharness.core.clock import SystemClock
    from botharness.data.marketplace.catalog import database_at

    async def run() -> T:
        async with database_at(database, SystemClock()) as db:
            return await db.write(command)

    if not database.exists():
        raise click.ClickException(f"There is no catalog at {database}. Name its file with --database.")
    return asyncio.run(run())
