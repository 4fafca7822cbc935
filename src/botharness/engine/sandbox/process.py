"""One command's process tree: started, read within a bound, and ended whole."""

import asyncio
import os
import resource
import shutil
import signal
import subprocess
import sys
import weakref
from collections.abc import AsyncIterator, Callable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager, contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path

from botharness.core.errors import Refusal
from botharness.core.records import to_json
from botharness.engine.sandbox.limits import Watched

#: Of each end of the output.
_KEPT_BYTES = 1024 * 1024
_PIECE_BYTES = 64 * 1024
_REAPER = str(Path(__file__).with_name("reaper.py"))
#: How long to wait for the last output, which a process that escaped could otherwise hold back for ever.
_DRAIN_SECONDS = 2
_MOST_THREADS = 4096
_BASH = shutil.which("bash") or "/bin/bash"


@dataclass
class Launch:
    argv: Sequence[str]
    environment: Mapping[str, str]
    cwd: Path = Path("/")
    #: For the child to inherit. They are closed once it has, or with this object if a Stop comes first.
    descriptors: Sequence[int] = ()
    #: Whether it ends its own tree when its standard input closes. Otherwise killing its group must do so.
    has_reaper: bool = False
    close_descriptors: Callable[[], object] = field(init=False)

    def __post_init__(self) -> None:
        self.close_descriptors = weakref.finalize(self, _close, self.descriptors)

    @classmethod
    def under_reaper(
        cls, argv: Sequence[str], environment: Mapping[str, str], cwd: Path, landlock: object = None
    ) -> "Launch":
        # Isolated, so that Python imports nothing from the folder that the command works in.
        python = [sys.executable, "-I", "-S", _REAPER]
        return cls([*python, to_json(landlock), *argv], environment, cwd, has_reaper=True)


class Output:
    """Keeps both ends, where commands put their headings and their verdicts."""

    def __init__(self) -> None:
        self._head = bytearray()
        self._tail = bytearray()
        self._dropped = 0
        self.closed = asyncio.Event()

    def add(self, data: bytes) -> None:
        room = _KEPT_BYTES - len(self._head)
        self._head += data[:room]
        self._tail += data[room:]
        excess = max(0, len(self._tail) - _KEPT_BYTES)
        del self._tail[:excess]
        self._dropped += excess

    def text(self) -> str:
        gap = f"\n[… {self._dropped:,} bytes were not kept …]\n".encode() if self._dropped else b""
        return (self._head + gap + self._tail).decode(errors="replace")


@asynccontextmanager
async def started(
    launch: Launch, output: Output, watched: Watched | None = None
) -> AsyncIterator["asyncio.Future[int]"]:
    """Yields the exit code to come. However the block ends, nothing of the tree is left running."""
    process = _spawn(launch)
    if watched:
        watched.pid = process.pid
    assert process.stdin is not None
    assert process.stdout is not None
    exited = _exit_of(process)
    with process.stdout, _reading(process.stdout.fileno(), output):
        try:
            yield exited
        finally:
            process.stdin.close()
            if not launch.has_reaper and process.returncode is None:
                with suppress(ProcessLookupError):
                    os.killpg(process.pid, signal.SIGKILL)
            with suppress(TimeoutError):
                async with asyncio.timeout(_DRAIN_SECONDS):
                    await output.closed.wait()
                    await asyncio.shield(exited)


@contextmanager
def _reading(pipe: int, output: Output) -> Iterator[None]:
    """Not by `connect_read_pipe`: uvloop's closes the descriptor twice, by when it may be another thread's file."""
    loop = asyncio.get_running_loop()

    def read() -> None:
        with suppress(BlockingIOError):
            if data := os.read(pipe, _PIECE_BYTES):
                output.add(data)
            else:
                loop.remove_reader(pipe)
                output.closed.set()

    os.set_blocking(pipe, False)
    loop.add_reader(pipe, read)
    try:
        yield
    finally:
        loop.remove_reader(pipe)


def _spawn(launch: Launch) -> "subprocess.Popen[bytes]":
    """On the loop's thread, since bubblewrap dies with the thread that started it. `Popen` copies no memory."""
    try:
        return subprocess.Popen(
            [*_restraint(), *launch.argv],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            cwd=launch.cwd,
            env=launch.environment,
            pass_fds=launch.descriptors,
            start_new_session=True,
        )
    except OSError as error:
        raise Refusal("shell-failed", f"The command could not be started: {error}.") from error
    finally:
        launch.close_descriptors()


def _close(descriptors: Sequence[int]) -> None:
    for descriptor in descriptors:
        os.close(descriptor)


def _restraint() -> list[str]:
    """Runs a program as the kernel's first choice when memory runs out, and short of the Host's limit on processes."""
    own, _ = resource.getrlimit(resource.RLIMIT_NPROC)
    most = [] if own == resource.RLIM_INFINITY else [own * 3 // 4]
    with suppress(OSError):
        # The limit counts all of a user's threads, so it starts from how many the machine has now.
        most.append(int(Path("/proc/loadavg").read_text().split()[3].partition("/")[2]) + _MOST_THREADS)
    script = f'{{ ulimit -u {min(most, default="hard")}; echo 1000 >/proc/self/oom_score_adj; }} 2>/dev/null; exec "$@"'
    # This shell is outside the sandbox, so it must read no start-up file that a command could have written.
    return [_BASH, "--norc", "-p", "-c", script, "bash"]


def _exit_of(process: "subprocess.Popen[bytes]") -> "asyncio.Future[int]":
    """Waits on a thread of its own: long commands must not use up the pool that file tools share."""
    waiter = ThreadPoolExecutor(1, "shell")
    exited = asyncio.wrap_future(waiter.submit(process.wait))
    waiter.shutdown(wait=False)
    return exited
