"""Chromium records from a file that stands in for the microphone, and the real Whisper transcribes."""

import re
import shutil

import pytest
from playwright.sync_api import expect

from botharness.testing import text
from tests.agent.voice.speech import english
from tests.e2e.axe import assert_accessible
from tests.e2e.test_provider_keys import open_settings


@pytest.fixture(scope="module")
def browser(browser, tmp_path_factory):
    english("Good morning. Thank you very much.", spoken := tmp_path_factory.mktemp("voice") / "spoken.wav")
    arguments = ["--use-fake-device-for-media-stream", f"--use-file-for-fake-audio-capture={spoken}"]
    with browser.browser_type.launch(executable_path=shutil.which("chromium"), args=arguments) as with_microphone:
        yield with_microphone


@pytest.mark.timeout(600)
def test_a_voice_note_is_recorded_transcribed_and_played(app, host, chat, model):
    host.call("voiceSet", provider="local", model="tiny")
    model.play(text("Noted."))
    app.open(chat)
    app.button("Record a voice note").click()
    expect(app.page.get_by_role("alert")).to_contain_text("not allowed to use the microphone")
    app.button("Dismiss").click()

    app.page.context.grant_permissions(["microphone"])
    app.button("Record a voice note").click()
    app.button("Discard the recording").click()
    app.button("Record a voice note").click()
    assert_accessible(app.page)
    expect(app.page.get_by_role("timer")).to_have_text(re.compile("0:0[4-9]"))
    app.button("Send the voice note").click()
    expect(app.bodies.first).to_contain_text("thank you very much", ignore_case=True, timeout=500_000)
    expect(app.bodies.last).to_have_text("Noted.")
    assert len(chat.messages("human")) == 1

    app.button("Play").click()
    app.wait_until(lambda: app.page.locator("audio").evaluate("audio => audio.currentTime > 0"))


def test_a_recording_waits_beside_typed_text(app, chat):
    app.page.context.grant_permissions(["microphone"])
    app.open(chat)
    app.composer.fill("Listen")
    app.button("Record a voice note").click()
    app.button("Attach the voice note").click()
    expect(app.button("Remove voice.webm")).to_be_visible()
    assert chat.messages() == []


def test_what_transcribes_is_chosen_in_settings(app, host):
    open_settings(app, host, "Voice")
    app.page.get_by_label("Transcribe recordings with").select_option("Groq")
    app.button("Save").click()
    expect(app.dialog).to_contain_text("Groq needs an API key.")
    app.page.get_by_label("Transcribe recordings with").select_option("local")
    app.page.get_by_label("Speech model").select_option("small")
    app.button("Save").click()
    expect(app.dialog).to_contain_text("Saved.")
    assert host.call("voiceSettings")["transcription"] == {"provider": "local", "model": "small"}
