"""Only a Bot that has an account is told of its tools, and no guest gets to see what they would return."""

from typing import get_args

import msgspec

from botharness.bots.identity.store import Slug
from botharness.chat.messaging import audiences, inbox
from botharness.core.errors import Refusal
from botharness.core.transaction import Reader
from botharness.engine.sessions.approval import Guard
from botharness.engine.sessions.hooks import Briefer, Family, ToolSource
from botharness.engine.sessions.role_names import ORCHESTRATOR
from botharness.engine.sessions.store import Session
from botharness.engine.sessions.toolbox import Toolboxes, ToolCall, spec_of
from botharness.tools.accounts import store
from botharness.tools.accounts.mail import watches
from botharness.tools.accounts.store import Account, Kind

_KINDS: tuple[Kind, ...] = get_args(Kind)


class AccountTools(ToolSource):
    def __init__(self, toolboxes: Toolboxes) -> None:
        self._toolboxes = toolboxes

    def offered(self, db: Reader, session: Session) -> list[Family]:
        tools = self._toolboxes[session.role].tools.values()
        kinds = (kind for kind in _KINDS if _usable(db, session, kind))
        return [Family(kind, [spec_of(each) for each in tools if each.family == kind]) for kind in kinds]


class MailBriefer(Briefer):
    declares = ("mail_search",)

    def briefing(self, db: Reader, session: Session) -> str | None:
        if not (accounts := _usable(db, session, "mail")):
            return None
        watched = watches.of_bot(db, Slug(session.owner)) if session.role == ORCHESTRATOR else []
        lines = [f"The Human's email: {_names(accounts)}. tool_help loads more mail tools."]
        return "\n".join(lines + [f"Mail watch {each.id}: {each.filter}" for each in watched])


class CalendarBriefer(Briefer):
    declares = ("calendar_agenda",)

    def briefing(self, db: Reader, session: Session) -> str | None:
        accounts = _usable(db, session, "calendar")
        return f"The Human's calendar: {_names(accounts)}. tool_help loads more calendar tools." if accounts else None


class KeptFromGuests(Guard):
    """It refuses, where other guards ask: one click on a card should not put an inbox before strangers."""

    def objection(self, db: Reader, call: ToolCall, arguments: msgspec.Struct) -> None:
        tool = call.toolbox.tools.get(call.tool)
        if tool and tool.family in _KINDS and _may_reach_guests(db, call.session):
            raise Refusal("private", "Mail and calendars are private, and guests could see this. Ask me in private.")


def _usable(db: Reader, session: Session, kind: Kind) -> list[Account]:
    accounts = store.of_bot(db, session.owner, kind)
    return accounts if accounts and not _may_reach_guests(db, session) else []


def _may_reach_guests(db: Reader, session: Session) -> bool:
    if session.role == ORCHESTRATOR:
        return inbox.has_guests(db, Slug(session.owner))
    # A guest may write in a chat app's thread before the report arrives there.
    origin = db.value("SELECT channel_id FROM session_origins WHERE session_id = ?", (session.root_id,))
    return str(origin).startswith(audiences.OUTSIDE)


def _names(accounts: list[Account]) -> str:
    return ", ".join(each.name for each in accounts)
