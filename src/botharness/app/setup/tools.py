import asyncio
from typing import Annotated, Any

from msgspec import Meta

from botharness.app.setup import model_choice, proposals, settings
from botharness.app.setup.manual import Manual
from botharness.bots.identity import store as bots
from botharness.bots.identity.methods import DisplayName, Persona
from botharness.bots.identity.registry import Registry
from botharness.bots.identity.store import Identity, Slug
from botharness.core.database import Database
from botharness.core.errors import InvalidInput, Refusal
from botharness.core.guest_use import Harmless
from botharness.core.sentences import Sentence
from botharness.core.tool import tool
from botharness.core.transaction import Transaction
from botharness.engine.sessions.approval import Approver
from botharness.engine.sessions.toolbox import ToolCall
from botharness.models.service import Models

#: Checked by `settings.change_of`, whose refusal names the choices.
_SettingName = Annotated[str, Meta(extra_json_schema={"enum": list(settings.SETTINGS)})]
#: Asked for as text, though models also write `true` and `5`.
_SettingValue = Annotated[Any, Meta(description=settings.CHOICES, extra_json_schema={"type": "string"})]


@tool(family="setup", guests=Harmless)
async def manual(call: ToolCall, pages: Manual, /, query: Annotated[str, Meta(max_length=400)]) -> str:
    """Search the BotHarness manual: what you can do, and how the Human turns it on. Use a few English words,
    whatever the Human's language. A page's file name gives the whole page."""
    return await asyncio.to_thread(pages.look_up, query, call.room)


@tool(family="setup")
def propose_setting(
    tx: Transaction, call: ToolCall, approver: Approver, /, setting: _SettingName, value: _SettingValue
) -> str:
    """Change a setting, once the Human approves it on a card."""
    if not isinstance(value, str | int | float):
        raise InvalidInput("Give the value as text.")
    return proposals.make(approver, tx, call, settings.change_of(tx, Slug(call.session.owner), setting, str(value)))


@tool(family="setup", effects=True)
async def propose_model(
    call: ToolCall, db: Database, models: Models, approver: Approver, /, model: Annotated[str, Meta(max_length=500)]
) -> str:
    """Move yourself to another model, once the Human approves it on a card. `model` is provider:model, or default."""
    slug = Slug(call.session.owner)
    route = await model_choice.route_named(models, db.read(model_choice.current_route, models, slug), model)
    return await db.write(
        lambda tx: proposals.make(approver, tx, call, model_choice.change_to(tx, models, slug, route))
    )


@tool(family="setup", effects=True)
async def propose_bot(
    call: ToolCall, db: Database, registry: Registry, approver: Approver, /, name: DisplayName, persona: Persona
) -> str:
    """Create a new Bot, once the Human approves it on a card. `persona` tells it who it is and what its job is."""
    identity, persona = Identity.typed(name, [], ""), persona.strip()
    name = identity.display_name
    if name.casefold() in (bot.identity.display_name.casefold() for bot in db.read(bots.every)):
        raise Refusal("duplicate", f"There is already a Bot named {name}. Choose another name.")
    detail = Sentence("Name: {name}\nPersona: {persona}", name=name, persona=persona or Sentence("none"))
    proposals.require(approver, call, Sentence("create a Bot named {name}", name=name), detail)
    slug = await registry.create(identity, persona)
    return f"Created {name} ({slug}). It uses the default model, and has none of your folders or access."
