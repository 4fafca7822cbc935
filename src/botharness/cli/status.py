"""Whether the Host runs, and what it is doing. Imports nothing of the Host."""

import json
from collections.abc import Iterator
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import click

from botharness.cli.options import home_option
from botharness.cli.reports import counted
from botharness.client import Client
from botharness.core.errors import Refusal
from botharness.core.profile import Profile

_ANSWER_SECONDS = 5
#: As `systemctl status` has it.
_STOPPED = 3


@click.command()
@home_option
@click.option("--json", "as_json", is_flag=True, help="Print JSON.")
def status(home: Path, as_json: bool) -> None:
    """Say whether the Host runs and what it is doing. Exits with 3 if it is stopped, and 1 if it is unwell."""
    from botharness.app.operations.service.install import manager_for

    profile = Profile(home)
    service = manager_for(profile).file
    facts = {"running": False, "home": str(profile.home), "service": str(service) if service.exists() else None}
    if client := Client.find(profile):
        facts |= {"running": True, "url": client.url, **report_of(client)}
    click.echo(json.dumps(facts) if as_json else "\n".join(f"{name:<9} {text}" for name, text in _rows(facts)))
    if not client or facts["recovery"]:
        raise SystemExit(1 if client else _STOPPED)


def report_of(client: Client) -> Any:
    """Gives up on a Host that is frozen, which is when it is most asked about."""
    import socket

    socket.setdefaulttimeout(_ANSWER_SECONDS)
    try:
        return client.call("hostReport")
    except Refusal as refusal:
        raise Refusal(refusal.code, f"{refusal.message.rstrip('.')}. See `botharness logs`.") from refusal
    finally:
        socket.setdefaulttimeout(None)


def _rows(facts: dict[str, Any]) -> Iterator[tuple[str, str]]:
    if not facts["running"]:
        yield "Host", "stopped"
    else:
        up = _span((datetime.now(UTC) - datetime.fromisoformat(facts["startedAt"])).total_seconds())
        yield "Host", f"running for {up}, version {facts['version']}, process {facts['pid']}"
        yield "Address", " and ".join(filter(None, (facts["url"], facts["publicUrl"])))
        if recovery := facts["recovery"]:
            yield "Recovery", f"{recovery['reason']} {recovery['advice']}"
        sessions = ", ".join(f"{count} {state}" for state, count in facts["sessions"].items()) or "all idle"
        yield "Sessions", sessions + "".join(f" ({code})" for code in facts["blockedBy"])
        if waiting := facts["waitingForHuman"]:
            yield "For you", f"{counted(waiting, 'request')} waiting"
    yield "Profile", facts["home"]
    yield "Service", facts["service"] or "not installed"


def _span(seconds: float) -> str:
    size, unit = next(
        (each for each in ((86400, "day"), (3600, "hour"), (60, "minute")) if seconds >= each[0]), (1, "second")
    )
    return counted(max(0, int(seconds // size)), unit)
