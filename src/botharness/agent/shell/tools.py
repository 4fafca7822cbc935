from typing import Annotated

from msgspec import Meta

from botharness.agent.shell.service import Attendant, Shell
from botharness.core.tool import described, tool
from botharness.engine.sandbox.command import Command
from botharness.engine.sessions.toolbox import ToolCall

_RARE = ("network", "timeout_seconds", "git_settings", "unsandboxed", "reveal")


@tool(effects=True, rare=_RARE)
async def bash(
    call: ToolCall,
    shell: Shell,
    attendant: Attendant,
    /,
    command: Annotated[str, described("The command to run")],
    workdir: Annotated[str, described("The folder to run it in")] = "",
    network: bool = False,
    timeout_seconds: Annotated[float, Meta(gt=0, le=3600)] = 120,
    git_settings: bool = False,
    unsandboxed: bool = False,
    reveal: tuple[str, ...] = (),
) -> str:
    """Run a shell command or script, such as sh, python, git, mv to rename or rm to delete.

    It runs in a sandbox with your folders, $TMPDIR and a lasting home, and nothing that it starts outlives it.
    HTTP and HTTPS just work: the Human is asked about each new site. They are also asked for `network` (all of it),
    `git_settings` (changing Git hooks or config), `unsandboxed`, and the secrets to `reveal` in the clear.
    """
    wanted = Command(
        text=command,
        workdir=workdir,
        timeout_seconds=timeout_seconds,
        network=network,
        git_settings=git_settings,
        unsandboxed=unsandboxed,
        reveal=reveal,
    )
    ended = await attendant.attend(call, wanted, lambda: shell.call(call, wanted))
    if any(name in note for note in ended.notes for name in _RARE):
        call.declare_in_full()
    return ended.told(briefly=True)
