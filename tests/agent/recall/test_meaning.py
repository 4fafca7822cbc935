"""Search by meaning, with the real model."""

import json
import logging
import socket
from contextlib import closing

import apsw
import pytest

from botharness.testing import Chat, call, running_host, text, wait_for
from tests.data.lived_in import purge


def recall(chat, model, query):
    model.play(call("recall", query=query), text(f"End {len(model.requests)}"))
    chat.ask("look")
    return model.requests[-1].results[0]


def count(home, sql):
    with closing(apsw.Connection(str(home / "botharness.db"), flags=apsw.SQLITE_OPEN_READONLY)) as db:
        return db.execute(f"SELECT count(*) FROM {sql}").get


@pytest.mark.timeout(900)  # It may download the model.
def test_other_words_and_another_language_find_it_until_it_is_gone(tmp_path, model):
    with running_host(tmp_path, model.environment | {"BOTHARNESS_RECALL": ""}) as host:
        chat, other = Chat(host), Chat(host, "Other")
        (chat.memory / "health.md").write_text("Allergic to peanuts and shellfish.\n")
        for each, body in ((chat, "我家的猫叫团子，今年三岁"), (other, "我家的狗叫旺财")):
            model.play(text("ok"))
            each.ask(body, messageId=each.slug)
        assert host.call("recallStatus")["phase"] == "waiting"
        assert recall(chat, model, "食物过敏").startswith("No results")  # It does not wait for the model.

        def is_indexed():
            assert host.call("recallStatus")["phase"] != "error"
            return count(tmp_path, "message_vectors") == 2

        wait_for(is_indexed, seconds=850)
        assert "peanuts" in json.loads(recall(chat, model, "我对什么食物过敏？"))["memory"][0]
        pets = recall(chat, model, "what is my cat called")
        assert ("团子" in pets, "旺财" in pets) == (True, False)
        assert recall(chat, model, "capital of France").startswith("No results")

        (chat.memory / "health.md").unlink()
        assert "peanuts" not in recall(chat, model, "我对什么食物过敏？")
        wait_for(lambda: not count(tmp_path, "note_vectors"))
        purge(host, chat.channel_id, {"id": chat.slug})
        assert count(tmp_path, "message_vectors") == 1
        host.call("deletionConfirm", slug=other.slug, token=host.call("deletionPreview", slug=other.slug)["token"])
        assert count(tmp_path, "message_vectors") == 0
        assert host.call("recallSet", byMeaning=False)["phase"] == "off"


def test_with_no_network_it_is_quiet_and_searches_by_words(tmp_path, model, monkeypatch, caplog, capfd):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{deaf.getsockname()[1]}")
        monkeypatch.setenv("HF_HUB_CACHE", str(tmp_path / "cache"))
        with running_host(tmp_path / "home", model.environment | {"BOTHARNESS_RECALL": ""}) as host:
            chat = Chat(host)
            (chat.memory / "home.md").write_text("The gate sticks.\n")
            assert "gate sticks" in recall(chat, model, "gates")
            wait_for(lambda: host.call("recallStatus")["phase"] == "error", seconds=60)
            assert "gate sticks" in recall(chat, model, "gates")
    assert [each for each in caplog.records if each.levelno >= logging.WARNING] == []
    assert capfd.readouterr().err == ""
