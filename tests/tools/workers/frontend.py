"""What stands before a real Temporal service: TLS, a client certificate, and an API key on every request."""

import asyncio
import ssl
import subprocess
from contextlib import asynccontextmanager, suppress

import hpack

_PREFACE_BYTES, _HEADERS = 24, 1


def certificates(folder):
    """ca.pem, and server.pem and client.pem with their .key files."""

    def make(name, *options):
        key = ["-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256", "-nodes", "-keyout", f"{name}.key"]
        command = ["openssl", "req", "-x509", *key, "-out", f"{name}.pem", "-subj", f"/CN={name}", *options]
        subprocess.run(command, cwd=folder, check=True, capture_output=True)

    make("ca")
    for name in ("server", "client"):
        leaf = ["-addext", "basicConstraints=CA:FALSE", "-addext", "subjectAltName=IP:127.0.0.1"]
        make(name, "-CA", "ca.pem", "-CAkey", "ca.key", *leaf)


@asynccontextmanager
async def frontend(upstream, folder, api_key):
    """Yields its address."""
    tls = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH, cafile=folder / "ca.pem")
    tls.load_cert_chain(folder / "server.pem", folder / "server.key")
    tls.set_alpn_protocols(["h2"])
    tls.verify_mode = ssl.CERT_REQUIRED

    async def answers(reader, writer):
        with suppress(OSError, EOFError):
            while True:
                writer.write(await _frame(reader))

    async def serve(reader, writer):
        from_server, to_server = await asyncio.open_connection(*upstream.split(":"))
        decoder, refused = hpack.Decoder(), False
        with suppress(OSError, EOFError, asyncio.CancelledError):
            to_server.write(await reader.readexactly(_PREFACE_BYTES))
            writer.write(await _frame(from_server))
            answering = asyncio.create_task(answers(from_server, writer))
            try:
                while frame := await _frame(reader):
                    if (
                        frame[3] == _HEADERS
                        and dict(decoder.decode(frame[9:])).get("authorization") != f"Bearer {api_key}"
                    ):
                        refused = True
                        writer.write(_unauthenticated(stream=frame[5:9]))
                    if not refused:
                        to_server.write(frame)
            finally:
                answering.cancel()
        writer.close()
        to_server.close()

    server = await asyncio.start_server(serve, "127.0.0.1", 0, ssl=tls)
    try:
        yield f"127.0.0.1:{server.sockets[0].getsockname()[1]}"
    finally:
        server.close()


async def _frame(reader):
    head = await reader.readexactly(9)
    return head + await reader.readexactly(int.from_bytes(head[:3]))


def _unauthenticated(stream):
    block = hpack.Encoder().encode([(":status", "200"), ("content-type", "application/grpc"), ("grpc-status", "16")])
    ends_stream_and_headers = 5
    return len(block).to_bytes(3) + bytes([_HEADERS, ends_stream_and_headers]) + stream + block
