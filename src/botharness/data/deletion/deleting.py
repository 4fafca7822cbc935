"""What goes with a Bot or a Channel, and deleting it. Whatever refers to it by a foreign key follows."""

from pathlib import Path

from botharness.agent.decisions import store as decisions
from botharness.agent.decisions.store import Outcome
from botharness.bots.identity import store as bots
from botharness.bots.identity.lifecycle import BotDeleting
from botharness.bots.identity.registry import UNBORN
from botharness.bots.identity.store import RosterChanged, Slug
from botharness.chat.groups import commands as groups
from botharness.chat.messaging import admissions, channels
from botharness.chat.messaging.records import ChannelId
from botharness.core.errors import Refusal
from botharness.core.ids import derived_id
from botharness.core.profile import Profile
from botharness.core.records import to_json
from botharness.core.transaction import Reader, Transaction
from botharness.data.deletion import chat_apps, content, copies, tables
from botharness.data.deletion.content import AMONG
from botharness.data.deletion.purge import ContentPurged
from botharness.data.deletion.reports import ChannelGoing, Copy, DeletionReport, Dependency
from botharness.engine.sessions.waits import Declined

_ELSEWHERE = (Copy("model-provider"), Copy("backups"))


def report_on_bot(db: Reader, profile: Profile, slug: Slug) -> DeletionReport:
    bots.get(db, slug)
    going, joined = _own_channels(db, slug), channels.groups_of(db, slug)
    seqs, dependencies = _only_in(db, going, slug), _dependencies(db, "bots", slug)
    dependencies.append(Dependency("sessions", db.value("SELECT count(*) FROM sessions WHERE owner = ?", (slug,))))
    return DeletionReport(
        token=derived_id("bot", slug, to_json([going, joined])),
        channels=[_describe(db, channel_id) for channel_id in going],
        affected=[channels.name_of(db, group) for group in joined],
        attachments=len(content.files_of(db, seqs, shared=False)),
        dependencies=dependencies,
        copies=[
            *copies.remote_of(profile.memory(slug)),
            *(Copy("group-messages", channels.name_of(db, group)) for group in joined),
            *chat_apps.copies_of(db, seqs),
            *_ELSEWHERE,
        ],
        memory_dir=str(profile.memory(slug)),
    )


def report_on_channel(db: Reader, channel_id: ChannelId) -> DeletionReport:
    channel = channels.get(db, channel_id)
    if channel.type == "dm":
        raise Refusal("channel-protected", "A DM goes only with its Bot. To empty it, purge its messages.")
    seqs = _only_in(db, [channel_id], None)
    members = [bots.get(db, slug).identity.display_name for slug in channels.members(db, channel_id)]
    return DeletionReport(
        token=derived_id("channel", channel_id, channel.revision, to_json(members)),
        channels=[_describe(db, channel_id)],
        affected=members,
        attachments=len(content.files_of(db, seqs, shared=False)),
        dependencies=_dependencies(db, "channels", channel_id),
        copies=[
            *(Copy("session-logs", name) for name in members),
            *chat_apps.copies_of(db, seqs),
            *_ELSEWHERE,
        ],
    )


def delete_bot(tx: Transaction, profile: Profile, slug: Slug, *, erase_memory: bool) -> list[Path]:
    if not bots.get(tx, slug).closed:
        raise Refusal("report-stale", "The Bot was activated meanwhile, so it was not deleted.")
    tx.emit(BotDeleting(slug))
    own = _own_channels(tx, slug)
    unsent = "SELECT id FROM attachments WHERE imported_by = ? AND id NOT IN (SELECT file_id FROM event_files)"
    going = content.delete_files(tx, profile, tx.column(unsent, (slug,)))
    tx.execute("UPDATE attachments SET imported_by = NULL WHERE imported_by = ?", (slug,))
    going += _delete_channels(tx, profile, own, slug)
    tx.execute("DELETE FROM sessions WHERE owner = ?", (slug,))
    tx.execute("DELETE FROM bots WHERE slug = ?", (slug,))
    tables.remove_orphans(tx, {"bots", "sessions"})
    # A card cannot be drawn without its decision. The message stays, as its text.
    orphaned = "card ->> 'sessionId' NOT IN (SELECT id FROM sessions) OR card ->> 'botSlug' = ?"
    tx.execute(f"UPDATE source_events SET card = NULL WHERE card IS NOT NULL AND ({orphaned})", (slug,))
    folder = profile.bot_folder(slug)
    all_but_memory = [profile.scratch(slug), profile.downloads(slug), folder / "spill", folder / UNBORN]
    return [*going, *([folder] if erase_memory else all_but_memory)]


def delete_channel(tx: Transaction, profile: Profile, channel_id: ChannelId) -> list[Path]:
    if channels.head(tx, channel_id).type == "group":
        groups.disband(tx, channel_id)
    return _delete_channels(tx, profile, [channel_id], None)


def _delete_channels(tx: Transaction, profile: Profile, going: list[ChannelId], slug: Slug | None) -> list[Path]:
    for channel_id in going:
        _move_work_home(tx, channel_id, slug)
    seqs = _only_in(tx, going, slug)
    chat_apps.let_go(tx, seqs)
    files = content.delete_files(tx, profile, list(content.files_of(tx, seqs, shared=False)))
    tx.execute(f"UPDATE source_events SET reply_to = NULL WHERE reply_to {AMONG}", (to_json(seqs),))
    tx.execute(f"DELETE FROM source_events WHERE seq {AMONG}", (to_json(seqs),))
    tx.execute(f"DELETE FROM channels WHERE id {AMONG}", (to_json(going),))
    tables.remove_orphans(tx, {"channels", "source_events", "attachments"})
    tx.emit(RosterChanged())
    tx.emit(ContentPurged())
    return files


def _move_work_home(tx: Transaction, channel_id: ChannelId, leaving: Slug | None) -> None:
    """Work that began in the Channel goes on, and reports to its Bot's DM."""
    for decision in decisions.in_state(tx, "pending"):
        if decision.channel_id == channel_id:
            gone = Declined("channel-deleted", "The card's Channel was deleted. Ask again if need be.")
            decisions.decide(tx, decision, Outcome("cancelled"), gone)
    owners = """
        SELECT bot_slug FROM admissions WHERE channel_id = ?1
        UNION SELECT owner FROM sessions WHERE id IN (
            SELECT session_id FROM session_origins WHERE channel_id = ?1
            UNION SELECT session_id FROM shell_jobs WHERE channel_id = ?1)"""
    for slug in set(tx.column(owners, (channel_id,))) - {leaving}:
        move = (channels.ensure_dm(tx, slug), channel_id, slug)
        admissions.move_to_dm(tx, slug, channel_id)
        for table in ("session_origins", "shell_jobs"):
            owned = "session_id IN (SELECT id FROM sessions WHERE owner = ?3)"
            tx.execute(f"UPDATE {table} SET channel_id = ?1 WHERE channel_id = ?2 AND {owned}", move)


def _only_in(db: Reader, going: list[ChannelId], slug: Slug | None) -> list[int]:
    """Source Events that are in these Channels and no other, or in none and for this Bot alone."""
    sql = f"""
        SELECT seq FROM (
            SELECT event_seq AS seq FROM placements WHERE channel_id {AMONG}
            UNION SELECT event_seq FROM admissions a WHERE bot_slug = ?2
                AND NOT EXISTS (SELECT 1 FROM admissions WHERE event_seq = a.event_seq AND bot_slug != ?2)
        ) WHERE NOT EXISTS (SELECT 1 FROM placements WHERE event_seq = seq AND NOT channel_id {AMONG})"""
    return db.column(sql, (to_json(going), slug))


def _own_channels(db: Reader, slug: Slug) -> list[ChannelId]:
    sql = """
        SELECT id FROM channels WHERE type != 'group'
        AND (bot_slug = ?1 OR id IN (SELECT channel_id FROM channel_members WHERE bot_slug = ?1)) ORDER BY id"""
    return db.column(sql, (slug,))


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
