"""Tells an Orchestrator what it runs on. It is in every conversation, so every word counts."""

from botharness.agent.orchestrator.role import Orchestrator
from botharness.bots.identity.store import Slug
from botharness.core.errors import Refusal
from botharness.core.text import shorten
from botharness.core.transaction import Reader
from botharness.engine.sessions.hooks import Briefer, Router
from botharness.engine.sessions.role_names import ORCHESTRATOR
from botharness.engine.sessions.store import MAIN_ROOM, Session
from botharness.engine.sessions.turn import room_to_open
from botharness.im import identities
from botharness.tools.gui import store as gui
from botharness.tools.mcp import store as mcp

_LONGEST_MODEL = 80


class SetupBriefer(Briefer):
    def __init__(self, router: Router, role: Orchestrator) -> None:
        self._role = role
        self._router = router

    def briefing(self, db: Reader, session: Session) -> str | None:
        # A side room's prompt is written before the Session has entered that room.
        if session.role != ORCHESTRATOR or room_to_open(db, session, self._role) != MAIN_ROOM:
            return None
        model, off = self._model(db, session), _turned_off(db, Slug(session.owner))
        sentences = (
            f"You run on BotHarness, with the model {model}." if model else "You run on BotHarness.",
            off and f"Off, but can be turned on: {', '.join(off)}.",
            'See tool_help "manual".',
        )
        return " ".join(sentence for sentence in sentences if sentence)

    def _model(self, db: Reader, session: Session) -> str | None:
        try:
            routes = self._router.routes(db, session)
        except Refusal:  # The Turn reports it.
            return None
        if not routes:
            return None
        provider, model = routes[0].provider, routes[0].model
        if model.endswith(".gguf"):
            model = model.rpartition("/")[2]
        return shorten(f"{provider}:{model}", _LONGEST_MODEL)


def _turned_off(db: Reader, slug: Slug) -> list[str]:
    in_use = {
        "Browser": gui.has_access(db, slug, "browser"),
        "Computer": gui.has_access(db, slug, "computer"),
        "MCP servers": mcp.enabled_for(db, slug),
        "chat apps": identities.bound(db, slug),
    }
    return [name for name, used in in_use.items() if not used]
