from botharness.bots.identity.store import Slug
from botharness.chat.commands import Command, CommandResult, Commands
from botharness.core.method import method
from botharness.core.records import Record


class CommandList(Record, frozen=True):
    commands: list[Command]


@method
async def command_list(commands: Commands, /, slug: Slug) -> CommandList:
    """The slash commands that a Bot takes: the built-in ones, and then its skills."""
    return CommandList(await commands.of(slug))


@method
async def command_run(commands: Commands, /, slug: Slug, text: str) -> CommandResult:
    """Runs what the Human typed, such as `/status`, also during a Turn. The model sees neither it nor its `answer`.

    For a skill, or text that is no command, it does nothing and returns a `message` to pass to `channelSend`.
    """
    return await commands.run(slug, text)
