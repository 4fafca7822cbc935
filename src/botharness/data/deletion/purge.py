"""What purging some messages takes, and doing it."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path

import msgspec

from botharness.agent.assignments.store import AssignmentsChanged
from botharness.bots.identity.store import RosterChanged, Slug
from botharness.chat.attachments import store as attachments
from botharness.chat.messaging import erasing
from botharness.chat.messaging.records import ChannelId, ChannelRewritten, EventId
from botharness.core.errors import InvalidInput
from botharness.core.events import Broadcast
from botharness.core.ids import derived_id
from botharness.core.owner import Owners
from botharness.core.profile import Profile
from botharness.core.records import to_json
from botharness.core.transaction import AMONG, Reader, Transaction
from botharness.data.deletion import copies, logs, phrases, sweep, tables
from botharness.data.deletion.logs import Cut
from botharness.data.deletion.phrases import Finder
from botharness.engine.sessions import log
from botharness.engine.sessions.hooks import PinnedContext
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
    for hit in sweep.find(db, Finder(found | typed), _going(seqs, cuts)):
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
        places=places,
        fixed_in={table for table, phrase in fixed if phrase in masked},
    )


def carry_out(
    tx: Transaction, owners: Owners, profile: Profile, plan: Plan, keepers: Sequence[PinnedContext]
) -> list[Path]:
    """The Bots must be at rest. Their logs have grown since the plan was made, so the cuts are found afresh."""
    going = attachments.delete(tx, profile, erasing.files_of(tx, plan.seqs, shared=False))
    for owner in owners:
        owner.erase_messages(tx, plan.seqs)
    erasing.empty(tx, plan.seqs)
    cuts = [cut for slug in plan.cuts for cut in logs.cuts(tx, slug, plan.since)]
    for cut in cuts:
        log.truncate(tx, cut.session.id, cut.after)
    for owner in owners:
        owner.rows_deleted(tx)  # Before any seq is used again.
    tables.remove_orphans(tx)
    finder = Finder(plan.masked)
    rewritten = [*plan.seqs, *(hit.key[0] for hit in sweep.mask(tx, owners, finder) if hit.table == "source_events")]
    for cut in cuts:
        logs.bridge_gap(tx, cut, plan.since, keepers)

    touched = tx.column(f"SELECT DISTINCT channel_id FROM placements WHERE event_seq {AMONG}", (to_json(rewritten),))
    for event in (
        *map(ChannelRewritten, touched),
        ContentPurged(),
        RosterChanged(),
        *map(AssignmentsChanged, plan.cuts),
    ):
        tx.emit(event)
    spills = (profile.spill(cut.session.owner, cut.session.root_id) for cut in cuts)
    return [*going, *spills, profile.prompt_cache, *copies.disposable(profile, finder)]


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
