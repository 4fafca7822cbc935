"""What goes with a Bot or a Channel, and deleting it. Whatever refers to it by a foreign key follows."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

from botharness.bots.identity import store as bots
from botharness.bots.identity.registry import UNBORN
from botharness.bots.identity.store import RosterChanged, Slug
from botharness.bots.soul import places
from botharness.chat.attachments import store as attachments
from botharness.chat.groups import commands as groups
from botharness.chat.messaging import channels, erasing
from botharness.chat.messaging.records import ChannelId
from botharness.core.database import Database
from botharness.core.errors import Refusal
from botharness.core.ids import derived_id
from botharness.core.profile import Profile
from botharness.core.records import to_json
from botharness.core.transaction import Reader
from botharness.data.deletion import copies, logs, tables
from botharness.data.deletion.cascade import Cascading
from botharness.data.deletion.eraser import FEW, Eraser
from botharness.data.deletion.purge import ContentPurged
from botharness.data.deletion.reports import ChannelGoing, Copy, DeletionReport, Dependency, require_same
from botharness.engine.sessions import store as sessions
from botharness.im import owner as chat_apps

T = TypeVar("T")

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
    token, seqs = _channel_token(db, channel_id), erasing.only_in(db, [channel_id], None)
    members = [bots.get(db, slug).identity.display_name for slug in channels.members(db, channel_id)]
    return DeletionReport(
        token=token,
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


async def delete_bot(db: Database, eraser: Eraser, profile: Profile, slug: Slug, folders: list[Path]) -> None:
    """It must be archived. Whatever it has much of goes first, in steps."""

    def survey(db: Reader) -> tuple[list[int], list[int], list[logs.TurnEnd], dict[str, list[Any]]]:
        seqs = erasing.only_in(db, erasing.own_channels(db, slug), slug)
        cards = sorted(set(erasing.cards_of(db, slug)).difference(seqs))
        rows = {table: tables.keys_where(db, table, condition, slug)[:-FEW] for table, condition in large.items()}
        return seqs[:-FEW], cards, logs.turn_ends(db, logs.cuts(db, slug, "")), rows

    def let_go(tx: Cascading) -> list[Path]:
        _require_archived(tx, slug)
        files = [path for owner in tx.owners for path in owner.delete_bot(tx, profile, slug) or ()]
        _let_go_of_channels(tx, erasing.own_channels(tx, slug), slug)
        return files

    async def in_steps(items: list[T], change: Callable[[Cascading, list[T]], list[Path] | None]) -> None:
        def while_archived(tx: Cascading, batch: list[T]) -> list[Path] | None:
            _require_archived(tx, slug)
            return change(tx, batch)

        await eraser.in_steps(items, while_archived)

    def finish(tx: Cascading) -> list[Path]:
        erasing.drop_cards(tx, cards[-FEW:])
        files = [*let_go(tx), *_delete_channels(tx, profile, erasing.own_channels(tx, slug), slug)]
        sessions.delete_all_of(tx, slug)
        bots.delete(tx, slug)
        return [*files, *folders, profile.prompt_cache]

    large = eraser.owners.large_tables
    seqs, cards, turn_ends, rows = await db.read_on_thread(survey)
    if seqs or any(rows.values()):
        await eraser.commit(let_go)
    await in_steps(cards[:-FEW], erasing.drop_cards)
    await in_steps(seqs, partial(_delete_messages, profile))
    await in_steps(turn_ends, logs.cut_back)
    for table, keys in rows.items():
        await in_steps(keys, partial(tables.delete_where, table, large[table], slug))
    await eraser.commit(finish)


def folders_of(profile: Profile, slug: Slug, *, with_memory: bool) -> list[Path]:
    folder = profile.bot_folder(slug)
    if with_memory:
        return [folder]
    return [
        places.checkpoints(profile.memory(slug)),
        profile.scratch(slug),
        profile.downloads(slug),
        profile.sandbox_home(slug),
        folder / "spill",
        folder / UNBORN,
    ]


async def delete_channel(db: Database, eraser: Eraser, profile: Profile, channel_id: ChannelId, token: str) -> None:
    def close(tx: Cascading) -> None:
        require_same(token, _channel_token(tx, channel_id))
        if channels.head(tx, channel_id).type == "group":
            groups.disband(tx, channel_id)
        _let_go_of_channels(tx, [channel_id], None)

    def finish(tx: Cascading) -> list[Path]:
        if seqs:
            _let_go_of_channels(tx, [channel_id], None)
        else:
            close(tx)
        return _delete_channels(tx, profile, [channel_id], None)

    if seqs := (await db.read_on_thread(erasing.only_in, [channel_id], None))[:-FEW]:
        await eraser.commit(close)
        await eraser.in_steps(seqs, partial(_delete_messages, profile))
    await eraser.commit(finish)


def _require_archived(tx: Cascading, slug: Slug) -> None:
    if not bots.get(tx, slug).closed:
        raise Refusal("report-stale", "The Bot was activated meanwhile, so it was not deleted.")


def _let_go_of_channels(tx: Cascading, going: list[ChannelId], slug: Slug | None) -> None:
    for channel_id in going:
        for owner in tx.owners:
            owner.delete_channel(tx, channel_id, slug)


def _delete_channels(tx: Cascading, profile: Profile, going: list[ChannelId], slug: Slug | None) -> list[Path]:
    """After the owners have let go, since one may have told a Bot of what it cancelled."""
    for channel_id in going:
        erasing.move_admissions(tx, channel_id, slug)
    files = _delete_messages(profile, tx, erasing.only_in(tx, going, slug))
    erasing.delete_channels(tx, going)
    tx.remove_orphans()
    tx.emit(RosterChanged())
    tx.emit(ContentPurged())
    return files


def _delete_messages(profile: Profile, tx: Cascading, seqs: list[int]) -> list[Path]:
    for owner in tx.owners:
        owner.erase_messages(tx, seqs)
    files = attachments.delete(tx, profile, erasing.files_of(tx, seqs, shared=False))
    erasing.delete_messages(tx, seqs)
    return files


def _channel_token(db: Reader, channel_id: ChannelId) -> str:
    channel = channels.get(db, channel_id)
    if channel.type == "dm":
        raise Refusal("channel-protected", "A DM is deleted only with its Bot. To empty it, purge its messages.")
    return derived_id("channel", channel_id, channel.revision, to_json(channels.members(db, channel_id)))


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
