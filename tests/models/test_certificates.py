"""The Host reads the system's certificates on a thread while it starts. It must trust those, and no others."""

import ssl
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from botharness.core.errors import Refusal
from botharness.models.interface import ModelError
from tests.hosts import HostProcess
from tests.models.vendor_fakes import VENDORS, environment
from tests.support import certify


class Models(BaseHTTPRequestHandler):
    def do_GET(self):
        self.wfile.write(b'HTTP/1.0 200 OK\r\nContent-Length: 27\r\n\r\n{"data": [{"id": "small"}]}')


@pytest.fixture
def address(tmp_path):
    certify(tmp_path, "models")
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(tmp_path / "bots.crt", tmp_path / "bots.key")
    with HTTPServer(("127.0.0.1", 0), Models) as server:
        server.socket = context.wrap_socket(server.socket, server_side=True)
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield f"https://127.0.0.1:{server.server_port}/v1"
        server.shutdown()


def test_a_model_server_is_reached_over_https_only_with_a_trusted_certificate(address, home, tmp_path):
    with HostProcess(home, {}) as host, pytest.raises(Refusal, match="is not trusted"):
        host.call("modelList", provider="compatible", baseUrl=address)
    with HostProcess(home, {"SSL_CERT_FILE": str(tmp_path / "bots.crt")}) as host:
        assert host.call("modelList", provider="compatible", baseUrl=address)["models"] == ["small"]


@pytest.mark.parametrize("vendor", VENDORS, ids=lambda vendor: vendor.id)
def test_a_vendors_untrusted_certificate_is_named_with_the_fix(address, asker, vendor):
    with pytest.raises(ModelError, match=r"is not trusted.*SSL_CERT_FILE"):
        asker(**environment(vendor, address.removesuffix("/v1")))()
