"""The `git` program, for what needs the network and the owner's credentials. It never runs in a Bot's repository."""

import asyncio
import os
import re
import signal
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from botharness.core.clock import Clock
from botharness.core.deadline import deadline
from botharness.core.errors import Refusal
from botharness.core.regex import lazy_regex
from botharness.core.sentences import Sentence
from botharness.core.text import shorten_middle

TIMEOUT_SECONDS = 300

_HOST = r"(?:\w[\w.-]*|\[[0-9a-fA-F:]+\])"
_USER = r"(?:\w[\w.-]*@)"
_URL = lazy_regex(
    rf"(?:https://|ssh://{_USER}?){_HOST}(?::\d{{1,5}})?/(?!-)[^\s\x00-\x1f]+ | {_USER}{_HOST}:(?![-:])[^\s\x00-\x1f]+",
    re.VERBOSE | re.ASCII,
)
_PASSED = lazy_regex(
    r"PATH|HOME|USER|LOGNAME|XDG_\w+|DBUS_SESSION_BUS_ADDRESS|SSH_AUTH_SOCK|SSL_CERT_\w+|GH_\w+|GITHUB_TOKEN"
    r"|GIT_(SSH\w*|SSL_\w+|ASKPASS|CONFIG_GLOBAL|EXEC_PATH)|(?i:(https?|all|no)_proxy)"
)
#: Housekeeping could throw away objects that only the Memory's own refs hold.
_SETTINGS = ("core.hooksPath=/dev/null", "core.fsmonitor=false", "gc.auto=0", "maintenance.auto=false")


def checked_url(typed: str) -> str:
    url = typed.strip()
    if re.match(r"https://[^/]*@|ssh://[^/]*:[^/]*@", url):
        raise Refusal(
            "invalid-git-url",
            "Leave out the sign-in before the @: the Bot could read it. The Host uses its own Git credentials.",
        )
    if not _URL.fullmatch(url):
        raise Refusal("invalid-git-url", "Give an HTTPS or SSH address, as https://host/path or git@host:path.")
    return url


class Transport:
    def __init__(self, environment: Mapping[str, str], clock: Clock) -> None:
        self._clock = clock
        self._environment = {
            "PATH": os.environ.get("PATH", os.defpath),
            **{name: value for name, value in environment.items() if _PASSED.fullmatch(name)},
            "GIT_ALLOW_PROTOCOL": "https:ssh",
            "GIT_TERMINAL_PROMPT": "0",
        }

    async def clone(self, url: str, folder: Path) -> None:
        await self.run("clone", "--quiet", "--template=", "--origin=origin", "--", url, str(folder), cwd=folder.parent)
        # A server may name as its default a branch that nobody ever pushed.
        if not await self.run("for-each-ref", "refs/heads", cwd=folder):
            branches = await self.run("for-each-ref", "--format=%(refname)", "refs/remotes", cwd=folder)
            for first in branches.split()[:1]:
                await self.run("checkout", "--quiet", "--track", first, cwd=folder)

    async def run(self, verb: str, *arguments: str, cwd: Path, variables: Mapping[str, str] | None = None) -> str:
        try:
            process = await asyncio.create_subprocess_exec(
                *("git", *(part for setting in _SETTINGS for part in ("-c", setting)), verb, *arguments),
                stdin=asyncio.subprocess.DEVNULL,
                stdout=asyncio.subprocess.PIPE,
                stderr=asyncio.subprocess.PIPE,
                cwd=cwd,
                env={**self._environment, **(variables or {})},
                start_new_session=True,  # With no terminal, ssh fails instead of asking a question.
            )
        except OSError as error:
            raise Refusal(
                "git-missing", "Git could not be started ({cause}). Install it.", cause=error.strerror
            ) from error
        try:
            async with deadline(self._clock, TIMEOUT_SECONDS):
                streams = await process.communicate()
        except BaseException as error:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
            await process.wait()
            if isinstance(error, TimeoutError):
                message = Sentence(
                    "git {verb} took over {timeout_seconds} s, and was ended.",
                    verb=verb,
                    timeout_seconds=TIMEOUT_SECONDS,
                )
                raise Refusal(f"git-{verb}-timeout", message) from None
            raise
        output, errors = (each.decode(errors="replace").strip() for each in streams)
        if process.returncode:
            raise Refusal(
                f"git-{verb}-failed",
                "git {verb} failed: {shorten_middle}",
                verb=verb,
                shorten_middle=shorten_middle(errors or output, 1000),
            )
        return output
