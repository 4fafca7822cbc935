import json
from contextlib import closing, contextmanager
from http.client import HTTPConnection, IncompleteRead

import pytest

from tests.app.operations.commands import botharness
from tests.app.server.test_access import LIST, bearer, sign_in


@contextmanager
def stream(host, **headers):
    with closing(HTTPConnection("127.0.0.1", host.port, timeout=15)) as connection:
        connection.request("GET", "/api/botharness/stream?scope=activity", headers=headers)
        yield connection.getresponse()


def hears_of_a_new_bot(response, host):
    host.call("create", displayName="New")
    return any(b"roster/changed" in line for line in response)


def assert_cut_off(response):
    with pytest.raises((IncompleteRead, ConnectionError)):
        response.read()


def statuses(host, *browsers):
    return [host.http(*LIST, **browser).status for browser in browsers]


def test_signing_out_others_spares_only_the_browser_that_asked(host, clock):
    mine, other, unused = sign_in(host), sign_in(host), host.call("loginLink")["path"]
    with stream(host, **mine) as own, stream(host, **other) as theirs, stream(host, **bearer(host)) as script:
        host.http("POST", "/api/botharness/signOutOthers", "{}", **mine)
        assert_cut_off(theirs)
        assert hears_of_a_new_bot(own, host)
        assert hears_of_a_new_bot(script, host)
    assert sign_in(host, unused) is None
    host.restart()
    later = sign_in(host)
    assert statuses(host, mine, other, later) == [200, 401, 200]
    host.http("POST", "/api/botharness/signOutOthers", "{}", **later)
    assert statuses(host, mine, other, later) == [401, 401, 200]
    clock.advance(31 * 24 * 3600)
    assert statuses(host, later) == [401]


def test_a_browser_signs_itself_out_for_good(host):
    mine, other = sign_in(host), sign_in(host)
    with stream(host, **mine) as own:
        host.http("POST", "/api/botharness/signOut", "{}", **mine)
        assert_cut_off(own)
    host.restart()
    assert statuses(host, mine, other) == [401, 200]


def test_rotating_cuts_off_the_old_token_at_once(host, home):
    mine, other, old = sign_in(host), sign_in(host), bearer(host)
    with stream(host, **old) as script:
        answer = host.http("POST", "/api/botharness/tokenRotate", "{}", **mine)
        assert_cut_off(script)
    assert json.loads(answer.body)["value"]["token"] == (home / "token").read_text().strip()
    for _ in ("now", "after a restart"):
        assert [*statuses(host, mine, other), host.http(*LIST, **old).status] == [200, 401, 401]
        host.restart()
    (home / "sign-ins.json").write_text("{")
    host.restart()
    assert statuses(host, mine, other, sign_in(host)) == [401, 401, 200]


def test_the_commands_work_with_and_without_a_host(host, home):
    browser, old = sign_in(host), bearer(host)
    assert botharness("token", "sign-out", "--home", home).returncode == 0
    assert [*statuses(host, browser), host.http(*LIST, **old).status] == [401, 200]
    host.stop()
    done = botharness("token", "rotate", "--home", home)
    host.start()
    assert host.http(*LIST, **old).status == 401
    assert host.token not in done.stdout
    assert "There is no Profile" in botharness("token", "rotate", "--home", home / "typo").stderr
