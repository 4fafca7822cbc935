import asyncio
from typing import Annotated

from msgspec import Meta

from botharness.agent.undo import changes, diffs
from botharness.agent.undo.diffs import ChangedFileDiff
from botharness.agent.undo.keeper import Keeper
from botharness.agent.undo.recorder import Recorder
from botharness.agent.undo.records import ChangedFile, ChangeId, FolderChange, Reverted
from botharness.agent.undo.undoer import Undoer
from botharness.bots.identity import store as bots
from botharness.bots.identity.store import Slug
from botharness.core.database import Database
from botharness.core.method import method
from botharness.core.records import Record
from botharness.core.secrets import Secrets

FileNumber = Annotated[int, Meta(ge=0, lt=2**53)]


class FolderChanges(Record, frozen=True):
    changes: list[FolderChange]


class FolderChangeFiles(Record, frozen=True):
    change: FolderChange
    files: list[ChangedFile]


@method
async def folder_changes(db: Database, keeper: Keeper, recorder: Recorder, /, slug: Slug) -> FolderChanges:
    """A Bot's latest 200 changes to granted folders, newest first: one for each Turn or job that made any."""
    db.read(bots.get, slug)
    await recorder.recovered()
    return FolderChanges(await keeper.run(changes.of_bot, slug))


@method
async def folder_change_files(keeper: Keeper, /, slug: Slug, change_id: ChangeId) -> FolderChangeFiles:
    """A change with up to 1,000 of its files. Those that cannot be put back come first."""
    return await keeper.run(
        lambda db: FolderChangeFiles(changes.get(db, slug, change_id), changes.files(db, change_id))
    )


@method
async def folder_change_diff(
    keeper: Keeper, secrets: Secrets, /, slug: Slug, change_id: ChangeId, number: FileNumber
) -> ChangedFileDiff:
    """What a change did to the file with this `number`."""
    edit = await keeper.run(lambda db: changes.edit(db, changes.get(db, slug, change_id).id, number))
    return await asyncio.to_thread(diffs.of, keeper.store, edit, secrets.redact)


@method
async def folder_change_undo(
    undoer: Undoer, /, slug: Slug, change_id: ChangeId | None = None, number: FileNumber | None = None
) -> Reverted:
    """Puts a change's files back, except those that were changed since. By default, the latest that is not undone,
    which is refused if it is `uncertain`. With a `number`, only that file.
    """
    return await undoer.undo(slug, change_id, number)


@method
async def folder_change_redo(
    undoer: Undoer, /, slug: Slug, change_id: ChangeId, number: FileNumber | None = None
) -> Reverted:
    """Takes an undo back, except for files that were changed since. With a `number`, only that file."""
    return await undoer.undo(slug, change_id, number, redo=True)
