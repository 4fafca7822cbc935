"""While a Bot has a guest's words before it, it may talk in that guest's chat and do nothing else without the owner.

This holds whatever the guest wrote and whatever the model makes of it, because it goes by the Inbox and not by text.
A Turn serves one chat at a time, so it never gets in the way of the owner's own work.
"""

from pathlib import Path
from typing import Any, NamedTuple, assert_never

import msgspec

from botharness.agent.decisions import rules
from botharness.bots.identity.store import Slug
from botharness.chat.attachments import store as attachments
from botharness.chat.attachments.store import FileId
from botharness.chat.messaging import channels, source_events
from botharness.chat.messaging.admissions import BY_STATE
from botharness.chat.messaging.records import HUMAN, ChannelId, EventId
from botharness.core.guest_use import AboutMessage, GuestUse, Harmless, ReadsChannel, ReadsFile, Replies, Sends
from botharness.core.profile import Profile
from botharness.core.sentences import Sentence
from botharness.core.transaction import Reader
from botharness.engine.sessions import store as sessions
from botharness.engine.sessions.approval import Guard
from botharness.engine.sessions.role_names import ORCHESTRATOR
from botharness.engine.sessions.store import MAIN_ROOM
from botharness.engine.sessions.toolbox import ToolCall
from botharness.engine.sessions.waits import Approval
from botharness.im import copies, grants, quoting, sources, threads

#: The owner made these, or allowed them, word for word.
_STANDING = ("schedule", "goal")


class Guests(NamedTuple):
    """Those of one chat, whose words the Turn has before it."""

    #: The Service Grant of the guest's chat, or the Group in which a guest's message was placed.
    place: str
    title: str
    #: Who last wrote there, for the owner to judge by.
    speaker: str = "a guest"
    #: The owner asks, but a guest's earlier words may be what the model follows.
    for_owner: bool = False


class GuestGuard(Guard):
    def __init__(self, profile: Profile) -> None:
        self._profile = profile

    def objection(self, db: Reader, call: ToolCall, arguments: msgspec.Struct) -> Approval | None:
        use = tool.guest_use(arguments) if (tool := call.toolbox.tools.get(call.tool)) else None
        if call.session.role != ORCHESTRATOR or isinstance(use, Harmless):
            return None
        slug = Slug(call.session.owner)
        given = {name: value for name, value in msgspec.structs.asdict(arguments).items() if value is not None}
        for guests in _guests_in_turn(db, slug):
            if not self._stays_within(db, slug, guests, use):
                approval = _approval_to_use(call.tool, given, guests)
                asks_owner = guests.for_owner and not rules.allows(db, slug, approval)
                return _for_owner(approval, call.tool, guests) if asks_owner else approval
            if not isinstance(use, Replies | Sends):
                continue
            is_for_human = isinstance(use, Sends) and use.channel_id == channels.dm_id(slug)
            if not is_for_human and quoting.repeats_private(db, self._profile, slug, use.body):
                return Approval(
                    action=Sentence(
                        "repeat words from my Memory or our own conversation in {title}", title=guests.title
                    ),
                    detail=use.body,
                    format="text",
                    scope=f"guests {guests.place} quotes",
                    scope_label=Sentence("such quotes for guests in {title}", title=guests.title),
                )
            # In a Group, a Bot has all that it knows before it.
            if (
                isinstance(use, Replies)
                and sessions.room(db, call.session.id) == MAIN_ROOM
                and _can_reply(db, slug, use)
            ):
                return _approval_to_use(call.tool, given, guests)
        return None

    def _stays_within(self, db: Reader, slug: Slug, guests: Guests, use: GuestUse | None) -> bool:
        files = use.files if isinstance(use, Replies | Sends) else ()
        if not all(_is_file_of(db, guests, file_id, unsent=True) for file_id in files):
            return False
        match use:
            case Harmless() | None:
                return use is not None
            case ReadsFile():
                # By its exact path, as a file that is not found is answered with those of a like name elsewhere.
                path = Path(use.path)
                file = attachments.find(db, FileId(path.parent.name))
                is_exact = file and path == attachments.path_of(self._profile, file)
                return bool(is_exact) and _is_file_of(db, guests, path.parent.name, unsent=False)
            case Sends() if use.channel_id in (None, "", channels.dm_id(slug)):
                return True  # It may always answer where it was asked, and tell the Human.
            case Sends() | ReadsChannel():
                return _place_of(db, use.channel_id) == guests.place
            case AboutMessage() | Replies():
                named = use.source_event_id
                return _place_of(db, copies.channel_of(db, named) or _delivered_to(db, slug, named)) == guests.place
            case _:
                assert_never(use)


def _approval_to_use(tool: str, given: dict[str, Any], guests: Guests) -> Approval:
    return Approval(
        action=Sentence("use {tool} for {speaker} in {title}", tool=tool, speaker=guests.speaker, title=guests.title),
        detail=msgspec.json.format(msgspec.json.encode(given)).decode(),
        format="json",
        scope=f"guests {guests.place} {tool}",
        scope_label=Sentence("{tool} for guests in {title}", tool=tool, title=guests.title),
    )


def _for_owner(approval: Approval, tool: str, guests: Guests) -> Approval:
    """A scope of its own, so that "always" opens nothing to the guests themselves."""
    return msgspec.structs.replace(
        approval,
        action=f"use {tool} for you in {guests.title}, where guests have written and can ask about the result",
        scope=f"owner among {approval.scope}",
        scope_label=f"{tool} for you among guests in {guests.title}",
    )


def _can_reply(db: Reader, slug: Slug, reply: Replies) -> bool:
    """If not, the call is refused, and the owner need not be asked."""
    source = sources.find(db, EventId(reply.source_event_id))
    return source is not None and any(each.chat.id == source.message.chat.id for each in grants.of_bot(db, slug))


def _guests_in_turn(db: Reader, slug: Slug) -> list[Guests]:
    sql = f"""
        SELECT admissions.channel_id, source_class, e.author, s.seq NOT NULL, coalesce(s.from_guest, o.from_guest),
               among_guests
        FROM {BY_STATE} JOIN source_events e ON e.seq = admissions.event_seq
        LEFT JOIN im_sources s ON s.event_seq = e.seq
        LEFT JOIN im_copies c ON c.event_seq = e.seq LEFT JOIN im_sources o ON o.seq = c.source_seq
        WHERE state = 'observed' AND bot_slug = ? AND wakes"""
    asked_by_guest, exposed, with_host, in_view = set(), set(), set(), set()
    for channel_id, source_class, author, is_from_chat, from_guest, has_guests in db.rows(sql, (slug,)):
        if has_guests:
            in_view.add(channel_id)
        addressed = source_class != "group-ordinary"
        if from_guest and addressed:
            asked_by_guest.add(channel_id)
        elif (is_from_chat and addressed) or source_events.decode_author(author) == HUMAN:
            with_host.add(channel_id)
        elif from_guest or (source_class not in _STANDING and _is_led_by_guest(db, channel_id)):
            exposed.add(channel_id)
    for_guest = asked_by_guest | (exposed - with_host)
    return [_guests_of(db, each)._replace(for_owner=each not in for_guest) for each in sorted(for_guest | in_view)]


def _is_led_by_guest(db: Reader, channel_id: ChannelId | None) -> bool:
    """In a Group, that lasts until the Human speaks there: a Bot must not do for another what a guest asked of it."""
    if thread := threads.find(db, channel_id):
        return thread.led_by_guest
    sql = """
        SELECT c.event_seq FROM im_copies c JOIN im_sources s ON s.seq = c.source_seq
        WHERE c.group_id = ? AND s.from_guest ORDER BY c.event_seq DESC LIMIT 1"""
    if not (last_guest := db.value(sql, (channel_id,))):
        return False
    sql = """
        SELECT 1 FROM placements p JOIN source_events e ON e.seq = p.event_seq
        WHERE p.channel_id = ?1 AND p.revision > (SELECT revision FROM placements WHERE event_seq = ?2)
        AND e.author ->> 'kind' = 'human' LIMIT 1"""
    return not db.value(sql, (channel_id, last_guest))


def _guests_of(db: Reader, channel_id: ChannelId) -> Guests:
    if not (thread := threads.find(db, channel_id)):
        return Guests(channel_id, channels.name_of(db, channel_id))
    guests, latest = Guests(thread.grant.id, thread.grant.title), sources.latest_in(db, channel_id)
    name = grants.tidy(latest.message.sender.name) if latest and latest.from_guest else ""
    return guests._replace(speaker=f"{name}, a guest") if name else guests


def _place_of(db: Reader, channel_id: str | None) -> str | None:
    return thread.grant.id if (thread := threads.find(db, ChannelId(channel_id or ""))) else channel_id


def _delivered_to(db: Reader, slug: Slug, event_id: str | None) -> ChannelId | None:
    """For a report or a result, which is in no Channel."""
    sql = "SELECT channel_id FROM admissions JOIN source_events e ON e.seq = event_seq WHERE bot_slug = ? AND e.id = ?"
    channel_id: ChannelId | None = db.value(sql, (slug, event_id))
    return channel_id


def _is_file_of(db: Reader, guests: Guests, file_id: str, *, unsent: bool) -> bool:
    """`unsent` also admits the result of an import that the owner allowed for this chat."""
    sql = "SELECT channel_id FROM event_files JOIN placements USING (event_seq) WHERE file_id = ?"
    if any(_place_of(db, channel_id) == guests.place for channel_id in db.column(sql, (file_id,))):
        return True
    sql = f"""
        SELECT channel_id FROM {BY_STATE} JOIN source_events e ON e.seq = event_seq
        WHERE state = 'observed' AND source_class = 'decision' AND instr(e.body, '"fileId":"' || ? || '"')"""
    return unsent and any(_place_of(db, channel_id) == guests.place for channel_id in db.column(sql, (file_id,)))
