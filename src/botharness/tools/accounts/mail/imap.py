"""IMAP connections. The library blocks, so each step runs on a thread."""

import asyncio
import socket
from collections.abc import AsyncIterator, Callable, Iterator, Mapping
from contextlib import asynccontextmanager, contextmanager, suppress
from typing import Any, TypeVar

from botharness import __version__
from botharness.core.streams import readable
from botharness.tools.accounts.logins import SECONDS, Login, tls_context
from botharness.tools.accounts.mail.mailbox import Mailbox
from botharness.tools.accounts.mail.servers import Server

T = TypeVar("T")


class Connection:
    def __init__(self, login: Login) -> None:
        self._login = login
        self._server = Server.parse(login.url, "imap")
        self._client: Any = None

    async def do(self, work: Callable[[Mailbox], T]) -> T:
        with self._explained():
            return await asyncio.to_thread(work, Mailbox(self._client))

    async def heard(self) -> None:
        """Returns when the server says anything, or hangs up. It holds no thread meanwhile."""
        await readable(self._client.socket().fileno())

    def sign_in(self, environment: Mapping[str, str]) -> None:
        """Blocks."""
        from imapclient import IMAPClient
        from imapclient.exceptions import LoginError

        server, login = self._server, self._login
        with self._explained():
            context = tls_context(environment)
            client = IMAPClient(server.host, server.port, ssl=server.tls, ssl_context=context, timeout=SECONDS)
            self._client, client.normalise_times = client, False
            if not server.tls and client.has_capability("STARTTLS"):
                client.starttls(context)
            elif not server.tls:
                server.allow_unencrypted()
            try:
                # LOGIN carries only ASCII.
                (client.login if f"{login.username}{login.password}".isascii() else client.plain_login)(
                    login.username, login.password
                )
            except LoginError as error:
                # The library gives the server's words as the text of a bytes object.
                answer = str(error).removeprefix("b'").removesuffix("'")
                raise server.refused(login, answer) from None
            if client.has_capability("ID"):  # NetEase opens no folder for a client that has not named itself.
                client.id_({"name": "BotHarness", "version": __version__})

    def close(self) -> None:
        if self._client:
            with suppress(OSError):  # This ends any step that a thread is still waiting on.
                self._client.socket().shutdown(socket.SHUT_RDWR)
            asyncio.get_running_loop().run_in_executor(None, self._release)

    def _release(self) -> None:
        with suppress(OSError):
            self._client.shutdown()

    @contextmanager
    def _explained(self) -> Iterator[None]:
        from imaplib import IMAP4

        try:
            yield
        except (IMAP4.error, OSError) as error:
            raise self._server.failed(self._login, error) from None


@asynccontextmanager
async def connected(login: Login, environment: Mapping[str, str]) -> AsyncIterator[Connection]:
    connection = Connection(login)
    try:
        await asyncio.to_thread(connection.sign_in, environment)
        yield connection
    finally:
        connection.close()


async def run(login: Login, environment: Mapping[str, str], work: Callable[[Mailbox], T]) -> T:
    async with connected(login, environment) as connection:
        return await connection.do(work)
