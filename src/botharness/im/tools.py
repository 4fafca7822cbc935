"""An Orchestrator's tools for chat apps. A plain answer needs none of them: `channel_send` reaches the thread."""

from typing import Annotated, Literal

from msgspec import Meta, structs

from botharness.bots.identity.store import Slug
from botharness.chat.attachments.intake import Intake
from botharness.chat.attachments.store import Attachment, FileId
from botharness.chat.messaging import attached, paging
from botharness.chat.messaging.records import ChannelId, EventId
from botharness.core.database import Database
from botharness.core.errors import InvalidInput, NotFound
from botharness.core.guest_use import AboutMessage, Replies
from botharness.core.records import Record
from botharness.core.secrets import Secrets
from botharness.core.text import NonEmpty, shorten
from botharness.core.tool import tool
from botharness.core.transaction import Reader, Transaction
from botharness.engine.sessions.markup import defused
from botharness.engine.sessions.toolbox import ToolCall
from botharness.im import admission, copies, grants, nearby, outbox, posting, reach, sources, threads, views
from botharness.im.connections import Connections
from botharness.im.events import Destination
from botharness.im.grants import Access, ServiceGrant, ServiceGrantId
from botharness.im.lines import ChatLines, lines_of
from botharness.im.policy import ChatPolicy, Count, PolicyChoices, Seconds, WakeOn
from botharness.im.posting import Queued
from botharness.im.views import ChatSend

_PAGE = 20

Least = Annotated[int, Meta(ge=0, le=20)]


class Target(Record, frozen=True):
    target_id: ServiceGrantId
    chat: str
    direct: bool
    access: Access
    status: str
    policy: ChatPolicy | None = None


@tool(family="bridge", listed=False, guests=AboutMessage)
def bridge_read(db: Reader, call: ToolCall, /, source_event_id: EventId) -> ChatLines:
    """Read a message from a chat app as it now stands, after any edit or recall."""
    source = reach.visible(db, call, source_event_id)
    grant = grants.get(db, source.grant_id)
    latest = sources.latest_version(db, grant, source.message.message_id) or source
    return lines_of(call, grant, [latest.message])


@tool(family="bridge", listed=False, guests=AboutMessage)
async def bridge_context(
    db: Database,
    call: ToolCall,
    connections: Connections,
    /,
    source_event_id: EventId,
    scope: Literal["group", "nearby", "thread"] = "thread",
    cursor: str | None = None,
    before_count: Least = 10,
    after_count: Least = 5,
) -> ChatLines:
    """Read from a chat app: a message's thread, the `group` chat's latest, or what was said `nearby`: within five
    minutes, and at least `before_count` and `after_count` messages. To go on, repeat the call with its `nextCursor`.
    """
    from botharness.im.inbound import patiently

    grant, message = db.read(reach.grant_for, call, source_event_id)
    if scope == "thread" and not threads.answering(message):
        raise InvalidInput("That message is in no thread. Use scope nearby.")
    adapter = connections.require(grant.identity)[1]
    if scope == "nearby":
        cursors = paging.Cursors(source_event_id, before_count, after_count)
        start = cursors.number(cursor) or 0
        around = nearby.read(adapter, grant.chat, message, before_count=before_count, after_count=after_count)
        left = (await patiently(around, 30))[start:]
        following = cursors.at(start + _PAGE) if left[_PAGE:] else None
        return structs.replace(lines_of(call, grant, left[:_PAGE]), next_cursor=following)
    thread_id = threads.answering(message) if scope == "thread" else None
    page = await patiently(adapter.history(grant.chat, limit=_PAGE, thread_id=thread_id, cursor=cursor or None), 30)
    return structs.replace(lines_of(call, grant, page.messages), next_cursor=page.next_cursor)


@tool(family="bridge", listed=False, guests=lambda source_event_id, body: Replies(source_event_id, body, []))
def bridge_reply(
    tx: Transaction, call: ToolCall, secrets: Secrets, /, source_event_id: EventId, body: NonEmpty
) -> Queued:
    """Answer one particular message in its chat app and thread, under your own identity there."""
    return posting.reply(tx, call, source_event_id, secrets.redact(body), [])


@tool(
    family="bridge",
    listed=False,
    guests=lambda source_event_id, body, file_id: Replies(source_event_id, body, [file_id]),
)
def bridge_reply_file(
    tx: Transaction, call: ToolCall, secrets: Secrets, /, source_event_id: EventId, file_id: FileId, body: str = ""
) -> Queued:
    """Answer a message in its chat app and thread with a file. channel_attachment_import gives a path a `file_id`."""
    return posting.reply(tx, call, source_event_id, secrets.redact(body), [file_id])


@tool(family="bridge", listed=False, guests=AboutMessage)
async def bridge_attachment_save(
    db: Database, call: ToolCall, connections: Connections, intake: Intake, /, source_event_id: EventId, name: NonEmpty
) -> Attachment:
    """Fetch one of a message's `remote_files` from the chat app. It becomes an attachment of that message, for
    channel_attachment_open and channel_attachment_save.
    """
    from botharness.im.inbound import fetch

    grant, message = db.read(reach.grant_for, call, source_event_id)
    files = {defused(file.name): file for file in admission.files_of(message)}
    if name not in files:
        raise NotFound(f"That message has no file {name!r}. It has: {', '.join(files) or 'none'}.")
    attachment = await fetch(intake, connections.require(grant.identity)[1], files[name])
    await db.write(attached.append, source_event_id, attachment.file_id)
    return attachment


@tool(family="bridge", listed=False)
def bridge_share(tx: Transaction, call: ToolCall, /, source_event_id: EventId, channel_id: ChannelId) -> Queued:
    """Place a message that you received from a chat app in one of your Groups, under its sender's name."""
    slug, source = Slug(call.session.owner), reach.visible(tx, call, source_event_id)
    grant = grants.require_in_force(tx, grants.get(tx, source.grant_id))
    if grant.slug != slug or not grants.is_in_group(tx, slug, channel_id):
        raise InvalidInput("You can share what your own identity received, in a Group that you are in.")
    return Queued(channel_id, copies.place(tx, grant, source, channel_id, but_for=slug), "Shared. Nothing was sent.")


@tool(family="bridge", listed=False)
def bridge_targets(db: Reader, call: ToolCall, connections: Connections, /) -> list[Target]:
    """List the chats in Slack, Lark, Telegram or Discord that the Human has authorised for you, with their policies."""
    return [_target(db, connections, grant) for grant in grants.of_bot(db, Slug(call.session.owner))]


@tool(family="bridge", listed=False)
def bridge_post(
    tx: Transaction,
    call: ToolCall,
    secrets: Secrets,
    /,
    target_id: ServiceGrantId,
    body: str,
    request_id: str | None = None,
    attachments: list[FileId] | None = None,
) -> Queued:
    """Post a new message in a chat from bridge_targets. A `request_id` of your own is never posted twice."""
    grant = reach.own_grant(tx, call, target_id)
    return posting.send(
        tx, call, grant, Destination(grant.chat.id), secrets.redact(body), attachments or [], request_id
    )


@tool(family="bridge", listed=False)
def bridge_outbox(
    db: Reader, call: ToolCall, /, message_id: EventId | None = None, limit: Annotated[int, Meta(ge=1, le=20)] = 5
) -> list[ChatSend]:
    """See what became of one message to a chat app, or of your latest. `accepted` is the platform's receipt, not a
    reader's. Never send an `unknown` one again: the Human settles it.
    """
    slug = Slug(call.session.owner)
    found = outbox.about(db, message_id) if message_id else outbox.recent(db, slug, limit)
    sends = (views.send(db, each) for each in found if grants.get(db, each.grant_id).slug == slug)
    return [structs.replace(each, text=shorten(each.text, 200)) for each in sends]


@tool(family="bridge", listed=False)
def bridge_policy_set(
    tx: Transaction,
    call: ToolCall,
    connections: Connections,
    /,
    target_id: ServiceGrantId,
    wake: WakeOn | None = None,
    count: Count | None = None,
    interval_seconds: Seconds | None = None,
    follow_threads: bool | None = None,
) -> Target:
    """Choose when a group chat's collected messages wake you. A mention always does. What you leave out stays.
    Only the Human changes what is collected.
    """
    grant = reach.own_grant(tx, call, target_id)
    changes = PolicyChoices(None, wake, count, interval_seconds, follow_threads).given()
    grants.configure(tx, grant, grant.access, structs.replace(grant.choices, **changes), grant.group_id, "bot")
    return _target(tx, connections, grants.get(tx, grant.id))


@tool(family="bridge", listed=False, guests=AboutMessage)
def bridge_thread_follow(tx: Transaction, call: ToolCall, /, source_event_id: EventId, follow: bool = True) -> str:
    """Be woken by every later message in a message's thread, without a mention; or stop that."""
    grant, message = reach.grant_for(tx, call, source_event_id)
    if not (thread_id := threads.answering(message)):
        raise InvalidInput("That message is in no thread.")
    threads.set_followed(tx, grant, thread_id, follow)
    return "Following." if follow else "Not following."


def _target(db: Reader, connections: Connections, grant: ServiceGrant) -> Target:
    policy = None if grant.person_id else grants.policy_of(db, grant)
    status = connections.health(grant.identity).status
    return Target(grant.id, grant.title, grant.person_id is not None, grant.access, status, policy)
