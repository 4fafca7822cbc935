"""Moving in from OpenClaw, Hermes or nanobot."""

import os
from pathlib import Path
from typing import Any

import click

from botharness.cli.hosting import any_host
from botharness.cli.options import home_option
from botharness.cli.reports import counted, require_consent, say, say_skipped
from botharness.core.errors import NotFound
from botharness.core.profile import Profile
from botharness.data.importers import peers


@click.command("import")
@home_option
@click.argument("peer", type=click.Choice(list(peers.NAMES), case_sensitive=False))
@click.argument("folder", metavar="[DIR]", type=click.Path(path_type=Path), required=False)
@click.option("--agent", "only", multiple=True, metavar="ID", help="Only this agent or profile. Default: all.")
@click.option("--again", is_flag=True, help="Make another Bot of an agent that was imported before.")
@click.option("--dry-run", is_flag=True, help="Only preview.")
@click.option("--yes", "-y", is_flag=True, help="Do not ask after the preview.")
def import_peer(
    home: Path, peer: peers.Peer, folder: Path | None, only: tuple[str, ...], again: bool, dry_run: bool, yes: bool
) -> None:
    """Make Bots from the persona, memory, skills and schedules in DIR, which is only read.

    DIR is where that program keeps its state, such as ~/.openclaw. It is found if left out.
    """
    # Found here, since a running Host may have other variables and another current folder.
    place = str((folder or peers.usual_folder(peer, os.environ)).absolute())
    with any_host(Profile(home)) as client:
        preview = client.call("importPreview", peer=peer, folder=place)
        agents = {agent["id"]: agent for agent in preview["agents"]}
        if unknown := set(only) - agents.keys():
            raise NotFound(f"There is no agent {min(unknown)}. There are: {', '.join(agents)}.")
        say(f"{peers.NAMES[peer]} in {preview['folder']}")
        say_skipped(preview["skipped"], "  ")
        wanted = []
        for agent in (agents[name] for name in dict.fromkeys(only or agents)):
            say()
            if "importedAs" in agent and not again:
                say(f"{agent['name']} was imported before, as {agent['importedAs']}. Add --again for another copy.")
            else:
                _describe(agent)
                wanted.append(agent["id"])
        if dry_run or not wanted:
            return
        say()
        require_consent(f"Create {counted(len(wanted), 'Bot')}?", yes=yes)
        for name in wanted:
            bot = client.call("importAgent", peer=peer, folder=place, agent=name, again=again)["bot"]
            say(f"Created {bot['displayName']}. Talk to it in the web app, or with: botharness chat {bot['slug']}")
    if any(agents[name]["schedules"] for name in wanted):
        say(f"The schedules are paused. Turn them on in the web app once {peers.NAMES[peer]} has stopped running them.")


def _describe(agent: Any) -> None:
    say(f"{agent['name']} (agent {agent['id']})")
    say(f"  Memory: {', '.join(agent['memory'])}")
    say(f"  Skills: {', '.join(agent['skills']) or 'none'}")
    say(f"  Schedules, paused:{'' if agent['schedules'] else ' none'}")
    for schedule in agent["schedules"]:
        say(f"    {schedule['title']}, {_when(schedule['cadence'])}")
    for note in agent["notes"]:
        say(f"  Note: {note}")
    say_skipped(agent["skipped"], "  ")


def _when(cadence: Any) -> str:
    if "cron" in cadence:
        return f"at {cadence['cron']} ({cadence['timeZone']})"
    return f"once at {cadence['at']}" if "at" in cadence else f"every {cadence['everyMinutes']:g} min"
