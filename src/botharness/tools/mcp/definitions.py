"""How to reach a server, and which parts of that are credentials."""

import re
from collections.abc import Callable, Iterator, Mapping
from itertools import pairwise
from typing import Literal

from yarl import URL

from botharness.core import credentials
from botharness.core.errors import InvalidInput
from botharness.core.records import Record
from botharness.core.regex import lazy_regex

Transport = Literal["stdio", "http", "sse"]

_VARIABLE = lazy_regex(r"\$\{(?:env:)?([^}]*?)(?::-([^}]*))?\}")


class Definition(Record, frozen=True):
    """Any part may hold a credential, so the whole of it is kept in `Secrets`."""

    transport: Transport
    #: The program and its arguments.
    command: tuple[str, ...] = ()
    cwd: str = ""
    env: dict[str, str] = {}  # noqa: RUF012
    url: str = ""
    headers: dict[str, str] = {}  # noqa: RUF012

    def expanded(self, environment: Mapping[str, str]) -> "Definition":
        """With each `${NAME}` filled in from the Host's environment, and a leading `~/` from its `HOME`."""

        def value_of(match: re.Match[str]) -> str:
            value = environment.get("HOME" if match[1] == "userHome" else match[1]) or match[2]
            if value is None:
                raise InvalidInput(
                    "{match} is not set in the Host's environment. Write the value in its place, or set the variable "
                    "and restart the Host.",
                    match=match[0],
                )
            return value

        return self._mapped(lambda text: _VARIABLE.sub(value_of, re.sub(r"^~(?=/|$)", "${HOME}", text)))

    def credentials(self) -> Iterator[str]:
        flags = [(flag, value) for flag, value in pairwise(self.command) if flag.startswith("-") and "=" not in flag]
        assignments = [word.partition("=")[::2] for word in self.command if re.match(r"[\w-]+=", word)]
        for name, value in (*self.env.items(), *self.headers.items(), *flags, *assignments):
            yield from credentials.in_setting(name, value)
        for text in (self.url, *self.command):
            yield from credentials.in_address(text)

    def summary(self) -> str:
        """Enough to recognise it by. Some services put the key in the URL's path, so only its origin is shown."""
        if self.url:
            return str(URL(self.url).origin())
        after = zip(("", *self.command), self.command, strict=False)
        text = " ".join("•••" if flag in ("--header", "-H") else word for flag, word in after)
        for credential in sorted(self.credentials(), key=len, reverse=True):
            text = re.sub(rf"(?<![\w.-]){re.escape(credential)}(?![\w.-])", "•••", text)
        return text

    def _mapped(self, change: Callable[[str], str]) -> "Definition":
        return Definition(
            transport=self.transport,
            command=tuple(map(change, self.command)),
            cwd=change(self.cwd),
            env={name: change(value) for name, value in self.env.items()},
            url=change(self.url),
            headers={name: change(value) for name, value in self.headers.items()},
        )
