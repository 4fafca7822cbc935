import asyncio
from typing import Annotated

from botharness.agent.memory import about_human, edits
from botharness.agent.memory.edits import Edit
from botharness.bots.identity import store as bots
from botharness.bots.soul import core_files
from botharness.core.database import Database
from botharness.core.errors import NotFound, Refusal
from botharness.core.profile import Profile
from botharness.core.secrets import Secrets
from botharness.core.text import one_line, require_body
from botharness.core.tool import described, tool
from botharness.core.transaction import Transaction
from botharness.engine.sessions.toolbox import ToolCall

_SHARING = " If it is the Human's own name, language, diet or home, about_human_note tells their other Bots."


@tool(effects=True)
async def add_to_memory(  # A small model confuses `remember` with `recall`, and `save_…` with `write`.
    call: ToolCall,
    db: Database,
    profile: Profile,
    secrets: Secrets,
    /,
    fact: Annotated[str, described("The fact to remember")],
) -> str:
    """Remember (记住) a fact about the user. Use it when they say remember, note, keep in mind, or do not forget.

    It is added to MEMORY.md. To change or remove one, edit that file.
    """
    require_body(fact, "The fact")
    await asyncio.to_thread(core_files.add_fact, profile.memory(call.session.owner), secrets.redact(fact))
    has_colleagues = call.request and len(db.read(bots.every)) > 1
    return f"Saved in {core_files.MEMORY}." + _SHARING * bool(has_colleagues)


@tool(family="memory")
def about_human_note(
    call: ToolCall,
    tx: Transaction,
    secrets: Secrets,
    /,
    fact: str,
    replaces: Annotated[str, described("The line under 'About the Human' that is now wrong")] = "",
) -> str:
    """Tell all the Human's Bots a fact about the Human themself: their name, language, diet or places."""
    require_body(fact, "The fact")
    if not call.request:  # What one Bot read on a web page must not reach the prompts of all.
        raise Refusal("forbidden", "This is only for what the Human has just told you in their DM.")
    text, wrong = about_human.get(tx), replaces.strip().removeprefix("- ")
    old = next((line for line in text.splitlines() if line.strip().removeprefix("- ") == wrong), None)
    if wrong and not old:
        raise NotFound("There is no such line. Give it exactly as it is under 'About the Human'.")
    about_human.put(tx, edits.applied(text, Edit(one_line(secrets.redact(fact)), old or None)))
    return "Saved."
