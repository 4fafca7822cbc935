from typing import Annotated

from msgspec import Meta

from botharness.bots.identity import store as bots
from botharness.bots.identity.store import Slug
from botharness.chat.attention import sources
from botharness.chat.attention.sources import Sources
from botharness.chat.messaging import channels, policies
from botharness.chat.messaging.policies import Count, Delivery, Editable, Interval, Mode, Policy, PolicyChange, When
from botharness.chat.messaging.records import ChannelId
from botharness.core.clock import Clock
from botharness.core.errors import NotFound
from botharness.core.method import method
from botharness.core.records import Record
from botharness.core.transaction import Reader, Transaction


class MemberPolicy(Record, frozen=True):
    bot_slug: Slug
    policy: Policy


class MemberPolicies(Record, frozen=True):
    members: list[MemberPolicy]


class PolicyChanges(Record, frozen=True):
    #: Newest first.
    changes: list[PolicyChange]


@method
def channel_group_wake(db: Reader, /, channel_id: ChannelId) -> MemberPolicies:
    """When talk that mentions nobody wakes each member of a Group. `all` reads as the wake `immediate`."""
    return _of_members(db, channel_id)


@method
def channel_group_wake_set(
    tx: Transaction,
    /,
    channel_id: ChannelId,
    slug: Slug,
    mode: Mode | None,
    count: Count | None = None,
    interval_seconds: Interval | None = None,
) -> MemberPolicies:
    """Sets that for one member, from the next message on. A null `mode` goes back to the Bot's rule for all Groups."""
    if channels.head(tx, channel_id).type not in ("group", "outside") or not channels.is_member(tx, channel_id, slug):
        raise NotFound("{slug!r} is not a member of a Group {channel_id!r}.", slug=slug, channel_id=channel_id)
    if mode:
        policies.set_for_channel(tx, "human", slug, channel_id, mode, count=count, interval_seconds=interval_seconds)
    else:
        policies.reset(tx, "human", slug, "group-ordinary", channel_id)
    return _of_members(tx, channel_id)


@method
def bot_source_policies(db: Reader, clock: Clock, /, slug: Slug) -> Sources:
    """A Bot's rule for each Source class that can be changed."""
    return sources.of_bot(db, clock, slug)


@method
def bot_source_policy_set(
    tx: Transaction,
    clock: Clock,
    /,
    slug: Slug,
    source_class: Editable,
    wake: When,
    delivery: Delivery | None = None,
    count: Count | None = None,
    interval_seconds: Interval | None = None,
) -> Sources:
    """Changes one of those rules, from the next Admission on. What is left out of a digest keeps its value."""
    policies.set_for_source(
        tx, "human", slug, source_class, wake, delivery=delivery, count=count, interval_seconds=interval_seconds
    )
    return sources.of_bot(tx, clock, slug)


@method
def bot_source_policy_reset(tx: Transaction, clock: Clock, /, slug: Slug, source_class: Editable) -> Sources:
    """Goes back to the built-in rule. Preferences for single Groups stay."""
    policies.reset(tx, "human", slug, source_class)
    return sources.of_bot(tx, clock, slug)


@method
def bot_attention_history(
    db: Reader,
    /,
    slug: Slug,
    before: Annotated[int, Meta(ge=1, le=2**53)] | None = None,
    limit: Annotated[int, Meta(ge=1, le=200)] = 50,
) -> PolicyChanges:
    """Who changed a Bot's Wake Policies, and when. For older ones pass the last `revision` as `before`."""
    return PolicyChanges(policies.history(db, bots.get(db, slug).slug, before, limit))


def _of_members(db: Reader, channel_id: ChannelId) -> MemberPolicies:
    slugs = channels.members(db, channels.head(db, channel_id).id)
    return MemberPolicies([MemberPolicy(s, policies.describe(db, s, "group-ordinary", channel_id)) for s in slugs])
