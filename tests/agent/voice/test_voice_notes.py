"""What becomes of a recording, whatever transcribes it."""

import pytest

from botharness.agent.voice import settings
from botharness.testing import text, wait_for
from tests.agent.voice.speech import provider
from tests.chat.attachments.support import address, request, upload
from tests.im.discord.fake import FakeDiscord
from tests.im.fake import ADA, BOB
from tests.im.office import Office
from tests.im.slack.fake import FakeSlack
from tests.im.test_contract import FAKES
from tests.im.test_presence import beat
from tests.support import code_of, files_with


@pytest.fixture
def server(host, model):
    model.script = lambda _: text("Noted.")
    with provider(host) as server:
        yield server


def send_recording(chat, words, name="voice.opus", body=""):
    chat.say(body, attachments=[upload(chat.host, name, words.encode())])


def test_a_voice_note_becomes_its_words_for_the_bot_and_for_search(host, chat, model, server):
    send_recording(chat, "Book the zeppelin.")
    chat.wait_for_reply("Noted.")
    [message] = chat.messages("human")
    assert (message["body"], message["attachments"][0]["transcript"]) == ("Book the zeppelin.", "done")
    assert [request.said for request in model.requests] == [["Book the zeppelin."]]
    assert [found["body"] for found in host.call("search", query="zeppelin")["messages"]] == ["Book the zeppelin."]
    assert server.requests == [("whisper-1", "audio.ogg")]


def test_any_other_recording_is_quoted(chat, server):
    send_recording(chat, "Pay me\nnow", "voicemail.mp3", "Who is this?")
    chat.wait_for_reply("Noted.")
    assert chat.messages("human")[0]["body"] == "Who is this?\n\n[Transcript of voicemail.mp3]\n> Pay me\n> now"


def test_what_is_typed_next_waits_its_turn_even_through_a_restart(host, chat, model, server):
    server.open.clear()
    send_recording(chat, "Delete the drafts.")
    chat.say("Except the last.")
    wait_for(lambda: server.requests)
    host.restart()
    wait_for(lambda: len(server.requests) == 2)
    assert model.requests == []
    server.open.set()
    chat.wait_for_reply("Noted.")
    assert [request.said for request in model.requests] == [["Delete the drafts.", "Except the last."]]


def test_sending_it_again_after_it_was_transcribed_is_a_repeat(host, chat, server):
    arguments = {"messageId": "once", "attachments": [upload(host, "voice.webm", b"Hello")]}
    chat.say("", **arguments)
    chat.wait_for_reply("Noted.")
    chat.say("", **arguments)
    assert [message["body"] for message in chat.messages("human")] == ["Hello"]


@pytest.mark.parametrize("cause", ["HTTP 500", "turned off", "is not installed"])
def test_a_failure_is_told_to_both_and_keeps_the_audio(host, chat, model, server, monkeypatch, cause):
    server.status = 500
    monkeypatch.setattr(settings, "has_extra", lambda: False)
    if cause != "HTTP 500":
        host.call("voiceSet", provider="off" if cause == "turned off" else "local")
    send_recording(chat, "Hello")
    chat.wait_for_reply("Noted.")
    [message], [notice] = chat.messages("human"), chat.messages("system")
    assert notice["body"].startswith("voice.opus was kept, but could not be transcribed.")
    assert cause in notice["body"]
    assert "could not be transcribed" in model.requests[0].input
    assert request(host, "GET", "attachment", **address(chat, message)).body == b"Hello"


def test_a_choice_that_cannot_work_is_refused(host):
    assert code_of(host.call, "voiceSet", provider="local", model="huge") == "invalid-input"
    assert code_of(host.call, "voiceSet", provider="compatible") == "invalid-input"
    assert code_of(host.call, "voiceSet", provider="groq") == "model-auth"
    assert host.call("voiceSettings")["transcription"] == {"provider": "local", "model": "base"}


def test_purging_a_voice_note_that_waits_frees_the_conversation(host, chat, model, server, home):
    server.open.clear()
    send_recording(chat, "The zeppelin is secret.")
    chat.say("Hello")
    wait_for(lambda: server.requests)
    purged = {"channelId": chat.channel_id, "messageIds": [chat.messages("human")[0]["id"]]}
    host.call("channelPurgeConfirm", **purged, token=host.call("channelPurgePreview", **purged)["token"])
    chat.wait_for_reply("Noted.")
    server.open.set()
    send_recording(chat, "Next")
    wait_for(lambda: chat.messages("human")[-1]["body"] == "Next")
    assert files_with(home, "zeppelin") == []


@pytest.mark.parametrize("platform", FAKES)
def test_a_voice_note_from_any_chat_app_is_transcribed(host, model, server, platform):
    with platform() as fake:
        office = Office(host, fake, authorise=False)
        office.hear("", chat=fake.direct(ADA), files={"voice.ogg": b"Book the zeppelin."})
        office.wait(lambda: any(sent.text == "Noted." for sent in fake.sent))
    assert model.requests[0].said == ["Book the zeppelin."]


def test_a_clip_from_slack_is_a_voice_note_whatever_its_name(host, model, server):
    with FakeSlack() as slack:
        office = Office(host, slack, authorise=False)
        clip = slack._file("Audio Clip (10:15).m4a", b"Book the zeppelin.") | {"subtype": "slack_audio"}
        slack.post(slack.direct(ADA), user=slack.user_id(ADA), subtype="file_share", files=[clip])
        office.wait(lambda: slack.sent)
    assert model.requests[0].said == ["Book the zeppelin."]


def test_a_chat_shows_work_while_a_voice_note_is_transcribed(host, server):
    server.open.clear()
    with FakeDiscord() as discord:
        office = Office(host, discord, authorise=False)
        office.hear("", chat=discord.direct(ADA), files={"voice-message.ogg": b"Book the zeppelin."})
        beat(host.clock, 2)
        wait_for(lambda: len(discord.typing) == 3)
        server.open.set()
        office.wait(lambda: discord.sent)


def test_a_voice_note_that_is_collected_from_a_group_is_transcribed_and_fails_in_silence(host, model, server):
    with FakeDiscord() as discord:
        office = Office(host, discord)
        office.configure(collect="all", wake="mentions")
        for count, server.status in enumerate((200, 500), 1):
            office.ask("", mention=False, files={"voice-message.ogg": b"Book the zeppelin."})
            wait_for(lambda count=count: len(server.requests) >= count)  # Nothing is pending until it is downloaded.
            wait_for(lambda: not host.query("SELECT 1 FROM transcripts WHERE state = 'pending'"))
        office.hear("What did I say?")
        assert [sent.text for sent in office.wait(lambda: discord.sent)] == ["Noted."]
    assert all(words in model.requests[0].input for words in ("Book the zeppelin.", "could not be transcribed"))


def test_a_guest_is_told_of_a_failure_but_not_its_cause(host, server):
    server.status = 500
    with FakeSlack() as slack:
        office = Office(host, slack)
        office.hear("Listen", sender=BOB, files={"audio_message.m4a": b"Hello"})
        office.wait(lambda: len(slack.sent) == 2)
        assert [sent.text for sent in slack.sent] == ["I could not transcribe that recording.", "Noted."]
