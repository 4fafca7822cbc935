"""What goes with a Bot or a Channel, and deleting it. Whatever refers to it by a foreign key follows."""

from pathlib import Path

from botharness.bots.identity import store as bots
from botharness.bots.identity.registry import UNBORN
from botharness.bots.identity.store import RosterChanged, Slug
from botharness.chat.attachments import store as attachments
from botharness.chat.groups import commands as groups
from botharness.chat.messaging import channels, erasing
from botharness.chat.messaging.records import ChannelId
from botharness.core.errors import Refusal
from botharness.core.ids import derived_id
from botharness.core.owner import Owners
from botharness.core.profile import Profile
from botharness.core.records import to_json
from botharness.core.transaction import Reader, Transaction
from botharness.data.deletion import copies, tables
from botharness.data.deletion.purge import ContentPurged
from botharness.data.deletion.reports import ChannelGoing, Copy, DeletionReport, Dependency
from botharness.engine.sessions import store as sessions
from botharness.im import owner as chat_apps

_ELSEWHERE = (Copy("model-provider"), Copy("backups"))


def report_on_bot(db: Reader, profile: Profile, slug: Slug) -> DeletionReport:
    bots.get(db, slug)
    going, joined = erasing.own_channels(db, slug), channels.groups_of(db, slug)
    seqs, dependencies = erasing.only_in(db, going, slug), _dependencies(db, "bots", slug)
    dependencies.append(Dependency("sessions", db.value("SELECT count(*) FROM sessions WHERE owner = ?", (slug,))))
    return DeletionReport(
        token=derived_id("bot", slug, to_json([going, joined])),
        channels=[_describe(db, channel_id) for channel_id in going],
        affected=[channels.name_of(db, group) for group in joined],
        attachments=len(erasing.files_of(db, seqs, shared=False)),
        dependencies=dependencies,
        copies=[
            *copies.remote_of(profile.memory(slug)),
            *(Copy("group-messages", channels.name_of(db, group)) for group in joined),
            *(Copy("chat-app", chat) for chat in chat_apps.chats_holding(db, seqs)),
            *_ELSEWHERE,
        ],
        memory_dir=str(profile.memory(slug)),
    )


def report_on_channel(db: Reader, channel_id: ChannelId) -> DeletionReport:
    channel = channels.get(db, channel_id)
    if channel.type == "dm":
        raise Refusal("channel-protected", "A DM is deleted only with its Bot. To empty it, purge its messages.")
    seqs = erasing.only_in(db, [channel_id], None)
    members = [bots.get(db, slug).identity.display_name for slug in channels.members(db, channel_id)]
    return DeletionReport(
        token=derived_id("channel", channel_id, channel.revision, to_json(members)),
        channels=[_describe(db, channel_id)],
        affected=members,
        attachments=len(erasing.files_of(db, seqs, shared=False)),
        dependencies=_dependencies(db, "channels", channel_id),
        copies=[
            *(Copy("session-logs", name) for name in members),
            *(Copy("chat-app", chat) for chat in chat_apps.chats_holding(db, seqs)),
            *_ELSEWHERE,
        ],
    )


def delete_bot(tx: Transaction, owners: Owners, profile: Profile, slug: Slug, *, erase_memory: bool) -> list[Path]:
    if not bots.get(tx, slug).closed:
        raise Refusal("report-stale", "The Bot was activated meanwhile, so it was not deleted.")
    going = [path for owner in owners for path in owner.delete_bot(tx, profile, slug) or ()]
    going += _delete_channels(tx, owners, profile, erasing.own_channels(tx, slug), slug)
    sessions.delete_all_of(tx, slug)
    bots.delete(tx, slug)
    tables.remove_orphans(tx)
    erasing.drop_cards(tx, slug)
    folder = profile.bot_folder(slug)
    all_but_memory = [
        profile.scratch(slug),
        profile.downloads(slug),
        profile.sandbox_home(slug),
        folder / "spill",
        folder / UNBORN,
    ]
    return [*going, profile.prompt_cache, *([folder] if erase_memory else all_but_memory)]


def delete_channel(tx: Transaction, owners: Owners, profile: Profile, channel_id: ChannelId) -> list[Path]:
    if channels.head(tx, channel_id).type == "group":
        groups.disband(tx, channel_id)
    return _delete_channels(tx, owners, profile, [channel_id], None)


def _delete_channels(
    tx: Transaction, owners: Owners, profile: Profile, going: list[ChannelId], slug: Slug | None
) -> list[Path]:
    for channel_id in going:
        for owner in owners:
            owner.delete_channel(tx, channel_id, slug)
        # Last, since an owner may have told a Bot of what it cancelled.
        erasing.move_admissions(tx, channel_id, slug)
    seqs = erasing.only_in(tx, going, slug)
    for owner in owners:
        owner.erase_messages(tx, seqs)
    files = attachments.delete(tx, profile, erasing.files_of(tx, seqs, shared=False))
    erasing.delete(tx, going, seqs)
    tables.remove_orphans(tx)
    tx.emit(RosterChanged())
    tx.emit(ContentPurged())
    return files


def _describe(db: Reader, channel_id: ChannelId) -> ChannelGoing:
    channel = channels.get(db, channel_id)
    return ChannelGoing(channel_id, channel.type, channel.name, channel.revision)


def _dependencies(db: Reader, parent: str, key: str) -> list[Dependency]:
    found = []
    for table in tables.ordinary(db):
        columns = [
            each.columns[0] for each in tables.references(db, table) if each.parent == parent and not each.is_weak
        ]
        condition = " OR ".join(f'"{column}" = ?1' for column in columns)
        if columns and (count := db.value(f'SELECT count(*) FROM "{table}" WHERE {condition}', (key,))):
            found.append(Dependency(table, count))
    return found
