"""Binding, pairing, health, and what a restore or a deletion leaves behind."""

import random
import subprocess
import sys
import time

import pytest

from botharness.core.errors import Refusal
from botharness.im import platforms
from botharness.testing import Chat, call, send, wait_for
from tests.hosts import COMMAND, HostThread, bare_environment
from tests.im.fake import ADA, BOB
from tests.im.office import Office


def run(home, model, *arguments):
    command = [*COMMAND, *arguments, "--home", home]
    return subprocess.run(command, env=bare_environment(**model.environment), capture_output=True, text=True)


@pytest.mark.parametrize(
    ("change", "complaint"),
    [
        ({"bot_token": ""}, "Bot User OAuth Token is missing"),
        ({"bot_token": "xapp-1-the-other-one"}, "Starts with xoxb-"),
        ({"bot_token": "xoxb-not-a-real-token"}, "(?i)token"),
        ({"base_url": "http://slack.invalid/api/"}, "https://"),
        ({"password": "x"}, "bot_token, app_token"),
    ],
)
def test_bad_credentials_are_refused_and_nothing_is_kept(change, complaint, slack, chat, host):
    with pytest.raises(Refusal, match=complaint):
        host.call("imBind", slug=chat.slug, platform="slack", credentials=slack.credentials | change)
    assert host.call("imOverview")["identities"] == []
    assert not (host.home / "secrets.json").exists()


def test_an_account_belongs_to_one_bot_and_new_keys_keep_its_chats(office, slack, host):
    nova = Chat(host, "Nova")
    with pytest.raises(Refusal, match="already bound to Atlas"):
        host.call("imBind", slug=nova.slug, platform="slack", credentials=slack.credentials)

    pasted = {name: f' "{value}"\n' for name, value in slack.credentials.items()}
    assert (
        host.call("imBind", slug=office.slug, platform="slack", credentials=pasted)["identityId"] == office.identity_id
    )
    assert [each["name"] for each in office.identity["chats"]] == ["Ada", "general"]
    assert slack.credentials["bot_token"] not in str(office.identity)

    host.call("imUnbind", identityId=office.identity_id)
    assert (host.home / "secrets.json").read_text() == "{}"
    assert Office(host, slack, chat=nova, pair=False, authorise=False).identity["chats"] == []


def test_a_pause_at_any_moment_of_connecting_ends_that_connection(slack, host):
    office, chance = Office(host, slack, pair=False, authorise=False), random.Random(1)
    for _ in range(40):
        host.call("imResume", identityId=office.identity_id)
        time.sleep(chance.uniform(0, 0.03))
        host.call("imPause", identityId=office.identity_id)
    wait_for(lambda: not slack.connected)
    host.call("imResume", identityId=office.identity_id)
    office.wait_until_connected()


def test_a_code_works_once_in_private_and_for_a_quarter_of_an_hour(slack, model, host, clock):
    office = Office(host, slack, pair=False, authorise=False)

    def code():
        return host.call("imPairingCode", identityId=office.identity_id)["code"]

    def paired():
        return [each["chatId"] for each in office.identity["chats"]]

    office.hear(exposed := code())
    office.hear(exposed, chat=slack.direct(BOB), sender=BOB)
    stale = code()
    clock.advance(15 * 60)
    office.hear(stale, chat=slack.direct(ADA))
    assert paired() == []

    typed = office.hear(f"pair `{(fresh := code()).lower()}` ", chat=slack.direct(ADA))
    office.hear(fresh, chat=slack.direct(BOB), sender=BOB)
    slack.redeliver(typed)
    office.wait(lambda: typed.acked)
    office.settle()
    assert (paired(), len(slack.sent), model.requests) == ([slack.direct(ADA)], 1, [])

    office.pair(BOB)
    assert paired() == [slack.direct(BOB)]


def test_a_lost_connection_fixes_itself_and_revoked_keys_wait_for_the_human(office, slack, model, host):
    slack.disconnect()
    model.play(send("Back."))
    assert [sent.text for sent in office.ask("Still there?")] == ["Back."]
    assert "ok    Slack" in run(host.home, model, "doctor").stdout

    slack.revoke()
    office.wait(lambda: office.identity["health"]["status"] == "stopped")
    wait_for(lambda: "chat-app-stopped" in str(host.call("humanAttention")))
    (first,) = host.call("humanAttention")["items"]
    host.call("humanAttentionDismiss", itemId=first["id"])
    host.clock.advance(1)
    host.call("imResume", identityId=office.identity_id)
    wait_for(lambda: "chat-app-stopped" in str(host.call("humanAttention")))
    host.stop()
    assert "FAIL  Slack" in run(host.home, model, "doctor").stdout


def test_a_restored_profile_connects_to_nothing_and_sends_nothing(office, slack, model, host, clock, tmp_path):
    model.play(send("Unsent."))
    slack.next_send("throttle")
    office.hear("Hi")
    wait_for(lambda: slack.RETRY_AFTER in clock.sleeps)
    backup, copy = tmp_path / "all.botharness-backup", tmp_path / "copy"
    assert run(host.home, model, "backup", "export", backup).returncode == 0
    host.stop()
    assert run(copy, model, "backup", "restore", backup).returncode == 0
    connections = slack.connections

    with HostThread(copy, model.environment, clock) as restored:
        office.host = restored
        restored.call("activate", slug=office.slug)
        assert (office.identity["health"]["status"], office.sends[0]["state"]) == ("paused", "failed")
        restored.call("imResume", identityId=office.identity_id)
        assert "Enter the credentials again" in office.wait(lambda: office.identity["health"].get("reason"))
        assert (slack.connections, slack.sent) == (connections, [])


def test_deleting_a_bot_deletes_its_credentials(office, slack, model, host):
    model.play(send("Hello."))
    office.ask("Hi")
    host.call("deletionConfirm", slug=office.slug, token=host.call("deletionPreview", slug=office.slug)["token"])
    wait_for(lambda: (host.home / "secrets.json").read_text() == "{}" and not slack.connected)
    assert host.query("SELECT * FROM im_sources") == []


def test_without_an_identity_no_sdk_is_loaded(home):
    script = """if True:
        import pathlib, sys
        from botharness.testing import Chat, running_host
        with running_host(pathlib.Path(sys.argv[1]), {}) as host:
            host.call("imOverview", slug=Chat(host).slug)
        print(sorted({"slack_sdk", "lark_channel", "telegram", "botharness.im.link"} & set(sys.modules)))"""
    assert subprocess.check_output([sys.executable, "-c", script, home], text=True) == "[]\n"


def test_an_installed_package_can_add_a_platform(tmp_path, monkeypatch):
    (info := tmp_path / "pigeon-1.dist-info").mkdir()
    (info / "METADATA").write_text("Name: pigeon\nVersion: 1\n")
    (info / "entry_points.txt").write_text("[botharness]\npigeon = pigeon_post\n")
    (tmp_path / "pigeon_post.py").write_text(
        "from dataclasses import replace\n"
        "from botharness.core.plugins import hookimpl\n"
        "from botharness.im import slack\n"
        "im_platforms = hookimpl(lambda: [replace(slack.im_platforms()[0], id='pigeon')])\n"
    )
    monkeypatch.syspath_prepend(tmp_path)
    assert list(platforms.every.__wrapped__()) == ["slack", "lark", "feishu", "telegram", "discord", "pigeon"]


def test_a_bot_hears_of_the_chat_app_tools_once_it_has_an_identity_and_keeps_its_prompt(host, slack, model):
    chat = Chat(host)
    model.play(*[call("tool_help", query="bridge_post"), send("Hello.")] * 2)
    chat.ask("Hello")
    Office(host, slack, chat=chat, pair=False, authorise=False)
    chat.ask("And now?")

    before, after = model.requests[1], model.requests[3]
    assert ("bridge_" in before.text.replace('"bridge_post"', ""), "unknown-tool" in before.results[0]) == (False, True)
    assert not any(name.startswith("bridge_") for name in before.tools)
    assert "bridge_targets" in model.requests[2].input
    assert {"bridge_targets", "bridge_post"} <= set(after.tools)
    assert after.messages[: len(before.messages)] == before.messages
