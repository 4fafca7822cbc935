import json
import stat

import psutil
import pytest

from botharness.core.errors import Refusal
from tests.hosts import HostThread

LIST = ("POST", "/api/botharness/list", '{"args": {}}')
UPGRADE = {
    "Connection": "Upgrade",
    "Upgrade": "websocket",
    "Sec-WebSocket-Version": "13",
    "Sec-WebSocket-Key": "A" * 22 + "==",
}


def bearer(host):
    return {"Authorization": f"Bearer {host.token}"}


def sign_in(host, path=None):
    return browser_of(host.http("GET", path or host.call("loginLink")["path"]))


def browser_of(login):
    """The headers that the web app sends after this answer to a login link."""
    cookie, key = login.getheader("Set-Cookie"), login.getheader("Location").partition("=")[2]
    return cookie and {"Cookie": cookie.partition(";")[0], "X-Browser-Key": key}


@pytest.mark.parametrize(
    "headers", [{}, {"Authorization": "Bearer wrong"}, {"Authorization": "Bearer é"}, {"X-Forwarded-For": "127.0.0.1"}]
)
def test_loopback_is_no_login(host, headers):
    assert host.http(*LIST, **headers).status == 401
    for path in ("/", "/api/botharness/stream?scope=activity", "/api/botharness/openapi.json", "/anything"):
        assert host.http("GET", path, **headers).status == 401
    assert host.http("GET", "/healthz", **headers).body == b"ok"


def test_a_login_link_works_once_and_its_cookie_outlives_a_restart(host, clock):
    path = host.call("loginLink")["path"]
    browser = sign_in(host, path)
    assert sign_in(host, path) is None
    assert host.token not in str(browser) + path
    host.restart()
    assert host.http(*LIST, **browser).status == 200
    assert host.http(*LIST, **browser | {"Cookie": browser["Cookie"].replace("=1", "=9")}).status == 401
    clock.advance(31 * 24 * 3600)
    assert host.http(*LIST, **browser).status == 401


def test_a_server_on_another_port_cannot_use_the_cookie_that_it_is_sent(host):
    mine, other = sign_in(host), sign_in(host)
    assert host.http(*LIST, Cookie=mine["Cookie"]).status == 401
    assert host.http(*LIST, **other | {"Cookie": mine["Cookie"]}).status == 401
    assert host.http(*LIST, **mine | {"Cookie": ""}).status == 401
    link = "/api/botharness/openapi.json"
    assert host.http("GET", link, Cookie=mine["Cookie"]).status == 401
    assert host.http("GET", f"{link}?browserKey={mine['X-Browser-Key']}", Cookie=mine["Cookie"]).status == 200


def test_a_login_link_expires(host, clock):
    path = host.call("loginLink")["path"]
    clock.advance(601)
    assert sign_in(host, path) is None


@pytest.mark.parametrize(
    "headers",
    [
        {"Origin": "https://elsewhere.example"},
        {"Origin": "null"},
        {"Origin": "http://127.0.0.1:1"},
        {"Host": "rebound.example", "Origin": "http://rebound.example"},
        {"Host": "["},
    ],
)
def test_other_sites_are_refused_even_when_signed_in(host, headers):
    assert host.http(*LIST, **sign_in(host), **headers).status == 403
    for path in ("/api/botharness/stream?scope=activity", "/api/botharness/hands/view?hand=browser"):
        assert host.http("GET", path, **sign_in(host), **UPGRADE, **headers).status == 403
    assert host.http(*LIST, Origin=host.url, **sign_in(host)).status == 200


@pytest.mark.parametrize(
    ("method", "body", "code"),
    [
        ("list", '{"args": {"surprise": 1}}', "gateway/arguments-invalid"),
        ("update", '{"args": {"slug": "x", "patch": {"surprise": 1}}}', "gateway/arguments-invalid"),
        ("get", '{"args": {}}', "invalid-input"),
        ("get", '{"args": {"slug": 1}}', "invalid-input"),
        ("get", '{"args": {"slug": "nobody"}}', "not-found"),
        ("get", '{"slug": "x"}', "invalid-input"),
        ("get", "{", "invalid-input"),
        ("get", b'{"args": {"slug": "\xff"}}', "invalid-input"),
        ("get", '{"args": ' + "[" * 100_000, "invalid-input"),
        ("noSuchMethod", "{}", "not-found"),
    ],
    ids=range(10),
)
def test_a_bad_call_gets_a_coded_error(host, method, body, code):
    response = host.http("POST", f"/api/botharness/{method}", body, **bearer(host))
    assert (response.status, json.loads(response.body)["error"]["code"]) == (200, code)


def test_an_oversized_call_is_refused_before_it_is_read(host):
    response = host.http("POST", "/api/botharness/list", None, **bearer(host), **{"Content-Length": str(2**30)})
    assert response.status == 413
    assert b"4 MiB" in response.body


def test_the_profile_is_private_and_has_one_writer(host, home):
    modes = [stat.S_IMODE(path.stat().st_mode) for path in (home, home / "token", home / "botharness.db")]
    assert modes == [0o700, 0o600, 0o600]
    with pytest.raises(Refusal, match=f"already running .* at {host.url}"):
        HostThread(home, {}).start()


def test_by_default_it_listens_on_loopback_alone_and_idles_within_its_memory_budget(host_process):
    process = psutil.Process(host_process.process.pid)
    assert [each.laddr.ip for each in process.net_connections() if each.status == psutil.CONN_LISTEN] == ["127.0.0.1"]
    assert process.memory_info().rss < 100 * 2**20
