"""Shows an answer, or the body of a `channel_send`, while the model is still writing it. Drafts are never stored."""

import asyncio
import re
from contextlib import suppress

import msgspec

from botharness.agent.orchestrator import answers
from botharness.agent.orchestrator.tools import channel_send
from botharness.bots.identity.store import Slug
from botharness.chat.messaging import channels, destinations
from botharness.chat.messaging.records import BotAuthor, ChannelBroadcast, ChannelId
from botharness.chat.messaging.sending import MessagePlaced
from botharness.core.database import Database
from botharness.core.events import Events
from botharness.core.ids import new_id
from botharness.core.regex import lazy_regex
from botharness.core.secrets import Secrets
from botharness.core.transaction import Reader
from botharness.engine.sessions.markup import without_tags
from botharness.engine.sessions.role_names import ORCHESTRATOR
from botharness.engine.sessions.status import StatusSet, Streamed
from botharness.models import markup

#: Each update carries the whole text, so they are spaced out. A response quicker than this has no draft at all.
_UPDATE_SECONDS = 0.04
#: And further apart, by as much again, for each so many characters.
_SLOWER_AFTER = 10_000
_FINAL_TEXT = -1

#: The characters of a JSON string, up to its end or to an escape that is not yet whole.
_CHARACTERS = r'((?:[^"\\]++|\\[^u]|\\u(?![dD][89abAB])\w{4}|\\u\w{4}\\u\w{4})*+)'
_BODY = lazy_regex(rf'"body"\s*:\s*"{_CHARACTERS}')
_CHANNEL = lazy_regex(rf'"channel_id"\s*:\s*"{_CHARACTERS}"')


class Draft(ChannelBroadcast, frozen=True):
    """The text so far of a message that a Bot is writing. Never replayed."""

    topic = "channel/draft"
    draft_id: str
    bot_slug: Slug
    body: str


class DraftSettled(ChannelBroadcast, frozen=True):
    """The draft became the message just before this event."""

    topic = "channel/draft-settled"
    draft_id: str


class DraftAbandoned(ChannelBroadcast, frozen=True):
    """The draft will not be sent."""

    topic = "channel/draft-abandoned"
    draft_id: str


class _Writing(msgspec.Struct):
    streamed: Streamed
    update: asyncio.TimerHandle | None = None
    #: By the position of their call, or `_FINAL_TEXT`.
    shown: dict[int, Draft] = msgspec.field(default_factory=dict)


class Drafts:
    def __init__(self, db: Database, events: Events, secrets: Secrets) -> None:
        self._db = db
        self._events = events
        self._secrets = secrets
        self._writing: dict[Slug, _Writing] = {}
        events.subscribe(Streamed, self._on_streamed)
        events.subscribe(MessagePlaced, self._on_message)
        events.subscribe(StatusSet, self._on_status)

    def _on_streamed(self, event: Streamed) -> None:
        if event.session.role == ORCHESTRATOR:
            slug = Slug(event.session.owner)
            writing = self._writing.setdefault(slug, _Writing(event))
            writing.streamed = event
            if writing.update is None:
                pause = _UPDATE_SECONDS * (1 + sum(len(each.body) for each in writing.shown.values()) // _SLOWER_AFTER)
                writing.update = asyncio.get_running_loop().call_later(pause, self._show, slug, writing)

    def _on_message(self, event: MessagePlaced) -> None:
        author = event.message.author
        if isinstance(author, BotAuthor) and (writing := self._writing.get(author.slug)):
            if writing.update:
                writing.update.cancel()
            for position, draft in writing.shown.items():
                if draft.channel_id == event.channel_id and draft.body in event.message.body:
                    del writing.shown[position]
                    self._events.publish(DraftSettled(draft.channel_id, draft.draft_id))
                    break

    def _on_status(self, event: StatusSet) -> None:
        # While the response's calls are being run, a send among them may still come.
        if event.session.role != ORCHESTRATOR or event.status.state == "working":
            return
        if writing := self._writing.pop(Slug(event.session.owner), None):
            if writing.update:
                writing.update.cancel()
            for draft in writing.shown.values():
                self._events.publish(DraftAbandoned(draft.channel_id, draft.draft_id))

    def _show(self, slug: Slug, writing: _Writing) -> None:
        writing.update = None
        for position, (text, channel_id) in self._db.read(_being_written, slug, writing.streamed).items():
            body, before = self._secrets.redact_unfinished(without_tags(text)), writing.shown.get(position)
            if before and (before.channel_id != channel_id or not body):
                self._events.publish(DraftAbandoned(before.channel_id, writing.shown.pop(position).draft_id))
                before = None
            if body and channel_id and not (before and before.body == body):
                writing.shown[position] = Draft(channel_id, before.draft_id if before else new_id(), slug, body)
                self._events.publish(writing.shown[position])


def _being_written(db: Reader, slug: Slug, streamed: Streamed) -> dict[int, tuple[str, ChannelId | None]]:
    """Each message so far, and where it would go. Text stops being one as soon as a call follows it."""
    text = "" if streamed.calls else markup.visible("".join(streamed.text))
    messages = {_FINAL_TEXT: (text, answers.destination(db, slug) if text else None)}
    for position, call in enumerate(streamed.calls):
        if call.name == channel_send.name:
            channel_id = _destination(db, slug, _string_so_far(_CHANNEL, call.arguments))
            messages[position] = _string_so_far(_BODY, call.arguments), channel_id
    return messages


def _string_so_far(member: re.Pattern[str], arguments: str) -> str:
    if found := member.search(arguments):
        with suppress(msgspec.DecodeError):
            return msgspec.json.decode(f'"{found[1]}"', type=str)
    return ""


def _destination(db: Reader, slug: Slug, named: str) -> ChannelId | None:
    channel_id = ChannelId(named) or destinations.beyond_doubt(db, slug)
    return channel_id if channel_id and channels.is_member(db, channel_id, slug) else None
