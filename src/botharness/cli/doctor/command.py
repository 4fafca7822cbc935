"""Checks a Profile and this machine, and says how to fix what is wrong."""

from pathlib import Path

import click

from botharness.cli.options import home_option
from botharness.core.profile import Profile

_MARKS = {"ok": "green", "warn": "yellow", "FAIL": "red"}


@click.command()
@home_option
def doctor(home: Path) -> None:
    """Check the model, sandbox, database and chat apps. Changes nothing, and exits with 1 if a check fails."""
    import asyncio

    from botharness.cli.doctor.checks import examine

    findings = asyncio.run(examine(Profile(home)))
    for subject, finding in findings.items():
        click.echo(f"{click.style(finding.verdict.ljust(4), fg=_MARKS[finding.verdict])}  {subject:<9} {finding.text}")
        for line in finding.advice.splitlines():
            click.echo(f"{'':<16}{line}")
    if any(finding.verdict == "FAIL" for finding in findings.values()):
        raise SystemExit(1)
