"""After a restore, the Human gives a Bot back what it had by confirming it."""

import json

import pytest

from botharness.core.errors import Refusal
from botharness.testing import Chat, call, send, wait_for
from tests.data.lived_in import PROVIDER_KEY, back_up, bring_back, give_everything, purge
from tests.hosts import HostThread
from tests.support import files_with


@pytest.fixture
def move(host, chat, model, clock, tmp_path):
    def move():
        back_up(host.home, tmp_path / "b")
        host.stop()
        bring_back(tmp_path / "b", tmp_path / "twin")
        chat.host = HostThread(tmp_path / "twin", model.environment, clock)
        return chat.host

    return move


def items(chat, state):
    return [each for each in chat.host.call("botReadiness", slug=chat.slug)["items"] if each["state"] == state]


def authority(chat):
    per_bot = ("grants", "assignmentAccessGet", "webAccess")
    schedules = "SELECT next_at IS NULL, record ->> 'check' FROM schedules"
    return (
        [chat.host.call(method, slug=chat.slug) for method in per_bot],
        chat.host.call("webSettings"),
        chat.host.call("handStatus", slug=chat.slug, hand="browser"),
        chat.host.query("SELECT * FROM mcp_enabled"),
        repr(chat.host.query(schedules)).replace(str(chat.host.home), "~"),
        chat.host.query("SELECT state FROM goals"),
    )


def test_all_that_is_confirmed_works_as_it_did(host, chat, model, tmp_path, move):
    give_everything(chat, model, tmp_path / "folder")
    check = {"command": "true", "network": True}
    host.call("scheduleCreate", slug=chat.slug, title="Watch", prompt="Look", cadence={"everyMinutes": 60}, check=check)
    before = authority(chat)
    with move() as twin:
        assert authority(chat) != before
        twin.call("mcpServersSave", config=json.dumps({"mcpServers": {"files": {"command": "false"}}}))
        assert [each["kind"] for each in items(chat, "missing")] == ["webhook"]
        offered = items(chat, "suspended")
        assert [each["rule"]["exact"]["detail"] for each in offered if "rule" in each] == ["echo once"]
        twin.call("botReadinessConfirm", slug=chat.slug, giveBack=[each["id"] for each in offered])
        assert authority(chat) == before
        model.play(call("bash", command="echo once", network=True), send("Ran"))
        assert chat.ask("Again") == ["Ran"]  # With no card, though the Memory that the rule names has moved.


def test_what_is_not_here_or_not_confirmed_stays_away(host, chat, model, clock, tmp_path, move):
    for name in ("gone", "linked", "unticked", "kept"):
        chat.grant(tmp_path / name)
    host.call("scheduleCreate", slug=chat.slug, title="Once", prompt="Go", cadence={"at": "2100-01-01T00:00:00Z"})
    (tmp_path / "gone").rmdir()
    (tmp_path / "linked").rmdir()
    (tmp_path / "linked").symlink_to(tmp_path)
    with move() as twin:
        clock.advance(200 * 365 * 86400)
        missing = items(chat, "missing")
        assert [each["subject"].rpartition("/")[2] for each in missing] == ["gone", "linked", "Once"]
        (kept,) = (each["id"] for each in items(chat, "suspended") if each["subject"].endswith("kept"))
        with pytest.raises(Refusal, match="no longer be restored"):
            twin.call("botReadinessConfirm", slug=chat.slug, giveBack=[kept, missing[1]["id"]])
        assert twin.call("get", slug=chat.slug)["bot"]["standing"] == "cold"
        twin.call("botReadinessConfirm", slug=chat.slug, giveBack=[kept])
        assert [each["name"] for each in twin.call("grants", slug=chat.slug)["grants"]] == ["kept"]


def test_a_purge_reaches_the_list_of_a_cold_bot(chat, model, move):
    model.play(call("goal_create", title="Rotate Zq7xK9wv42", objective="Soon") + send("Will do"))
    secret = chat.say("Rotate Zq7xK9wv42")
    wait_for(chat.replies)
    with move() as twin:
        purge(twin, chat.channel_id, secret)
        assert files_with(twin.home, "7xK9wv42") == []


def test_permissions_are_kept_and_a_check_follows_the_profile(host, chat, move):
    modes = {"private/key": 0o600, "private/run": 0o750, "private/fixed": 0o444, "private": 0o700, "empty": 0o775}
    for name in ("private", "empty"):
        (chat.memory / name).mkdir()
    for name, mode in modes.items():
        (chat.memory / name).touch()
        (chat.memory / name).chmod(mode)
    for check in ({}, {"network": True}):
        check["command"] = f"cat {chat.memory}/private/key"
        host.call(
            "scheduleCreate", slug=chat.slug, title="Watch", prompt="Go", cadence={"everyMinutes": 60}, check=check
        )
    with move() as twin:
        memory = twin.home / chat.memory.relative_to(host.home)
        assert {name: (memory / name).stat().st_mode & 0o777 for name in modes} == modes
        twin.call("botReadinessConfirm", slug=chat.slug, giveBack=[each["id"] for each in items(chat, "suspended")])
        checks = [each["check"] for each in twin.call("schedules", slug=chat.slug)["schedules"]]
        assert {each["command"] for each in checks} == {f"cat {memory}/private/key"}
        assert sorted(each.get("network", False) for each in checks) == [False, True]
        assert str(host.home) not in repr(checks)


@pytest.mark.parametrize("key", [PROVIDER_KEY, None])
def test_a_servers_key_is_asked_for_if_it_had_one(host_without_model, model, tmp_path, key):
    chat = Chat(host_without_model)
    chat.host.call("modelSet", provider="compatible", model="scripted", baseUrl=model.base_url, apiKey=key)
    back_up(chat.host.home, tmp_path / "b")
    bring_back(tmp_path / "b", tmp_path / "twin")
    with HostThread(tmp_path / "twin", {}) as chat.host:
        said = [f"{model.base_url} had an API key" in each["subject"] for each in items(chat, "missing")]
        assert said == [True] * bool(key)
        chat.host.call("modelKeySet", provider="compatible", apiKey=PROVIDER_KEY)
        assert items(chat, "missing") == []
