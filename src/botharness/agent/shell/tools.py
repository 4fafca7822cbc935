from typing import Annotated

from msgspec import Meta

from botharness.agent.shell.service import Shell
from botharness.core.tool import described, tool
from botharness.engine.sandbox.command import Command
from botharness.engine.sessions.toolbox import ToolCall

_RARE = ("network", "timeout_seconds", "git_settings", "unsandboxed")


@tool(effects=True, rare=_RARE)
async def bash(
    call: ToolCall,
    shell: Shell,
    /,
    command: Annotated[str, described("The command to run")],
    workdir: Annotated[str, described("The folder to run it in")] = "",
    network: bool = False,
    timeout_seconds: Annotated[float, Meta(gt=0, le=3600)] = 120,
    git_settings: bool = False,
    unsandboxed: bool = False,
) -> str:
    """Run a shell command or script, such as sh, python, git, mv to rename or rm to delete.

    It runs in a sandbox with your folders, $TMPDIR and no network, and nothing that it starts outlives it.
    The Human is asked for `network`, `git_settings` (changing Git hooks or config) or `unsandboxed`.
    """
    wanted = Command(
        text=command,
        workdir=workdir,
        timeout_seconds=timeout_seconds,
        network=network,
        git_settings=git_settings,
        unsandboxed=unsandboxed,
    )
    ended = await shell.call(call, wanted)
    if any(name in note for note in ended.notes for name in _RARE):
        call.declare_in_full()
    return ended.told()
