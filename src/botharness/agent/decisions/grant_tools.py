import asyncio
from pathlib import Path
from typing import Annotated

from msgspec import Meta

from botharness.agent.decisions import store
from botharness.bots.access import folders, grants
from botharness.bots.access.folders import RemoteFolders
from botharness.bots.identity.store import Slug
from botharness.chat.messaging.cards import GrantRequestCard
from botharness.core.database import Database
from botharness.core.errors import InvalidInput
from botharness.core.profile import Profile
from botharness.core.secrets import Secrets
from botharness.core.sentences import Sentence
from botharness.core.tool import tool
from botharness.engine.files.addresses import Address
from botharness.engine.sessions.toolbox import ToolCall


@tool(family="grants")
async def request_workspace_grant(
    call: ToolCall,
    db: Database,
    profile: Profile,
    remote: RemoteFolders,
    secrets: Secrets,
    /,
    reason: Annotated[str, Meta(min_length=1, max_length=2000)],
    path: Annotated[str, Meta(max_length=4096)] = "",
) -> str:
    """Ask the Human for a folder, or to make a read-only one writable. Give its full `path` if you know it."""
    reason = secrets.redact(reason)
    if not path.strip():
        asked = Sentence("May I have a folder? {reason}", reason=reason)
        raise store.asking(call, GrantRequestCard(call.session.id, reason), asked)
    try:
        folder = await folders.grantable(profile, remote, path, or_file=True)
    except InvalidInput as error:
        raise InvalidInput(f"{error.message} Or leave `path` out, and the Human chooses the folder.") from error
    held = [grant for grant in db.read(grants.active, Slug(call.session.owner)) if grant.contains(str(folder))]
    if writable := next((grant for grant in held if grant.writable), None):
        return f"You can already read and change {folder} (grant_id {writable.id}). Go ahead."
    home = Address(None, str(await asyncio.to_thread(Path.home().resolve)))
    card = GrantRequestCard(call.session.id, reason, str(folder), bool(held), folder.contains(home))
    asked = (
        Sentence("May I change files in {folder}?", folder=folder)
        if held
        else Sentence("May I have the folder {folder}?", folder=folder)
    )
    raise store.asking(call, card, Sentence("{question}\n{detail}", question=asked, detail=reason))
