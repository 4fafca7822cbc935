"""What purging some messages takes, and doing it."""

import asyncio
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path

import msgspec

from botharness.agent.assignments.store import AssignmentsChanged
from botharness.bots.identity.store import RosterChanged, Slug
from botharness.chat.attachments import store as attachments
from botharness.chat.messaging import erasing
from botharness.chat.messaging.records import ChannelId, ChannelRewritten, EventId
from botharness.core.database import Database
from botharness.core.errors import InvalidInput
from botharness.core.events import Broadcast
from botharness.core.ids import derived_id
from botharness.core.profile import Profile
from botharness.core.records import to_json
from botharness.core.transaction import AMONG, Reader
from botharness.data.deletion import copies, logs, phrases, sweep, tables
from botharness.data.deletion.cascade import Cascading
from botharness.data.deletion.eraser import FEW, Eraser
from botharness.data.deletion.logs import Cut
from botharness.data.deletion.phrases import Finder
from botharness.engine.sessions import log
from botharness.engine.sessions.hooks import PinnedContext
from botharness.engine.sessions.role_names import ORCHESTRATOR
from botharness.im import owner as chat_apps

_SHORTEST_PHRASE = 4
#: For rows that outlast a conversation. One that is older may have been edited since, which is for the Human to judge.
_MADE_AT = {
    "schedules": "record ->> 'createdAt'",
    "goals": "updated_at",
    **dict.fromkeys(("bots", "channels", "assignments", "attachments", "group_requests"), "created_at"),
}
_BOT = "(SELECT display_name FROM bots WHERE slug = {})"
#: The name of the Bot or the Group that a row belongs to.
_WHOSE = {
    **dict.fromkeys(("schedules", "goals", "assignments"), _BOT.format("bot_slug")),
    "session_events": _BOT.format("(SELECT owner FROM sessions WHERE id = session_id)"),
    "source_events": f"""(
        SELECT coalesce(c.name, {_BOT.format("c.bot_slug")}) FROM placements p JOIN channels c ON c.id = p.channel_id
        WHERE p.event_seq = source_events.seq)""",
}


class ContentPurged(Broadcast, frozen=True):
    """Anything that was read before, in any Channel, may have changed."""

    topic = "content/purged"


class Plan(msgspec.Struct, frozen=True, kw_only=True):
    seqs: list[int]
    since: str
    #: The Bots that could have read the messages, and what their logs lose.
    cuts: dict[Slug, list[Cut]]
    #: The phrases that are masked everywhere else.
    masked: set[str]
    quotations: list[sweep.Hit]
    #: For each phrase that is elsewhere, how many rows of each table have it, by whose they are.
    places: Mapping[str, Mapping[str, Counter[str | None]]]
    #: Tables where a masked phrase is part of a name, a path or a setting, and so stays.
    fixed_in: set[str]

    @property
    def token(self) -> str:
        return derived_id(to_json([self.seqs, sorted(self.cuts), sorted(self.masked)]))


def plan(
    db: Reader, channel_id: ChannelId, message_ids: Sequence[EventId] | None, erase: Sequence[str], spare: Sequence[str]
) -> Plan:
    seqs = chat_apps.with_twins(db, erasing.chosen(db, channel_id, message_ids))
    since = db.value(f"SELECT min(at) FROM source_events WHERE seq {AMONG}", (to_json(seqs),))
    cuts = {slug: logs.cuts(db, slug, since) for slug in erasing.readers(db, seqs)}
    typed = {line.strip() for text in erase for line in text.splitlines() if line.strip()}
    if short := [phrase for phrase in typed if len(phrase) < _SHORTEST_PHRASE]:
        raise InvalidInput(
            "{short!r} is too short to erase everywhere. Give {shortest_phrase} characters or more.",
            short=short[0],
            shortest_phrase=_SHORTEST_PHRASE,
        )
    bodies = db.each(f"SELECT body FROM source_events WHERE seq {AMONG}", (to_json(seqs),))
    found = {phrase for (body,) in bodies for phrase in phrases.of(body)}

    places: defaultdict[str, defaultdict[str, Counter[str | None]]] = defaultdict(lambda: defaultdict(Counter))
    independent, fixed = set(spare), []
    hits = list(sweep.find(db, Finder(found | typed), _going(seqs, cuts)))
    for hit in hits:
        whose = _about(db, hit, _WHOSE[hit.table]) if hit.table in _WHOSE else None
        for phrase in hit.maskable | hit.fixed:
            places[phrase][hit.table][whose] += 1
        if _is_independent(db, hit, since):
            independent |= hit.maskable
        fixed += [(hit.table, phrase) for phrase in hit.fixed]
    masked = (found - independent) | typed
    return Plan(
        seqs=seqs,
        since=since,
        cuts=cuts,
        masked=masked,
        quotations=[hit for hit in hits if hit.maskable & masked],
        places=places,
        fixed_in={table for table, phrase in fixed if phrase in masked},
    )


async def carry_out(
    db: Database,
    eraser: Eraser,
    profile: Profile,
    plan: Plan,
    finder: Finder,
    keepers: Sequence[PinnedContext],
    temp: list[Path],
) -> None:
    """The Bots must be at rest. The first messages go last, so that a purge that was cut short can be run again."""
    touched: set[ChannelId] = set()

    def survey(db: Reader) -> tuple[list[Cut], list[logs.TurnEnd]]:
        """The logs have grown since the plan was made."""
        finder.prepare()
        cuts = [cut for slug in plan.cuts for cut in logs.cuts(db, slug, plan.since)]
        return cuts, logs.turn_ends(db, cuts)

    def note(tx: Cascading, seqs: list[int]) -> None:
        touched.update(
            tx.column(f"SELECT DISTINCT channel_id FROM placements WHERE event_seq {AMONG}", (to_json(seqs),))
        )

    def mask(tx: Cascading, hits: list[sweep.Hit]) -> None:
        note(tx, [hit.key[0] for hit in sweep.mask(tx, tx.owners, finder, hits) if hit.table == "source_events"])

    def empty(tx: Cascading, seqs: list[int]) -> list[Path]:
        note(tx, seqs)
        return _empty(tx, profile, seqs)

    def cut_logs(tx: Cascading, cuts: list[Cut]) -> list[Path]:
        return _cut_logs(tx, profile, cuts, plan.since, keepers)

    def announce(tx: Cascading) -> None:
        for event in (
            *map(ChannelRewritten, touched),
            ContentPurged(),
            RosterChanged(),
            *map(AssignmentsChanged, plan.cuts),
        ):
            tx.emit(event)

    cuts, turn_ends = await db.read_on_thread(survey)
    files = await asyncio.to_thread(list, copies.disposable(profile, finder))
    seqs, quotations = plan.seqs, plan.quotations
    if turn_ends or max(len(seqs), len(quotations), len(cuts)) > FEW:
        await eraser.in_steps(quotations, mask)
        await eraser.in_steps(turn_ends, logs.cut_back)
        await eraser.in_steps([cut for cut in cuts if cut.session.role != ORCHESTRATOR], cut_logs)
        await eraser.in_steps(seqs[FEW:], empty)
        seqs, quotations, cuts = seqs[:FEW], [], [cut for cut in cuts if cut.session.role == ORCHESTRATOR]

    def finish(tx: Cascading) -> list[Path]:
        mask(tx, quotations)
        return [*empty(tx, seqs), *cut_logs(tx, cuts), *files, *temp, profile.prompt_cache]

    await eraser.commit(finish)
    # Whatever was written since the plan was made.
    await eraser.in_steps(await db.read_on_thread(lambda db: [h for h in sweep.find(db, finder) if h.maskable]), mask)
    await eraser.commit(announce)


def _empty(tx: Cascading, profile: Profile, seqs: list[int]) -> list[Path]:
    files = attachments.delete(tx, profile, erasing.files_of(tx, seqs, shared=False))
    for owner in tx.owners:
        owner.erase_messages(tx, seqs)
    erasing.empty(tx, seqs)
    return files


def _cut_logs(
    tx: Cascading, profile: Profile, cuts: list[Cut], since: str, keepers: Sequence[PinnedContext]
) -> list[Path]:
    for cut in cuts:
        log.truncate(tx, cut.session.id, cut.after)
    tx.remove_orphans()
    for cut in cuts:
        logs.bridge_gap(tx, cut, since, keepers)
    return [profile.spill(cut.session.owner, cut.session.root_id) for cut in cuts]


def _going(seqs: list[int], cuts: dict[Slug, list[Cut]]) -> dict[str, str]:
    """Rows that go whole, and so are not worth reporting. Ids and numbers are the Host's own."""
    chosen = f"IN (SELECT value FROM json_each('{to_json(seqs)}'))"
    after = to_json({cut.session.id: cut.after for each in cuts.values() for cut in each}).replace("'", "''")
    return {
        "source_events": f"seq {chosen}",
        "attachments": f"(SELECT min(event_seq {chosen}) FROM event_files WHERE file_id = id) IS 1",
        "decisions": f"message_id IN (SELECT id FROM source_events WHERE seq {chosen})",
        "session_events": f"seq > coalesce('{after}' ->> ('$.' || session_id), seq)",
    }


def _is_independent(db: Reader, hit: sweep.Hit, since: str) -> bool:
    """It was there before the messages, or a person wrote it: then it is no quotation of them."""
    if hit.table == "session_events":
        return bool(db.value("SELECT at < ? FROM session_events WHERE seq = ?", (since, *hit.key)))
    if hit.table == "source_events":
        sql = "SELECT at < ? OR (? AND author ->> 'kind' IN ('human', 'bridged')) FROM source_events WHERE seq = ?"
        return bool(db.value(sql, (since, hit.column == "body", *hit.key)))
    made_at = _about(db, hit, _MADE_AT[hit.table]) if hit.table in _MADE_AT else None
    return made_at is not None and made_at < since


def _about(db: Reader, hit: sweep.Hit, expression: str) -> str | None:
    row = " AND ".join(f'"{name}" = ?' for name in tables.key_of(db, hit.table))
    value: str | None = db.value(f'SELECT {expression} FROM "{hit.table}" WHERE {row}', hit.key)
    return value
