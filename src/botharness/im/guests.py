"""While a Bot has a guest's words before it, it may talk in that guest's chat and do nothing else without the owner.

This holds whatever the guest wrote and whatever the model makes of it, because it goes by the Inbox and not by text.
A Turn serves one chat at a time, so it never gets in the way of the owner's own work.
"""

from pathlib import Path
from typing import Any, NamedTuple

import msgspec

from botharness.agent.decisions import rules
from botharness.bots.identity.store import Slug
from botharness.chat.attachments import store as attachments
from botharness.chat.attachments.store import FileId
from botharness.chat.messaging import channels, source_events
from botharness.chat.messaging.inbox import BY_STATE
from botharness.chat.messaging.records import HUMAN, ChannelId
from botharness.core.profile import Profile
from botharness.core.transaction import Reader
from botharness.engine.sessions import store as sessions
from botharness.engine.sessions.approval import Guard
from botharness.engine.sessions.role_names import ORCHESTRATOR
from botharness.engine.sessions.store import MAIN_ROOM
from botharness.engine.sessions.toolbox import ToolCall
from botharness.engine.sessions.waits import Approval
from botharness.im import copies, grants, quoting, sources, threads

#: They read nothing private and change nothing. Skills are how the Bot does its job.
_HARMLESS = frozenset(("sleep", "tool_help", "manual", "ask_user_question", "web_search", "skill_search", "skill_read"))
#: Each names a message or a Channel, and is free if that is in the guest's chat.
_ABOUT_THE_CHAT = frozenset(
    (
        "bridge_attachment_save",
        "bridge_context",
        "bridge_read",
        "bridge_reply",
        "bridge_reply_file",
        "bridge_thread_follow",
        "channel_attachment_open",
        "channel_read",
        "channel_read_image",
        "channel_send",
        "inbox_read",
    )
)
_REPLIES = ("bridge_reply", "bridge_reply_file")
#: The owner made these, or allowed them, word for word.
_STANDING = ("schedule", "goal")


class Visit(NamedTuple):
    #: The Service Grant of the guest's chat, or the Group in which a guest's message was placed.
    place: str
    title: str
    #: Who last wrote there, for the owner to judge by.
    guest: str = "a guest"
    #: The owner asks, but a guest's earlier words may be what the model follows.
    for_owner: bool = False


class GuestGuard(Guard):
    def __init__(self, profile: Profile) -> None:
        self._profile = profile

    def objection(self, db: Reader, call: ToolCall, arguments: msgspec.Struct) -> Approval | None:
        if call.session.role != ORCHESTRATOR or call.tool in _HARMLESS:
            return None
        slug = Slug(call.session.owner)
        given = {name: value for name, value in msgspec.structs.asdict(arguments).items() if value is not None}
        for visit in _visits(db, slug):
            if not self._stays_within(db, slug, visit, call.tool, given):
                approval = _approval_to_use(call.tool, given, visit)
                asks_owner = visit.for_owner and not rules.allows(db, slug, approval)
                return _for_owner(approval, call.tool, visit) if asks_owner else approval
            is_for_guest = "body" in given and given.get("channel_id") != channels.dm_id(slug)
            if is_for_guest and quoting.repeats_private(db, self._profile, slug, given["body"]):
                return Approval(
                    action=f"repeat words from my Memory or our own conversation in {visit.title}",
                    detail=given["body"],
                    format="text",
                    scope=f"guests {visit.place} quotes",
                    scope_label=f"such quotes for guests in {visit.title}",
                )
            # In a Group, a Bot has all that it knows before it.
            if (
                call.tool in _REPLIES
                and sessions.room(db, call.session.id) == MAIN_ROOM
                and _can_reply(db, slug, given)
            ):
                return _approval_to_use(call.tool, given, visit)
        return None

    def _stays_within(self, db: Reader, slug: Slug, visit: Visit, tool: str, given: dict[str, Any]) -> bool:
        if tool == "read":
            # By its exact path, as a file that is not found is answered with those of a like name elsewhere.
            path = Path(given["path"])
            file = attachments.find(db, FileId(path.parent.name))
            is_exact = file and path == attachments.path_of(self._profile, file)
            return bool(is_exact) and _is_file_of(db, visit, path.parent.name, unsent=False)
        if tool not in _ABOUT_THE_CHAT or given.get("mention_bot_ids") or given.get("access") == "edit-original":
            return False
        files = [given["file_id"]] if tool == "bridge_reply_file" else given.get("attachments", ())
        if not all(_is_file_of(db, visit, file_id, unsent=True) for file_id in files):
            return False
        if tool == "channel_send":
            # With no Channel it answers where it was asked. It may always tell the Human.
            channel_id = given.get("channel_id")
            return channel_id in (None, "", channels.dm_id(slug)) or _place_of(db, channel_id) == visit.place
        if tool == "channel_read":
            return _place_of(db, given.get("channel_id")) == visit.place
        named = given.get("source_event_id") or given.get("message_id")
        return _place_of(db, copies.channel_of(db, named) or _delivered_to(db, slug, named)) == visit.place


def _approval_to_use(tool: str, given: dict[str, Any], visit: Visit) -> Approval:
    return Approval(
        action=f"use {tool} for {visit.guest} in {visit.title}",
        detail=msgspec.json.format(msgspec.json.encode(given)).decode(),
        format="json",
        scope=f"guests {visit.place} {tool}",
        scope_label=f"{tool} for guests in {visit.title}",
    )


def _for_owner(approval: Approval, tool: str, visit: Visit) -> Approval:
    """A scope of its own, so that "always" opens nothing to the guests themselves."""
    return msgspec.structs.replace(
        approval,
        action=f"use {tool} for you in {visit.title}, where guests have written and can ask about the result",
        scope=f"owner among {approval.scope}",
        scope_label=f"{tool} for you among guests in {visit.title}",
    )


def _can_reply(db: Reader, slug: Slug, given: dict[str, Any]) -> bool:
    """If not, the call is refused, and the owner need not be asked."""
    source = sources.find(db, given["source_event_id"])
    return source is not None and any(each.chat.id == source.message.chat.id for each in grants.of_bot(db, slug))


def _visits(db: Reader, slug: Slug) -> list[Visit]:
    sql = f"""
        SELECT admissions.channel_id, source_class, e.author, s.seq NOT NULL, coalesce(s.from_guest, o.from_guest),
               among_guests
        FROM {BY_STATE} JOIN source_events e ON e.seq = admissions.event_seq
        LEFT JOIN im_sources s ON s.event_seq = e.seq
        LEFT JOIN im_copies c ON c.event_seq = e.seq LEFT JOIN im_sources o ON o.seq = c.source_seq
        WHERE state = 'observed' AND bot_slug = ? AND wakes"""
    asked_by_guest, exposed, with_host, in_view = set(), set(), set(), set()
    for channel_id, source_class, author, is_from_chat, from_guest, among_guests in db.rows(sql, (slug,)):
        if among_guests:
            in_view.add(channel_id)
        addressed = source_class != "group-ordinary"
        if from_guest and addressed:
            asked_by_guest.add(channel_id)
        elif (is_from_chat and addressed) or source_events.decode_author(author) == HUMAN:
            with_host.add(channel_id)
        elif from_guest or (source_class not in _STANDING and _is_led_by_guest(db, channel_id)):
            exposed.add(channel_id)
    for_guest = asked_by_guest | (exposed - with_host)
    return [_visit(db, each)._replace(for_owner=each not in for_guest) for each in sorted(for_guest | in_view)]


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


def _visit(db: Reader, channel_id: ChannelId) -> Visit:
    if not (thread := threads.find(db, channel_id)):
        return Visit(channel_id, channels.name_of(db, channel_id))
    visit, latest = Visit(thread.grant.id, thread.grant.title), sources.latest_in(db, channel_id)
    name = grants.tidy(latest.message.sender.name) if latest and latest.from_guest else ""
    return visit._replace(guest=f"{name}, a guest") if name else visit


def _place_of(db: Reader, channel_id: ChannelId | None) -> str | None:
    return thread.grant.id if (thread := threads.find(db, channel_id)) else channel_id


def _delivered_to(db: Reader, slug: Slug, event_id: str | None) -> ChannelId | None:
    """For a report or a result, which is in no Channel."""
    sql = "SELECT channel_id FROM admissions JOIN source_events e ON e.seq = event_seq WHERE bot_slug = ? AND e.id = ?"
    channel_id: ChannelId | None = db.value(sql, (slug, event_id))
    return channel_id


def _is_file_of(db: Reader, visit: Visit, file_id: str, *, unsent: bool) -> bool:
    """`unsent` also admits the result of an import that the owner allowed for this chat."""
    sql = "SELECT channel_id FROM event_files JOIN placements USING (event_seq) WHERE file_id = ?"
    if any(_place_of(db, channel_id) == visit.place for channel_id in db.column(sql, (file_id,))):
        return True
    sql = f"""
        SELECT channel_id FROM {BY_STATE} JOIN source_events e ON e.seq = event_seq
        WHERE state = 'observed' AND source_class = 'decision' AND instr(e.body, '"fileId":"' || ? || '"')"""
    return unsent and any(_place_of(db, channel_id) == visit.place for channel_id in db.column(sql, (file_id,)))
