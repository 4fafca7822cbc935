"""Runs a command on this machine, be it the Host or a worker. It knows nothing of Sessions, and asks nobody."""

import asyncio
import signal
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any, ClassVar
from weakref import WeakValueDictionary

import msgspec

from botharness.core.clock import Clock
from botharness.core.errors import InvalidInput, Refusal
from botharness.core.profile import Profile
from botharness.core.services import Environment, Lifecycle, Services
from botharness.engine.files import env_files
from botharness.engine.files.files import as_refusal
from botharness.engine.files.roots import Roots
from botharness.engine.files.sites import Procedure, ShellText, TempName
from botharness.engine.sandbox import git_ignore, notes
from botharness.engine.sandbox.backends.base import NoSandbox, Sandbox, SandboxName
from botharness.engine.sandbox.command import Command
from botharness.engine.sandbox.git_guard import GitGuard
from botharness.engine.sandbox.limits import Limits, Watched
from botharness.engine.sandbox.network import Network
from botharness.engine.sandbox.probe import Probed, probe
from botharness.engine.sandbox.process import Launch, Output, started
from botharness.engine.sandbox.view import View, is_under
from botharness.engine.sandbox.worktrees import with_git_folders

_KILLED = 128 + signal.SIGKILL


class Conditions(msgspec.Struct, frozen=True, tag=True):
    """Where and how a command would run: what a person needs to know of its machine."""

    cwd: str
    sandbox: SandboxName


class Ended(msgspec.Struct, frozen=True, tag=True):
    output: str
    #: None after a time-out.
    code: int | None
    notes: list[str]

    def told(self, *, briefly: bool = False) -> str:
        """`briefly` lets the output of a success speak for itself. A small model would report the zero instead."""
        is_implied = self.code is None or (briefly and self.code == 0 and self.output.strip())
        ending = None if is_implied else f"[Exit code {self.code}.]"
        return "\n".join(filter(None, [self.output.removesuffix("\n"), *self.notes, ending]))


class Run(Procedure[Ended | Conditions], frozen=True):
    """A command that needs approval runs only under the `cleared` conditions. Otherwise it gives the real ones."""

    command: Command
    id: str
    temp: TempName
    #: Whose home, loopback, sites and secrets it gets.
    bot: Annotated[str, msgspec.Meta(pattern=r"\A[a-z0-9-]+\Z")]
    #: The name and address on its commits.
    author: tuple[str, str]
    cleared: Conditions | None = None
    background: bool = False
    effects: ClassVar[bool] = True
    reads_anywhere: ClassVar[bool] = True

    @property
    def named_env_files(self) -> list[str]:
        return env_files.named_in(self.command.text)

    @property
    def is_job(self) -> bool:
        return self.background

    def shell_text(self, roots: Roots) -> ShellText:
        return ShellText(self.command.text, str(roots.cwd.path / self.path))

    def with_notes(self, result: Ended | Conditions, notes: list[str]) -> Ended | Conditions:
        return msgspec.structs.replace(result, notes=[*result.notes, *notes]) if isinstance(result, Ended) else result

    async def run(self, roots: Roots, here: Services) -> Ended | Conditions:
        return await here[Executor].run(self, roots)


class Survey(Procedure[Conditions], frozen=True):
    of: Run

    async def run(self, roots: Roots, here: Services) -> Conditions:
        sandbox, view = await here[Executor].set_out(msgspec.structs.replace(self.of, path=self.path), roots)
        return Conditions(str(view.cwd), sandbox.name)


class Peek(Procedure[str | None], frozen=True):
    """What a command has printed, if it is running."""

    id: str

    async def run(self, roots: Roots, here: Services) -> str | None:
        return output.text() if (output := here[Executor].outputs.get(self.id)) else None


class Executor(Lifecycle):
    def __init__(self, clock: Clock, environment: Environment, profile: Profile, network: Network) -> None:
        self._clock = clock
        self._environment = environment
        self._profile = profile
        self._network = network
        self._limits = Limits(profile.home)
        self._probing = asyncio.Lock()
        self._probed: Probed | None = None
        #: By `Run.id`, for as long as the command runs or someone holds on to its output.
        self.outputs: WeakValueDictionary[str, Output] = WeakValueDictionary()

    async def close(self) -> None:
        self._limits.close()

    async def probed(self) -> Probed:
        """Probes when first asked, so that starting the Host costs nothing."""
        async with self._probing:
            self._probed = self._probed or await probe(self._environment)
        return self._probed

    async def set_out(self, order: Run, roots: Roots) -> tuple[Sandbox, View]:
        probed = await self.probed()
        sandbox = NoSandbox() if order.command.unsandboxed or roots.full_access else probed.sandbox
        view = await asyncio.to_thread(_view, probed, sandbox, roots, order, self._profile)
        if sandbox.name != "none":
            view = await asyncio.to_thread(git_ignore.added_to, view, self._environment)
        identity = dict(zip(("NAME", "EMAIL"), order.author, strict=True))
        signature = {f"GIT_{who}_{part}": identity[part] for who in ("AUTHOR", "COMMITTER") for part in identity}
        return sandbox, replace(view, environment={**view.environment, **signature})

    async def run(self, order: Run, roots: Roots) -> Ended | Conditions:
        """Cancelling it ends the whole process tree."""
        command, output = order.command, self.outputs.setdefault(order.id, Output())
        sandbox, view = await self.set_out(order, roots)
        conditions = Conditions(str(view.cwd), sandbox.name)
        if command.asks(roots, sandboxed=sandbox.name != "none") and conditions != order.cleared:
            return conditions
        async with self._network.joined(order.bot, command, sandbox.name, view) as (view, refusals):
            guards, launch = await asyncio.to_thread(_set_up, command, roots, sandbox, view)
            try:
                async with self._limits.watching(view.temp) as watched:
                    code = await self._wait_for(launch, output, watched, command.timeout_seconds)
            finally:
                undone = await asyncio.shield(asyncio.to_thread(_put_right, guards))
        text = output.text()
        return Ended(text, code, [*refusals, *notes.after(command, text, code, undone, view, roots, watched.note)])

    async def _wait_for(self, launch: Launch, output: Output, watched: Watched, seconds: float) -> int | None:
        deadline = asyncio.create_task(self._clock.sleep(seconds))
        try:
            async with started(launch, output, watched) as exited:
                either: list[asyncio.Future[Any]] = [exited, deadline, watched.breach]
                await asyncio.wait(either, return_when=asyncio.FIRST_COMPLETED)
                return exited.result() if exited.done() else _KILLED if watched.breach.done() else None
        finally:
            deadline.cancel()


def _view(probed: Probed, sandbox: Sandbox, roots: Roots, order: Run, own: Profile) -> View:
    temp, home = own.temps / order.temp, own.sandbox_home(order.bot)
    place = roots.locate(order.path)
    with as_refusal(place):
        if not place.path.is_dir():
            raise InvalidInput(f"There is no folder {place.path} to work in.")
        with place.open_folder(place.path):
            temp.mkdir(0o700, parents=True, exist_ok=True)
            probed.machine.furnish(home)
    if sandbox.name == "none":
        return probed.machine.unconfined(cwd=place.path, temp=temp)
    network = order.command.network
    return probed.machine.view(
        with_git_folders(roots).all, cwd=place.path, temp=temp, home=home, profile=roots.profile, network=network
    )


def _set_up(command: Command, roots: Roots, sandbox: Sandbox, view: View) -> tuple[list[GitGuard], Launch]:
    # With no sandbox, or with permission to change Git's settings, the Human has seen this very command.
    is_guarded = sandbox.name != "none" and not command.git_settings
    writable = {root.path for root in with_git_folders(roots).all if root.writable and is_guarded}
    outermost = [path for path in writable if is_under(path, [roots.profile]) or not is_under(path, writable - {path})]
    # Standard input is the Host's hold on the process, and not for the command to wait on.
    argv = ["bash", "-c", f"exec </dev/null; {command.text}"]
    try:
        guards = [GitGuard(path, roots.profile, seals=sandbox.keeps_git_rules) for path in outermost]
        git_rules = {path: access for guard in guards for path, access in guard.rules.items()}
        return guards, sandbox.launch(replace(view, git_rules=git_rules), argv)
    except OSError as error:
        raise Refusal("shell-failed", f"The sandbox could not be set up: {error}.") from error


def _put_right(guards: list[GitGuard]) -> list[Path]:
    return [path for guard in guards for path in guard.put_right()]
