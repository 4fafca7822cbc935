import base64
import socket
from concurrent.futures import ThreadPoolExecutor

from tests.data.marketplace.support import updated
from tests.hosts import HostThread


def test_github_is_reached_through_the_proxy_and_its_refusal_shows_no_password(home, clock):
    def refuse():
        connection, _ = proxy.accept()
        with connection, connection.makefile("rb") as request:
            head = b"".join(iter(request.readline, b"\r\n"))
            connection.sendall(b"HTTP/1.1 407 No\r\nContent-Length: 0\r\n\r\n")
        return head

    with socket.create_server(("127.0.0.1", 0)) as proxy, ThreadPoolExecutor() as pool:
        proxy.settimeout(15)
        asked = pool.submit(refuse)
        environment = {
            "HTTPS_PROXY": f"me:hunter2@127.0.0.1:{proxy.getsockname()[1]}",
            "BOTHARNESS_GITHUB_API_URL": "https://github.invalid",
            "GITHUB_TOKEN": "for-github-alone",
        }
        with HostThread(home, environment, clock) as host:
            assert updated(host)["problem"] == "GitHub cannot be reached: the proxy answered 407."
    head = asked.result()
    assert head.startswith(b"CONNECT github.invalid:443 ")
    assert base64.b64encode(b"me:hunter2") in head
    assert b"for-github-alone" not in head
