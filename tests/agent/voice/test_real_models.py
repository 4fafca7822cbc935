"""The real Whisper and Piper, which the first run downloads."""

import re
import socket
from difflib import SequenceMatcher

import numpy as np
import pytest

from botharness.agent.voice import audio
from botharness.testing import call, text, wait_for
from tests.agent.voice.speech import GARDEN, MEETING, MEETING_ZHUYIN, encoded, english, mandarin
from tests.chat.attachments.support import upload
from tests.im.discord.fake import FakeDiscord
from tests.im.fake import ADA
from tests.im.office import Office
from tests.im.telegram.fake import FakeTelegram

pytestmark = pytest.mark.timeout(600)


def plain(words):
    return re.sub(r"\W", "", words.lower())


def heard(chat, name, content):
    """The message, once its recording has been dealt with."""
    chat.say("", attachments=[upload(chat.host, name, content)])
    wait_for(lambda: chat.messages("human")[-1]["attachments"][0]["transcript"] != "pending", seconds=500)
    return chat.messages("human")[-1]


def test_whisper_hears_each_format_in_english_and_chinese(host, chat, model, tmp_path):
    model.script = lambda _: text("Noted.")
    garden, meeting = english(GARDEN, tmp_path / "a.wav"), mandarin(MEETING_ZHUYIN)
    assert plain(heard(chat, "voice.ogg", encoded(meeting, "ogg"))["body"]) == MEETING
    host.call("voiceSet", provider="local", model="tiny")
    for suffix in ("m4a", "mp3", "webm"):
        assert plain(heard(chat, f"voice.{suffix}", encoded(garden, suffix))["body"]) == plain(GARDEN)

    # The second sentence lies across the end of the model's window of 30 seconds.
    long = np.concatenate([garden, np.zeros(26 * audio.RATE, np.float32), garden])
    assert plain(heard(chat, "voice.mp3", encoded(long, "mp3"))["body"]) == plain(GARDEN) * 2

    noise = np.random.default_rng(0).normal(0, 0.02, 3 * audio.RATE).astype(np.float32)
    (tmp_path / "near.ogg").write_bytes(encoded(garden, "ogg"))
    playlist = f"#EXTM3U\n#EXT-X-TARGETDURATION:3\n#EXTINF:3,\n{tmp_path}/near.ogg\n#EXT-X-ENDLIST\n".encode()
    for content, cause in ((encoded(noise, "ogg"), "No speech was heard"), (playlist, "damaged"), (b"Ogg", "damaged")):
        assert heard(chat, "voice.ogg", content)["body"] == ""
        assert cause in chat.messages("system")[-1]["body"]


def test_a_voice_message_from_discord_reaches_the_bot_as_words(host, model, tmp_path):
    host.call("voiceSet", provider="local", model="tiny")
    model.play(text("Noted."))
    with FakeDiscord() as discord:
        Office(host, discord, authorise=False)
        discord.speak(discord.direct(ADA), encoded(english(GARDEN, tmp_path / "a.wav"), "ogg"))
        wait_for(lambda: model.requests, seconds=500)
    assert [plain(words) for words in model.requests[0].said] == [plain(GARDEN)]


def test_a_recording_past_the_limit_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(audio, "LONGEST_MINUTES", 0.01)
    with pytest.raises(audio.TooLong):
        english(GARDEN, tmp_path / "a.wav")


def test_a_model_that_cannot_be_fetched_is_explained(chat, model, tmp_path, monkeypatch):
    model.script = lambda _: text("Please type it.")
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{deaf.getsockname()[1]}")
        monkeypatch.setenv("HF_HOME", str(tmp_path / "cache"))
        heard(chat, "voice.mp3", encoded(np.zeros(audio.RATE, np.float32), "mp3"))
    assert "The speech model could not be fetched" in chat.messages("system")[-1]["body"]
    chat.wait_for_reply("Please type it.")


def test_a_bot_answers_aloud_in_a_chat_app_and_whisper_understands_it(host, model):
    with FakeTelegram() as telegram:
        office = Office(host, telegram, authorise=False)
        said = "Good morning. The **meeting** has moved to Thursday, so you have more time to read the report."
        model.play(call("speak", text=said), text(""))
        office.hear("Tell me aloud", chat=telegram.direct(ADA))
        wait_for(lambda: len(model.requests) > 1, seconds=500)
        office.settle()
        [spoken] = [sent.files["voice.mp3"] for sent in telegram.sent if sent.files]
        assert ["Thursday" in sent.text for sent in telegram.sent if sent.text] == [True]

    model.script = lambda _: text("Noted.")
    words = plain(heard(office.chat, "voice.mp3", spoken)["body"])
    # Piper never says a thing the same way twice, and Whisper may miss a word.
    assert SequenceMatcher(a=words, b=plain(said)).ratio() > 0.75
    assert "asterisk" not in words
