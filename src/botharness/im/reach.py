"""Which messages from chat apps a Bot may read, and under which of its own Grants it may act on them."""

from botharness.bots.identity.store import Slug
from botharness.chat.messaging import channels
from botharness.chat.messaging.records import EventId
from botharness.core.errors import NotFound, Refusal
from botharness.core.transaction import Reader
from botharness.engine.sessions.toolbox import ToolCall
from botharness.im import copies, grants, sources
from botharness.im.events import Posted
from botharness.im.grants import ServiceGrant, ServiceGrantId
from botharness.im.sources import Source


def visible(db: Reader, call: ToolCall, event_id: EventId) -> Source:
    channel_id = copies.channel_of(db, event_id)
    is_visible = channel_id and channels.is_member(db, channel_id, Slug(call.session.owner))
    if is_visible and (source := sources.find(db, event_id)):
        return source
    raise NotFound(f"You have no message {event_id!r} from a chat app. Use the id of an <inbox-item> that has `chat`.")


def grant_for(db: Reader, call: ToolCall, event_id: EventId) -> tuple[ServiceGrant, Posted]:
    """The caller's own Grant for the chat that a message came from. Seeing it in a Group lends nobody's identity."""
    source = visible(db, call, event_id)
    theirs = grants.get(db, source.grant_id)
    mine = [
        grant
        for grant in grants.of_bot(db, Slug(call.session.owner))
        if (grant.identity.platform, grant.chat.id) == (theirs.identity.platform, theirs.chat.id)
        # Telegram gives a person's direct chats with all bots the same id.
        and (grant.id == theirs.id or not grant.person_id)
    ]
    if not mine:
        raise Refusal("chat-not-authorised", f"You have no identity of your own that is authorised in {theirs.title}.")
    return grants.require_in_force(db, min(mine, key=lambda grant: grant.id != theirs.id)), source.message


def own_grant(db: Reader, call: ToolCall, grant_id: ServiceGrantId) -> ServiceGrant:
    for grant in grants.of_bot(db, Slug(call.session.owner)):
        if grant.id == grant_id:
            return grants.require_in_force(db, grant)
    raise NotFound(f"You have no target {grant_id!r}. bridge_targets lists yours.")
