"""`botharness change`."""

import click

from botharness.api import Api, Reverted
from botharness.cli.conversation import printable
from botharness.cli.output import local_time, print_json, print_table
from botharness.cli.remote import bot_argument, on_host

_LEFT = {
    "changed-since": "changed since",
    "not-kept": "no copy was kept",
    "only-copy": "it holds what could not be put back",
    "failed": "cannot be written",
    "git-setting": "it would tell Git what to run, and is kept as *.unapproved",
    "saved-meanwhile": "someone else may have saved it",
    "moved-in": "it was moved in, and may be the only copy",
}


@click.group()
def change() -> None:
    """See what a Bot changed in your folders, and undo it."""


@change.command("list")
@bot_argument
@on_host
def list_changes(api: Api, slug: str, as_json: bool) -> None:
    """List BOT's changes, newest first."""
    found = api.folderChanges(slug=slug)["changes"]
    rows = (
        (
            each["id"],
            local_time(each["at"]),
            str(each["fileCount"]),
            str(each["notKept"]),
            "yes" if each["undone"] else "no",
        )
        for each in found
    )
    print_table(found, as_json, "ID WHEN FILES NOT-KEPT UNDONE", rows)


@change.command()
@bot_argument
@click.argument("id")
@on_host
def show(api: Api, slug: str, id: str, as_json: bool) -> None:
    """Print a change's diff."""
    found = api.folderChangeFiles(slug=slug, changeId=id)
    files = found["files"]
    diffs = [(file, api.folderChangeDiff(slug=slug, changeId=id, number=file["number"])) for file in files]
    if as_json:
        print_json([{**file, **diff} for file, diff in diffs])
        return
    for file, diff in diffs:
        notes = "".join(f" ({note})" for note in (diff.get("problem"), " to ".join(diff.get("modes") or ())) if note)
        click.echo(printable(f"{file['status']}: {file['path']}{notes}\n{diff['diff']}"))
    if (unlisted := found["change"]["fileCount"] - len(files)) > 0:
        click.echo(f"And {unlisted} more.")
    if found["change"]["uncertain"]:
        click.echo("This may include edits that you or another Session made at the same time.")


@change.command()
@bot_argument
@click.argument("id", required=False)
@on_host
def undo(api: Api, slug: str, id: str | None, as_json: bool) -> None:
    """Undo a change, by default the latest. Files that were changed since are left alone."""
    _report(api.folderChangeUndo(slug=slug, changeId=id), as_json)


@change.command()
@bot_argument
@click.argument("id")
@on_host
def redo(api: Api, slug: str, id: str, as_json: bool) -> None:
    """Take an undo back."""
    _report(api.folderChangeRedo(slug=slug, changeId=id), as_json)


def _report(reverted: Reverted, as_json: bool) -> None:
    if as_json:
        print_json(reverted)
        return
    lines = [f"Put back: {path}" for path in reverted["restored"]]
    lines += [f"Left alone ({_LEFT[each['reason']]}): {each['path']}" for each in reverted["left"]]
    click.echo(printable("\n".join(lines) or "There was nothing to put back."))
