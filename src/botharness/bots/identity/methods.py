from typing import Annotated

from msgspec import Meta

from botharness.bots.identity import store
from botharness.bots.identity.closer import Closer
from botharness.bots.identity.directory import Bot, Directory, OneBot
from botharness.bots.identity.registry import Registry
from botharness.bots.identity.store import Identity, Slug
from botharness.bots.soul.core_files import BUDGETS, SOUL
from botharness.core.database import Database
from botharness.core.errors import checking
from botharness.core.method import method, method_named
from botharness.core.records import Arguments, Record
from botharness.core.transaction import Transaction

DisplayName = Annotated[str, Meta(max_length=80)]
Roles = Annotated[list[Annotated[str, Meta(max_length=60)]], Meta(max_length=16)]
Description = Annotated[str, Meta(max_length=2000)]
Persona = Annotated[str, Meta(max_length=BUDGETS[SOUL])]


class BotPatch(Arguments, frozen=True):
    """A field that is left out stays as it is. An empty one is cleared."""

    display_name: DisplayName | None = None
    roles: Roles | None = None
    description: Description | None = None
    persona: Persona | None = None
    #: The persona as it was read. If it has changed since, `persona` is refused as `memory-changed`.
    expected_persona: str | None = None


class Bots(Record, frozen=True):
    bots: list[Bot]


class PersonaText(Record, frozen=True):
    persona: str


@method
async def open_bot(registry: Registry, directory: Directory, /) -> OneBot:
    """The Profile's default Bot, created on first use. Racing and repeated calls all get the same one."""
    return directory.one(await registry.default_bot())


@method
async def create(
    registry: Registry,
    directory: Directory,
    /,
    display_name: DisplayName,
    persona: Persona = "",
    roles: Roles | None = None,
    description: Description = "",
) -> OneBot:
    """Creates a Bot and its Memory. `persona` becomes its SOUL.md."""
    return directory.one(await registry.create(Identity.typed(display_name, roles or [], description), persona))


@method
async def create_from_git(
    registry: Registry,
    directory: Directory,
    /,
    git_url: Annotated[str, Meta(max_length=2000)],
    display_name: DisplayName = "",
    roles: Roles | None = None,
    description: Description = "",
) -> OneBot:
    """Creates a Bot whose Memory is a clone, over HTTPS or SSH with the Host's own credentials.

    What is left out comes from its `.botharness/bot.json`, or else its address. A failed clone leaves nothing.
    """
    with checking("gitUrl"):
        return directory.one(await registry.create_from_git(git_url, display_name, roles or [], description))


@method_named("list")
def list_bots(directory: Directory, /, query: str = "") -> Bots:
    """Bots, oldest first. `query` is looked for in the slug, name, roles and description."""
    wanted = query.strip().casefold()
    return Bots(
        [
            bot
            for bot in directory.every()
            if wanted in "\n".join((bot.slug, bot.display_name, *bot.roles, bot.description)).casefold()
        ]
    )


@method
def get(directory: Directory, /, slug: Slug) -> OneBot:
    """One Bot. `aggregateState` is `idle` only when none of its Sessions runs or is about to."""
    return directory.one(slug)


@method
async def persona(registry: Registry, /, slug: Slug) -> PersonaText:
    """The text of a Bot's SOUL.md, or of its PERSONA.md if it has only that."""
    return PersonaText(await registry.persona(slug))


@method
async def update(db: Database, registry: Registry, directory: Directory, /, slug: Slug, patch: BotPatch) -> OneBot:
    """Changes a Bot, which is told at its next step. A new persona is committed to its Memory."""

    def apply(tx: Transaction) -> None:
        old = store.get(tx, slug).identity
        identity = Identity.typed(
            old.display_name if patch.display_name is None else patch.display_name,
            old.roles if patch.roles is None else patch.roles,
            old.description if patch.description is None else patch.description,
        )
        store.set_identity(tx, slug, identity)

    await db.write(apply)
    if patch.persona is not None:
        await registry.set_persona(slug, patch.persona, patch.expected_persona)
    return directory.one(slug)


@method
async def pause(db: Database, directory: Directory, /, slug: Slug) -> OneBot:
    """Holds a Bot before its next model request. Its messages are kept, and its Assignments go on."""
    await db.write(store.set_paused, slug, True)
    return directory.one(slug)


@method
async def resume(db: Database, directory: Directory, /, slug: Slug) -> OneBot:
    """Lets a paused Bot carry on, and read the messages that came meanwhile."""
    await db.write(store.set_paused, slug, False)
    return directory.one(slug)


@method
async def archive(closer: Closer, directory: Directory, /, slug: Slug) -> OneBot:
    """Closes a Bot to messages, turns off its schedules and goals, and stops all its work. Nothing is erased."""
    await closer.archive(slug)
    return directory.one(slug)


@method
async def activate(closer: Closer, directory: Directory, /, slug: Slug) -> OneBot:
    """Opens an archived or restored Bot to new messages. Nothing that was stopped or turned off resumes."""
    await closer.activate(slug)
    return directory.one(slug)
