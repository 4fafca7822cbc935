"""`botharness backup`: export a Profile to one file, and restore that file into a new Profile."""

import os
import shlex
import signal
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

import click

from botharness.cli.options import home_option
from botharness.core.errors import Refusal
from botharness.core.profile import Profile

if TYPE_CHECKING:
    from botharness.data.backup.manifest import BackupSummary, OnProgress, Progress

_STAGES = {"database": "Copying the database", "files": "Copying files", "checking": "Checking"}
_SECONDS_BETWEEN_UPDATES = 0.2

_file_argument = click.argument("file", type=click.Path(path_type=Path))
_json_option = click.option("--json", "as_json", is_flag=True, help="Print progress and the result as lines of JSON.")


@click.group()
def backup() -> None:
    """Export a Profile to one file, or restore one."""


@backup.command()
@_file_argument
@home_option
@_json_option
def export(file: Path, home: Path, as_json: bool) -> None:
    """Write FILE, whether or not the Host runs. It holds no credential. If FILE is a folder, it gets a dated name."""
    from botharness.app.host import MIGRATIONS, OWNERS
    from botharness.data.backup.export import export

    with _progress(as_json) as tell:
        summary = export(Profile(home), file, MIGRATIONS, OWNERS, os.environ, tell)
    if as_json:
        _print_json(summary=summary)
        return
    click.echo(f"Wrote {summary.path}: {_contents(summary)}.")
    for path in summary.left_out:
        click.echo(f"Left out, as it is not a file that can be read and named: {path!r}", err=True)
    for path in summary.masked:
        click.echo(f"A key was masked in {path!r}. Git history is copied as it is, and may hold it.", err=True)


@backup.command()
@_file_argument
@home_option
@_json_option
def restore(file: Path, home: Path, as_json: bool) -> None:
    """Make a new Profile from FILE. Its Bots stay cold until you activate them. A failure creates nothing."""
    import asyncio

    from botharness.app import host
    from botharness.data.backup.restore import restore

    with _progress(as_json) as tell:
        summary = restore(
            file, Profile(home), host.MIGRATIONS, host.OWNERS, lambda *what: asyncio.run(host.run_offline(*what)), tell
        )
    if as_json:
        _print_json(summary=summary)
        return
    click.echo(f"Restored {_contents(summary)} to {summary.path}.")
    click.echo("The Bots are cold, with no keys, Grants or connections. Each one's page lists what it lacks:")
    click.echo(f"  botharness --home {shlex.quote(summary.path)}")


@contextmanager
def _progress(as_json: bool) -> Iterator["OnProgress"]:
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # So that staging is cleared away.
    on_terminal, stage, due = not as_json and sys.stderr.isatty(), "", 0.0

    def tell(progress: "Progress") -> None:
        nonlocal stage, due
        if progress.stage == stage and time.monotonic() < due:
            return
        stage, due = progress.stage, time.monotonic() + _SECONDS_BETWEEN_UPDATES
        if as_json:
            _print_json(progress=progress)
        elif on_terminal:
            share = f" {progress.done_bytes / progress.total_bytes:.0%}" if stage == "files" else ""
            click.echo(f"\r\x1b[K{_STAGES[stage]}…{share}", nl=False, err=True)

    try:
        yield tell
    except Refusal as refusal:
        if as_json:
            _print_json(error=refusal.sentence)
        raise
    finally:
        if on_terminal:
            click.echo("\r\x1b[K", nl=False, err=True)


def _print_json(**line: object) -> None:
    from botharness.core.sentence_json import encode_with_sentences

    click.echo(encode_with_sentences(line))


def _contents(summary: "BackupSummary") -> str:
    bots = len(summary.bots)
    return f"{bots} Bot{'s' * (bots != 1)}, {summary.files:,} files, {max(summary.bytes / 2**20, 0.1):,.1f} MiB"
