"""Socket Mode, tokens and proxies."""

import json
from concurrent.futures import Future
from urllib.parse import parse_qs, urlsplit

import pytest

from botharness.im import network
from botharness.im.adapter import BadCredentials, PlatformError
from botharness.im.events import Chat, Posted
from botharness.im.slack import setup, socket
from botharness.testing import wait_for
from tests.im.contract import Connector
from tests.im.slack.fake import FakeSlack


def test_a_refresh_leaves_no_gap_and_loses_no_acknowledgement(slack, bot):
    bot.sink.gate = Future()
    before = slack.say("before", mention=False)
    wait_for(lambda: bot.sink.offered)
    slack.refresh("warning")
    wait_for(lambda: slack.connections == 2)
    after = slack.say("after")
    bot.sink.gate.set_result(None)
    wait_for(lambda: before.acked and after.acked)
    assert bot.errors == []


def test_socket_mode_being_switched_off_is_said_plainly(slack, bot):
    slack.refresh("link_disabled")
    [error] = wait_for(lambda: bot.errors)
    assert isinstance(error, BadCredentials)
    assert "Socket Mode is off" in error.message


def test_a_blocked_websocket_is_reported_and_not_retried_in_silence(slack, monkeypatch):
    monkeypatch.setattr(socket, "_SECONDS_TO_CONNECT", 0.1)
    with FakeSlack() as blocked, blocked.unplugged(), Connector(slack) as bot:
        slack.url = blocked.url
        with pytest.raises(PlatformError, match="firewall"):
            bot.run(bot.adapter.listen(bot.sink))


def test_what_slack_gave_up_on_is_fetched_on_connecting(slack):
    root = slack.say("old", mention=False)
    seen = slack.say("seen", thread=root)
    missed = [slack.say("in an old thread", thread=root), slack.say("in the channel")]
    slack.say("in a channel that was not asked for", chat=slack.other_group)
    slack.give_up()
    with Connector(slack, last_seen={slack.group: seen.id, "C0GONE": seen.id}).listening() as bot:
        wait_for(lambda: bot.posts(missed[-1]))
        assert [(m.message_id, m.thread_id, m.mentions_me) for m in bot.of(Posted)] == [
            (said.id, said.thread, True) for said in missed
        ]
        assert bot.errors == []


def test_tokens_of_two_apps_are_refused(slack):
    slack.credentials["app_token"] = "xapp-1-A0OTHER-1-abcdef"
    with Connector(slack) as bot, pytest.raises(BadCredentials, match="different Slack apps"):
        bot.run(bot.adapter.identify())


def test_a_missing_scope_is_named(slack, bot):
    assert bot.account.warnings == ()
    slack.scopes.remove("files:read")
    assert "add files:read." in bot.run(bot.adapter.identify()).warnings[0]


def test_it_lists_every_channel_that_it_is_in(slack, bot):
    assert bot.run(bot.adapter.chats()) == [
        Chat(slack.group, "group", "general"),
        Chat(slack.other_group, "group", "random"),
    ]


def test_the_link_carries_the_manifest():
    step = setup.steps('小助手 & "Co"')[0]
    manifest = json.loads(step.paste)
    assert json.loads(parse_qs(urlsplit(step.link).query)["manifest_json"][0]) == manifest
    assert manifest["display_information"]["name"] == '小助手 & "Co"'
    assert manifest["features"]["bot_user"]["display_name"] == "co"


@pytest.fixture
def no_proxies(monkeypatch):
    for name in ("http_proxy", "https_proxy", "all_proxy", "no_proxy"):
        monkeypatch.delenv(name, raising=False)
        monkeypatch.delenv(name.upper(), raising=False)


@pytest.mark.usefixtures("no_proxies")
def test_proxy_variables_apply_to_sockets_too_but_not_to_this_machine(monkeypatch):
    monkeypatch.setenv("HTTPS_PROXY", "proxy.invalid:3128")
    monkeypatch.setenv("NO_PROXY", ".direct.invalid")
    assert (
        network.proxy_for("https://a.invalid/api/")
        == network.proxy_for("wss://a.invalid")
        == "http://proxy.invalid:3128"
    )
    assert network.proxy_for("https://a.direct.invalid/") is network.proxy_for("https://127.0.0.1:1/") is None


@pytest.mark.usefixtures("no_proxies")
def test_calls_and_the_socket_go_through_the_proxy(slack, monkeypatch):
    """An HTTP server answers a request that was meant for a proxy, so the fake can stand in for both."""
    monkeypatch.setattr("botharness.core.proxies._LOOPBACK", ())
    monkeypatch.setenv("HTTP_PROXY", slack.url)
    with FakeSlack() as blocked, blocked.unplugged():
        slack.url = blocked.url
        with Connector(slack, base_url=f"{blocked.url}/api/").listening() as bot:
            assert bot.download(bot.heard(slack.say("see", files={"a.txt": b"a"})).files[0]) == b"a"
