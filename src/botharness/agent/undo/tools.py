from botharness.agent.undo import telling
from botharness.agent.undo.keeper import Keeper
from botharness.agent.undo.undoer import Undoer
from botharness.bots.identity.store import Slug
from botharness.core.tool import tool
from botharness.core.transaction import Reader
from botharness.engine.sessions.hooks import FamilyFilter
from botharness.engine.sessions.store import Session
from botharness.engine.sessions.toolbox import ToolCall


@tool(family="undo", effects=True)
async def undo_changes(call: ToolCall, undoer: Undoer, /) -> str:
    """Undo your latest change to the user's folders: restore the files that you edited or deleted, and remove those
    that you added. Each call goes one change further back.
    """
    return telling.summary(await undoer.undo(Slug(call.session.owner), by_bot=True))


class WithoutChanges(FamilyFilter):
    def __init__(self, keeper: Keeper) -> None:
        self._keeper = keeper

    def useless(self, db: Reader, session: Session) -> tuple[str, ...]:
        return () if session.owner in self._keeper.owners else ("undo",)
