"""Keeps at most one local model running, started on demand."""

import asyncio
import secrets
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import assert_never

from botharness.core.sentences import Sentence
from botharness.core.tasks import Tasks
from botharness.models.local.process import ChildProcess
from botharness.models.local.protocol import (
    Downloading,
    Failed,
    Launch,
    Listening,
    Loading,
    LocalStatus,
    ModelUnavailable,
)

DEFAULT_CONTEXT_TOKENS = 16_384

_OFF = LocalStatus("off", 0, 0)
_REPLACED = Sentence("The local model was stopped or replaced before it was ready. Try again.")
_NO_TOOLS = Sentence("This model's chat template has no tools, so a Bot on it can only chat.")


@dataclass(frozen=True)
class Endpoint:
    """A Chat Completions server. It holds until the child ends, so ask for it before each request."""

    base_url: str
    api_key: str = field(repr=False)
    context_tokens: int


@dataclass
class _Run:
    """The life of one child."""

    spec: str
    outcome: Endpoint | str = _REPLACED
    settled: asyncio.Event = field(default_factory=asyncio.Event)
    over: asyncio.Event = field(default_factory=asyncio.Event)


class LocalServer:
    def __init__(
        self, on_change: Callable[[], None], *, context_tokens: int | None = None, cache_folder: str | None = None
    ) -> None:
        self._cache_folder = cache_folder
        self.status = _OFF
        self._on_change = on_change
        self._context_tokens = context_tokens or DEFAULT_CONTEXT_TOKENS
        self._run: _Run | None = None
        self._tasks = Tasks()
        self._memory = asyncio.Lock()  # Held for a child's whole life: two models may not fit at once.

    async def endpoint(self, spec: str) -> Endpoint:
        """Waits until `spec` is being served, downloading and starting it if need be."""
        run = self._run
        if run is None or run.spec != spec or run.over.is_set():
            run = self._replace(spec)
        await run.settled.wait()
        if isinstance(run.outcome, str):
            raise ModelUnavailable(run.outcome)
        return run.outcome

    async def close(self) -> None:
        """Stops the child, if there is one. A later `endpoint` starts another."""
        if self._run:
            self._run.over.set()
        await self._tasks.wait()
        if self._run and self._run.over.is_set():
            self._show(_OFF)

    def _replace(self, spec: str) -> _Run:
        if self._run:
            self._run.over.set()
        self._run = _Run(spec)
        self._tasks.spawn(self._supervise(self._run))
        return self._run

    async def _supervise(self, run: _Run) -> None:
        launch = Launch(run.spec, secrets.token_urlsafe(32), self._context_tokens, self._cache_folder)
        try:
            async with self._memory:
                if run.over.is_set():
                    return
                self._show(LocalStatus("loading", 0, 0))
                child = await ChildProcess.start(launch)
                following = asyncio.create_task(self._follow(run, child, launch))
                following.add_done_callback(lambda _: run.over.set())
                try:
                    await run.over.wait()
                finally:
                    following.cancel()
                    await child.stop()
        except OSError as error:
            self._fail(
                run, Sentence("The local model's process could not be started ({cause}). Try again.", cause=error)
            )
        finally:
            run.over.set()
            run.settled.set()

    async def _follow(self, run: _Run, child: ChildProcess, launch: Launch) -> None:
        loading = None
        async for report in child.reports():
            match report:
                case Downloading(done_bytes, total_bytes):
                    self._show(LocalStatus("downloading", done_bytes, total_bytes))
                case Loading(path):
                    loading = path
                    self._show(LocalStatus("loading", 0, 0))
                case Listening(address, context_tokens, calls_tools):
                    loading = None
                    run.outcome = Endpoint(f"{address}/v1", launch.api_key, context_tokens)
                    run.settled.set()
                    self._show(LocalStatus("ready", 0, 0, None if calls_tools else _NO_TOOLS))
                case Failed(message):
                    return self._fail(run, message)
                case _:
                    assert_never(report)
        cause = await child.cause_of_death()
        if loading:
            advice = Sentence(
                "If the file is damaged, delete it and download it again; otherwise choose another model."
            )
            return self._fail(
                run,
                Sentence(
                    "{loading} could not be loaded: {cause}. {advice}", loading=loading, cause=cause, advice=advice
                ),
            )
        return self._fail(
            run, Sentence("The local model stopped: {cause}. It starts again with the next request.", cause=cause)
        )

    def _fail(self, run: _Run, message: str) -> None:
        run.outcome = message
        run.over.set()
        self._show(LocalStatus("error", 0, 0, message))

    def _show(self, status: LocalStatus) -> None:
        if status != self.status:
            self.status = status
            self._on_change()
