"""`botharness grant`."""

from pathlib import Path

import click

from botharness.api import Api
from botharness.cli.completion import ids_of_bot
from botharness.cli.output import print_result, print_table
from botharness.cli.remote import bot_argument, on_host
from botharness.core.errors import InvalidInput

_complete_id = ids_of_bot(lambda client, slug: (each["id"] for each in client.api.grants(slug=slug)["grants"]))


@click.group()
def grant() -> None:
    """Give a Bot a folder, or take it back."""


@grant.command("list")
@bot_argument
@on_host
def list_grants(api: Api, slug: str, as_json: bool) -> None:
    """List the folders that BOT may use."""
    grants = api.grants(slug=slug)["grants"]
    rows = ((each["id"], "writable" if each["orchestratorWrite"] else "read-only", each["path"]) for each in grants)
    print_table(grants, as_json, "ID ACCESS FOLDER", rows)


@grant.command()
@bot_argument
@click.argument("folder", type=click.Path(file_okay=False))
@click.option("--write/--read-only", default=True, help="Whether the Bot may change it. It may, by default.")
@on_host
def add(api: Api, slug: str, folder: str, write: bool, as_json: bool) -> None:
    """Grant FOLDER to BOT, and print the Grant's id. One on a worker is name:/path.

    Add a folder again to change whether it is read-only.
    """
    if not folder.strip():  # As from an unset variable. It must not come to mean the current folder.
        raise InvalidInput("FOLDER is empty. Name the folder to grant.")
    is_for_host_to_read = folder.startswith("~") or folder.partition("/")[0].endswith(":")
    if not is_for_host_to_read and ":" in folder.partition("/")[0] and not Path(folder).exists():
        raise InvalidInput(f"There is no folder {folder}. One on a worker takes its full path: name:/home/me/src.")
    path = folder if is_for_host_to_read else str(Path(folder).absolute())
    made = api.grantCreate(slug=slug, path=path, readOnly=not write)["grant"]
    print_result(made, as_json, made["id"])


@grant.command()
@bot_argument
@click.argument("id", shell_complete=_complete_id)
@on_host
def revoke(api: Api, slug: str, id: str, as_json: bool) -> None:
    """End a Grant. No file is deleted."""
    print_result(api.grantRevoke(slug=slug, grantId=id), as_json, "Revoked.")
