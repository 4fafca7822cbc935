"""Tells an Orchestrator of the tools for chat apps only while its Bot has an identity in one."""

from botharness.bots.identity.store import Slug
from botharness.core.tool import Tool
from botharness.core.transaction import Reader
from botharness.engine.sessions.hooks import Briefer, Family, ToolSource
from botharness.engine.sessions.role_names import ORCHESTRATOR
from botharness.engine.sessions.store import Session
from botharness.engine.sessions.toolbox import spec_of
from botharness.im import identities, tools


class BridgeOffer(Briefer, ToolSource):
    is_public = True

    def briefing(self, db: Reader, session: Session) -> str | None:
        names = ", ".join(tool.name for tool in _held(db, session))
        return f"Chat app tools (see tool_help): {names}" if names else None

    def offered(self, db: Reader, session: Session) -> list[Family]:
        return [Family("bridge", [spec_of(tool) for tool in held])] if (held := _held(db, session)) else []


def _held(db: Reader, session: Session) -> list[Tool]:
    has_identity = session.role == ORCHESTRATOR and identities.bound(db, Slug(session.owner))
    return Tool.declared_in(tools) if has_identity else []
