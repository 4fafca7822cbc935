import asyncio
from typing import Annotated

from botharness.bots.soul import core_files
from botharness.core.profile import Profile
from botharness.core.secrets import Secrets
from botharness.core.text import require_body
from botharness.core.tool import described, tool
from botharness.engine.sessions.toolbox import ToolCall


@tool(effects=True)
async def remember(
    call: ToolCall, profile: Profile, secrets: Secrets, /, fact: Annotated[str, described("The fact to remember")]
) -> str:
    """Remember (记住) a fact, so as not to forget it. Use it when asked to remember, note or keep something in mind.

    It is added to MEMORY.md. To change or remove one, edit that file.
    """
    require_body(fact, "The fact")
    file = await asyncio.to_thread(core_files.add_fact, profile.memory(call.session.owner), secrets.redact(fact))
    if file.left_out:
        return f"Saved, but {file.name} is now over {file.budget} characters, and its end will be cut. Shorten it."
    return f"Saved in {file.name}."
