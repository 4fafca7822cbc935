"""Tells a Session of a hand's tools only while its Bot has Access."""

from botharness.bots.store import Slug
from botharness.core.tool import Tool
from botharness.core.transaction import Reader
from botharness.hands import store
from botharness.hands.hand import Hand
from botharness.sessions.hooks import Briefer, Family, ToolSource
from botharness.sessions.store import Session
from botharness.sessions.toolbox import spec_of


class Offers(Briefer, ToolSource):
    def __init__(self, hands: list[Hand]) -> None:
        self._hands = hands

    def briefing(self, db: Reader, session: Session) -> str | None:
        return "\n".join(
            f"{hand.name.title()} tools (see tool_help): {', '.join(tool.name for tool in _tools(hand))}. "
            + hand.guidance(db, Slug(session.owner))
            for hand in self._held(db, session)
        )

    def offered(self, db: Reader, session: Session) -> list[Family]:
        return [Family(hand.name, [spec_of(tool) for tool in _tools(hand)]) for hand in self._held(db, session)]

    def _held(self, db: Reader, session: Session) -> list[Hand]:
        return [hand for hand in self._hands if store.has_access(db, Slug(session.owner), hand.name)]


def _tools(hand: Hand) -> list[Tool]:
    return Tool.declared_in(hand.tools())
