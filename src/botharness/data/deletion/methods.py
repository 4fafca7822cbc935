from typing import Annotated

from msgspec import Meta

from botharness.agent.undo.keeper import Keeper
from botharness.bots.identity import store as bots
from botharness.bots.identity.closer import Closer
from botharness.bots.identity.store import Slug
from botharness.chat.messaging.records import ChannelId, EventId
from botharness.core.database import Database
from botharness.core.method import method
from botharness.core.profile import Profile
from botharness.data.deletion import deleting, purge
from botharness.data.deletion.eraser import Eraser
from botharness.data.deletion.purger import Purger
from botharness.data.deletion.reports import DeletionReport, PurgeReport, require_same
from botharness.engine.files.temp import TempFolders
from botharness.engine.sessions import store as sessions

Phrases = Annotated[list[str], Meta(max_length=200)]


@method
async def deletion_preview(db: Database, profile: Profile, /, slug: Slug) -> DeletionReport:
    """What deleting a Bot would take with it, and what would stay. Changes nothing."""
    return await db.read_on_thread(deleting.report_on_bot, profile, slug)


@method
async def deletion_confirm(
    db: Database,
    profile: Profile,
    closer: Closer,
    eraser: Eraser,
    temp_folders: TempFolders,
    undo: Keeper,
    /,
    slug: Slug,
    token: str,
    erase_memory: bool = False,
) -> None:
    """Archives a Bot, then deletes it for good. `token` is from `deletionPreview`."""
    require_same(token, (await db.read_on_thread(deleting.report_on_bot, profile, slug)).token)
    await closer.archive(slug)
    await undo.erase([slug])
    temp = temp_folders.of(db.read(sessions.get, db.read(bots.get, slug).orchestrator_id))
    folders = [*deleting.folders_of(profile, slug, with_memory=erase_memory), temp]
    await eraser.run(lambda: deleting.delete_bot(db, eraser, profile, slug, folders))
    await undo.erase([slug])  # Only now are the copies of its folders unused.


@method
async def channel_deletion_preview(db: Database, /, channel_id: ChannelId) -> DeletionReport:
    """What deleting a Channel would take with it, and what would stay. Changes nothing."""
    return await db.read_on_thread(deleting.report_on_channel, channel_id)


@method
async def channel_deletion_confirm(
    db: Database, profile: Profile, eraser: Eraser, /, channel_id: ChannelId, token: str
) -> None:
    """Deletes a Channel and its messages for good. `token` is from `channelDeletionPreview`."""
    await eraser.run(lambda: deleting.delete_channel(db, eraser, profile, channel_id, token))


@method
async def channel_purge_preview(
    db: Database,
    purger: Purger,
    /,
    channel_id: ChannelId,
    message_ids: list[EventId] | None = None,
    erase: Phrases | None = None,
    spare: Phrases | None = None,
) -> PurgeReport:
    """What purging some messages, or all of a Channel's, would remove, and which copies would stay. Changes nothing.

    `erase` is more text to mask everywhere. `spare` names quotes of the report that are to be left.
    """
    return await purger.report(await db.read_on_thread(purge.plan, channel_id, message_ids, erase or [], spare or []))


@method
async def channel_purge_confirm(
    db: Database,
    purger: Purger,
    /,
    channel_id: ChannelId,
    token: str,
    message_ids: list[EventId] | None = None,
    erase: Phrases | None = None,
    spare: Phrases | None = None,
) -> None:
    """Purges what `channelPurgePreview` reported for the same arguments. Answers once it is off the disk."""
    plan = await db.read_on_thread(purge.plan, channel_id, message_ids, erase or [], spare or [])
    require_same(token, plan.token)
    await purger.run(plan)
