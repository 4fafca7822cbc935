"""A Bot's Wake Policy: a built-in rule for each Source class, which the Bot or the Human may change."""

from typing import Annotated, Literal

import msgspec
from msgspec import Meta

from botharness.bots.identity import store as bots
from botharness.bots.identity.store import Slug
from botharness.chat.messaging.admissions import SourceClass
from botharness.chat.messaging.records import ChannelId
from botharness.core.clock import Timestamp
from botharness.core.errors import InvalidInput
from botharness.core.events import Broadcast
from botharness.core.records import Record, to_json
from botharness.core.transaction import Reader, Transaction

When = Literal["immediate", "digest", "mentions", "silent", "conditional"]
#: The same, as a Channel's preference.
Mode = Literal["all", "digest", "mentions", "silent"]
Delivery = Literal["steer", "turn"]
Editor = Literal["human", "bot"]
Count = Annotated[int, Meta(ge=1, le=100)]
Interval = Annotated[int, Meta(ge=1, le=3600)]
Editable = Literal["human-dm", "bot-dm", "group-mention", "group-ordinary", "assignment-report"]

#: What each class that can be changed may be set to. The first is built in.
CHOICES: dict[Editable, tuple[When, ...]] = {
    "human-dm": ("immediate",),
    "bot-dm": ("immediate",),
    "group-mention": ("immediate",),
    "group-ordinary": ("digest", "immediate", "mentions", "silent"),
    "assignment-report": ("conditional", "immediate"),
}
#: These always wake, and the choice is whether they join a Turn that is running.
WITH_DELIVERY = ("human-dm", "bot-dm", "group-mention")


class Wake(msgspec.Struct, frozen=True, rename="camel"):
    """The rule that one Admission is admitted under."""

    wake: When
    count: int = 5
    interval_seconds: int = 30
    delivery: Delivery = "steer"
    #: 0 is built in.
    revision: int = 0


class Policy(Wake, frozen=True, kw_only=True, omit_defaults=False):
    #: Nothing is set at this level, so the Source class's rule or the built-in one shows through.
    inherited: bool
    changed_by: Editor | None
    changed_at: Timestamp | None


class PolicyChange(Record, frozen=True):
    revision: int
    source_class: SourceClass
    changed_by: Editor
    changed_at: Timestamp
    channel_id: ChannelId | None = None
    #: Absent for a reset.
    wake: Wake | None = None


class AttentionChanged(Broadcast, frozen=True):
    """One of a Bot's Wake Policies has changed."""

    topic = "attention/changed"
    slug: Slug


_BUILT_IN: dict[str, Wake] = {source_class: Wake(choices[0]) for source_class, choices in CHOICES.items()}
_IMMEDIATE = Wake("immediate")
_decode = msgspec.json.Decoder(Wake).decode


def effective(db: Reader, slug: Slug, source_class: SourceClass, channel_id: ChannelId | None = None) -> Wake:
    """A Channel's preference is about its ordinary talk only: a mention wakes whatever it is."""
    for scope in (channel_id, None) if channel_id and source_class == "group-ordinary" else (None,):
        if (change := _latest(db, slug, source_class, scope)) and change.wake:
            return msgspec.structs.replace(change.wake, revision=change.revision)
    return _BUILT_IN.get(source_class, _IMMEDIATE)


def describe(db: Reader, slug: Slug, source_class: SourceClass, channel_id: ChannelId | None = None) -> Policy:
    change = _latest(db, slug, source_class, channel_id)
    return Policy(
        **msgspec.structs.asdict(effective(db, slug, source_class, channel_id)),
        inherited=not (change and change.wake),
        changed_by=change.changed_by if change else None,
        changed_at=change.changed_at if change else None,
    )


def set_for_source(
    tx: Transaction,
    editor: Editor,
    slug: Slug,
    source_class: Editable,
    wake: When,
    *,
    delivery: Delivery | None,
    count: int | None,
    interval_seconds: int | None,
) -> None:
    if wake not in CHOICES[source_class]:
        raise InvalidInput(
            "The wake of {source_class} can be: {names}.",
            source_class=source_class,
            names=", ".join(CHOICES[source_class]),
        )
    if (source_class in WITH_DELIVERY) != (delivery is not None):
        raise InvalidInput(
            "A delivery, steer or turn, is needed for {with_delivery}, and for no other.",
            with_delivery=", ".join(WITH_DELIVERY),
        )
    if wake != "digest" and (count or interval_seconds):
        raise InvalidInput("A count and an interval go with a digest only.")
    now = effective(tx, slug, source_class)
    new = Wake(wake, count or now.count, interval_seconds or now.interval_seconds, delivery or now.delivery)
    _record(tx, editor, slug, source_class, None, new)


def set_for_channel(
    tx: Transaction,
    editor: Editor,
    slug: Slug,
    channel_id: ChannelId,
    mode: Mode,
    *,
    count: int | None,
    interval_seconds: int | None,
) -> None:
    now = effective(tx, slug, "group-ordinary", channel_id)
    new = Wake("immediate" if mode == "all" else mode, count or now.count, interval_seconds or now.interval_seconds)
    _record(tx, editor, slug, "group-ordinary", channel_id, new)


def reset(
    tx: Transaction, editor: Editor, slug: Slug, source_class: Editable, channel_id: ChannelId | None = None
) -> None:
    _record(tx, editor, slug, source_class, channel_id, None)


def history(db: Reader, slug: Slug, before: int | None, limit: int) -> list[PolicyChange]:
    return _changes(db, "bot_slug = ? AND revision < coalesce(?, revision + 1)", (slug, before, limit))


def _latest(db: Reader, slug: Slug, source_class: SourceClass, channel_id: ChannelId | None) -> PolicyChange | None:
    found = _changes(db, "bot_slug = ? AND source_class = ? AND channel_id IS ?", (slug, source_class, channel_id, 1))
    return found[0] if found else None


def _changes(db: Reader, condition: str, values: tuple[str | int | None, ...]) -> list[PolicyChange]:
    sql = f"""
        SELECT revision, source_class, changed_by, changed_at, channel_id, wake FROM wake_policies
        WHERE {condition} ORDER BY revision DESC LIMIT ?"""
    return [
        PolicyChange(revision, source_class, by, at, channel_id, _decode(wake) if wake else None)
        for revision, source_class, by, at, channel_id, wake in db.rows(sql, values)
    ]


def _record(
    tx: Transaction, editor: Editor, slug: Slug, source_class: Editable, channel_id: ChannelId | None, wake: Wake | None
) -> None:
    sql = """
        INSERT INTO wake_policies (bot_slug, source_class, channel_id, wake, changed_by, changed_at)
        VALUES (?, ?, ?, ?, ?, ?)"""
    tx.execute(
        sql, (bots.get(tx, slug).slug, source_class, channel_id, to_json(wake) if wake else None, editor, tx.now)
    )
    tx.emit(AttentionChanged(slug))
