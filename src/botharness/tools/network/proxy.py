"""One connection from a command to the HTTP proxy. TLS passes through unread, unless the site gets a secret."""

import asyncio
import re
import socket
import ssl
from collections.abc import Callable, Sequence
from contextlib import ExitStack, suppress
from typing import Any, Protocol

import h11
from yarl import URL

from botharness.core.errors import Refusal
from botharness.core.streams import PIECE_BYTES, Stream, readable, splice
from botharness.tools.network.swapping import Swap
from botharness.tools.web import addresses, connections
from botharness.tools.web.addresses import Address

_TLS_HANDSHAKE = b"\x16"
_FOR_THE_PROXY = (b"proxy-authorization", b"proxy-connection")
#: A response must come uncompressed, so that a secret in it can be masked.
_COMPRESSION = (b"accept-encoding", b"sec-websocket-extensions")
#: A short secret that matches in one of these does so by chance, and masking it would break the response.
_FRAMING = (b"content-", b"transfer-", b"connection", b"upgrade")
_TEXT = re.compile(rb"\A\Z|text/|json|xml|urlencoded|yaml")
_MAYBE_DAMAGED = "A short secret was replaced with * in its response, as was any word that happens to be the same."


class Policy(Protocol):
    async def admit(self, url: URL) -> tuple[Sequence[Address], str | None]:
        """The addresses to connect to, and the Host's own proxy. It may wait for the Human, or raise `Refusal`."""

    def secrets_for(self, url: URL) -> dict[str, str]:
        """Each value by its stand-in."""

    async def contexts_for(self, url: URL) -> tuple[ssl.SSLContext, ssl.SSLContext]:
        """To answer as the site, and to check the real one."""

    def note(self, url: URL, text: str) -> None:
        """For the command's result."""


class _Peer:
    def __init__(self, stream: Stream, http: h11.Connection) -> None:
        self.reader, self.writer = stream
        self.http = http

    async def receive(self) -> Any:
        while (event := self.http.next_event()) is h11.NEED_DATA:
            self.http.receive_data(await self.reader.read(PIECE_BYTES))
        return event

    async def send(self, event: h11.Event) -> None:
        if self.writer.is_closing():
            raise ConnectionResetError
        self.writer.write(self.http.send(event) or b"")
        await self.writer.drain()


async def serve(client: socket.socket, policy: Policy) -> None:
    loop, http = asyncio.get_running_loop(), h11.Connection(h11.SERVER)
    with client, ExitStack() as stack, suppress(OSError, EOFError, ValueError, Refusal, h11.ProtocolError):
        client.setblocking(False)
        client.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        while (request := http.next_event()) is h11.NEED_DATA:
            http.receive_data(await loop.sock_recv(client, PIECE_BYTES))
        if not isinstance(request, h11.Request):
            return
        is_tunnel, target = request.method == b"CONNECT", request.target.decode()
        scheme = "http" if target.endswith(":80") else "https"
        url = addresses.parse_url(f"{scheme}://{target}" if is_tunnel else str(URL(target).origin()))
        try:
            found, proxy = await policy.admit(url)
            if not is_tunnel and url.scheme != "http":
                raise Refusal("invalid-input", "This program must use CONNECT for HTTPS.")
            via = URL(proxy) if proxy and not is_tunnel else None
            far = await (connections.to_proxy(via) if via else connections.connect(url, found, proxy))
        except (Refusal, OSError, EOFError) as error:
            is_refusal = isinstance(error, Refusal)
            policy.note(url, why := error.message if isinstance(error, Refusal) else f"Cannot connect: {error}.")
            status = "403 Forbidden" if is_refusal else "502 Bad Gateway"
            await loop.sock_sendall(client, f"HTTP/1.1 {status}\r\nConnection: close\r\n\r\n{why}\n".encode())
            return
        stack.callback(far[1].close)
        answering = None
        if is_tunnel:
            await loop.sock_sendall(client, b"HTTP/1.1 200 Connection established\r\n\r\n")
            if not policy.secrets_for(url):
                await splice(await _stream(client, None), far)
                return
            await readable(client.fileno())
            if client.recv(1, socket.MSG_PEEK) == _TLS_HANDSHAKE:
                answering = await _secure(far, url, policy)
        near = _Peer(await _stream(client, answering), h11.Connection(h11.SERVER) if is_tunnel else http)
        stack.callback(near.writer.close)
        # In plain HTTP, a secret goes no further than the local network.
        is_safe = bool(answering) or (not proxy and not any(map(addresses.is_public, found)))
        site = _Site(url, _Peer(far, h11.Connection(h11.CLIENT)), via, policy, keeps_alive=is_tunnel)
        request = await near.receive() if is_tunnel else request
        while isinstance(request, h11.Request):
            if not await site.exchange(near, request, policy.secrets_for(url) if is_safe else {}):
                return
            request = await site.next_request(near)


class _Site:
    def __init__(self, url: URL, peer: _Peer, via: URL | None, policy: Policy, *, keeps_alive: bool) -> None:
        self._policy = policy
        self._url, self._peer, self._via, self._keeps_alive = url, peer, via, keeps_alive

    async def next_request(self, near: _Peer) -> Any:
        """None once the site hangs up. A client must learn that before it sends another request, or that one fails."""
        coming, ending = asyncio.create_task(near.receive()), asyncio.create_task(self._peer.reader.read(1))
        try:
            await asyncio.wait((coming, ending), return_when=asyncio.FIRST_COMPLETED)
            return None if ending.done() else coming.result()
        finally:
            coming.cancel()
            ending.cancel()
            await asyncio.gather(coming, ending, return_exceptions=True)

    async def exchange(self, near: _Peer, request: h11.Request, values: dict[str, str]) -> bool:
        """Returns whether the connection can take another request."""
        far, swap = self._peer, Swap(values)
        await far.send(self._outgoing(request, swap, has_secrets=bool(values)))
        sending = asyncio.create_task(_send_body(near, far))
        try:
            while isinstance(head := await far.receive(), h11.InformationalResponse | h11.Response):
                headers = [_masked(swap, *header) for header in head.headers.raw_items()]
                is_final = isinstance(head, h11.Response)
                if is_final and not self._keeps_alive:  # The next request may be for another site.
                    headers = [*(each for each in headers if each[0].lower() != b"connection"), _CLOSE]
                await near.send(
                    type(head)(status_code=head.status_code, headers=headers, reason=swap.mask(head.reason))
                )
                if head.status_code == 101:
                    await _switch(near, far, head, swap if values else None)
                    return False
                if is_final:
                    break
            is_text = bool(_TEXT.search(dict(head.headers).get(b"content-type", b"").lower()))
            while isinstance(piece := await far.receive(), h11.Data):
                await _send_data(near, swap.mask_piece(bytes(piece.data), is_text=is_text))
            await _send_data(near, swap.mask_piece(b"", is_text=is_text, is_last=True))
            await near.send(h11.EndOfMessage())
        finally:
            sending.cancel()
            if swap.may_have_damaged:
                self._policy.note(self._url, _MAYBE_DAMAGED)
        if any(each.http.our_state is not h11.DONE or each.http.their_state is not h11.DONE for each in (near, far)):
            return False
        near.http.start_next_cycle()
        far.http.start_next_cycle()
        return True

    def _outgoing(self, request: h11.Request, swap: Swap, *, has_secrets: bool) -> h11.Request:
        # The Host header is ours: a server that serves many sites would hand the secret to whichever it names.
        dropped = (*_FOR_THE_PROXY, b"host", *_COMPRESSION * has_secrets)
        host = f"{self._url.host_port_subcomponent}".encode()
        headers = [(b"Host", host), *[(b"Accept-Encoding", b"identity")] * has_secrets]
        headers += [
            (name, swap.fill(text)) for name, text in request.headers.raw_items() if name.lower() not in dropped
        ]
        target = request.target
        if not target.startswith(b"/"):
            target = URL(target.decode(), encoded=True).raw_path_qs.encode()
        if self._via:
            target = b"http://" + host + target
            if login := connections.login_for(self._via):
                headers.append((b"Proxy-Authorization", login.encode()))
        return h11.Request(method=request.method, target=target, headers=headers)


_CLOSE = (b"Connection", b"close")


def _masked(swap: Swap, name: bytes, value: bytes) -> tuple[bytes, bytes]:
    return swap.mask(name, is_text=False), swap.mask(value, is_text=not name.lower().startswith(_FRAMING))


async def _switch(near: _Peer, far: _Peer, head: h11.InformationalResponse | h11.Response, swap: Swap | None) -> None:
    """Carries on in the protocol that the site has switched to."""
    convert: Callable[[bytes], bytes] = bytes
    if swap and dict(head.headers).get(b"upgrade", b"").lower() == b"websocket":
        from botharness.tools.network.web_sockets import masking

        convert = masking(swap)
    near.writer.write(convert(far.http.trailing_data[0]))
    await splice((near.reader, near.writer), (far.reader, far.writer), convert)


async def _send_data(peer: _Peer, data: bytes) -> None:
    if data:  # An empty chunk would end the body.
        await peer.send(h11.Data(data))


async def _send_body(near: _Peer, far: _Peer) -> None:
    with suppress(OSError, h11.ProtocolError):
        while isinstance(piece := await near.receive(), h11.Data):
            await _send_data(far, piece.data)
        await far.send(h11.EndOfMessage())


async def _secure(far: Stream, url: URL, policy: Policy) -> ssl.SSLContext:
    answering, checking = await policy.contexts_for(url)
    try:
        await far[1].start_tls(checking, server_hostname=url.raw_host)
    except ssl.SSLCertVerificationError as error:
        policy.note(url, f"Its certificate is not trusted: {error.verify_message}.")
        raise
    return answering


async def _stream(client: socket.socket, context: ssl.SSLContext | None) -> Stream:
    loop, reader = asyncio.get_running_loop(), asyncio.StreamReader(PIECE_BYTES)
    protocol = asyncio.StreamReaderProtocol(reader)
    transport, _ = await loop.connect_accepted_socket(
        lambda: protocol, socket.socket(fileno=client.detach()), ssl=context
    )
    return reader, asyncio.StreamWriter(transport, protocol, reader, loop)
