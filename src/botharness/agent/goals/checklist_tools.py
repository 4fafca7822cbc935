"""A Session's tools for keeping its place in work of many steps."""

from botharness.agent.goals import checklists
from botharness.agent.goals.checklists import Items
from botharness.core.text import shorten_middle
from botharness.core.tool import tool
from botharness.core.transaction import Reader, Transaction
from botharness.engine.sessions.toolbox import ToolCall


@tool(family="checklist")
def todo_write(tx: Transaction, call: ToolCall, /, items: Items) -> str:
    """Replace your whole checklist. Keep one for work of many steps: the Human sees it, and you never forget it."""
    checklists.put(tx, call.session, items)
    return f"{sum(item.state == 'done' for item in items)} of {len(items)} done."


@tool(family="checklist")
def todo_read(db: Reader, call: ToolCall, /) -> str:
    """Read your checklist."""
    return shorten_middle(checklists.spell(checklists.get(db, call.session.id)), call.room) or "It is empty."
