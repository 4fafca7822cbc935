"""A Bot decides what wakes it."""

from botharness.bots.identity.store import Slug
from botharness.chat.attention import sources
from botharness.chat.attention.sources import Sources
from botharness.chat.messaging import channels, policies
from botharness.chat.messaging.policies import Count, Delivery, Editable, Editor, Interval, Mode, When
from botharness.chat.messaging.records import ChannelId
from botharness.core.clock import Clock, Timestamp
from botharness.core.errors import Refusal
from botharness.core.records import Record
from botharness.core.tool import tool
from botharness.core.transaction import Reader, Transaction
from botharness.engine.sessions.toolbox import ToolCall


class GroupAttention(Record, frozen=True):
    channel_id: ChannelId
    mode: str
    count: int
    interval_seconds: int
    revision: int
    changed_by: Editor | None = None
    changed_at: Timestamp | None = None


@tool(family="attention")
def group_attention_get(db: Reader, call: ToolCall, /, channel_id: ChannelId) -> GroupAttention:
    """See when talk that does not mention you wakes you in a Group, and who last changed that."""
    return _in_group(db, _member(db, call, channel_id), channel_id)


@tool(family="attention")
def group_attention_set(
    tx: Transaction,
    call: ToolCall,
    /,
    channel_id: ChannelId,
    mode: Mode,
    count: Count | None = None,
    interval_seconds: Interval | None = None,
) -> GroupAttention:
    """Choose when a Group's talk wakes you. `all`: each message. `digest`: after `count` messages or
    `interval_seconds`. `mentions`: never, but you see it with the next mention. `silent`: never; use channel_read.
    A mention always wakes you. Leave a choice of the Human's as it is unless they ask.
    """
    slug = _member(tx, call, channel_id)
    policies.set_for_channel(tx, "bot", slug, channel_id, mode, count=count, interval_seconds=interval_seconds)
    return _in_group(tx, slug, channel_id)


@tool(family="attention")
def source_attention_get(db: Reader, call: ToolCall, clock: Clock, /) -> Sources:
    """See your rule for each kind of inbox item, and how often each woke you in the last seven days."""
    return sources.of_bot(db, clock, Slug(call.session.owner))


@tool(family="attention")
def source_attention_set(
    tx: Transaction,
    call: ToolCall,
    clock: Clock,
    /,
    wake: When,
    source_class: Editable = "assignment-report",
    delivery: Delivery | None = None,
    count: Count | None = None,
    interval_seconds: Interval | None = None,
) -> Sources:
    """Change one of those rules. assignment-report: `conditional` (progress does not wake) or `immediate`.
    group-ordinary: your default for Groups. DMs and mentions are always `immediate`, with a `delivery`: `steer` joins
    your running Turn, `turn` waits for its end.
    """
    slug = Slug(call.session.owner)
    policies.set_for_source(
        tx, "bot", slug, source_class, wake, delivery=delivery, count=count, interval_seconds=interval_seconds
    )
    return sources.of_bot(tx, clock, slug)


@tool(family="attention")
def source_attention_reset(
    tx: Transaction, call: ToolCall, clock: Clock, /, source_class: Editable = "assignment-report"
) -> Sources:
    """Go back to the built-in rule for one kind of inbox item."""
    policies.reset(tx, "bot", Slug(call.session.owner), source_class)
    return sources.of_bot(tx, clock, Slug(call.session.owner))


def _member(db: Reader, call: ToolCall, channel_id: ChannelId) -> Slug:
    slug = Slug(call.session.owner)
    channels.require_member(db, channel_id, slug)
    if channels.head(db, channel_id).type not in ("group", "outside"):
        raise Refusal("group-required", "That is a DM, and a DM always wakes you.")
    return slug


def _in_group(db: Reader, slug: Slug, channel_id: ChannelId) -> GroupAttention:
    now = policies.describe(db, slug, "group-ordinary", channel_id)
    mode = "all" if now.wake == "immediate" else now.wake
    return GroupAttention(
        channel_id, mode, now.count, now.interval_seconds, now.revision, now.changed_by, now.changed_at
    )
