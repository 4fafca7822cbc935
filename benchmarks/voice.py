"""From sending a voice note until its words are in the message: `uv run python -m benchmarks.voice`."""

import time

import psutil

from benchmarks.kit import mebibytes, scratch, table
from botharness.agent.voice import audio
from botharness.agent.voice.settings import WHISPER
from botharness.testing import Chat, ScriptedModel, text, wait_for
from tests.agent.voice.speech import encoded, english
from tests.chat.attachments.support import upload
from tests.hosts import HostThread

WORDS = """Please water the garden tomorrow morning, before the sun is high. The meeting has moved to Thursday, so there
is more time to read the report. We need milk, bread and a dozen eggs. After lunch, call the garage and ask whether the
car is ready. If it is, I can pick it up on my way home from the station."""


def transcribe(chat, note):
    chat.say("", attachments=[upload(chat.host, "voice.ogg", note)])
    wait_for(lambda: chat.messages("human")[-1]["attachments"][0]["transcript"] == "done", seconds=900)


def row(chat, size, samples):
    chat.host.call("voiceSet", provider="local", model=size)
    transcribe(chat, encoded(samples[: 3 * audio.RATE], "ogg"))  # Fetches and loads the model.
    [child] = (each for each in psutil.Process().children() if "voice.listener" in each.cmdline()[-1])
    note, before, began = encoded(samples, "ogg"), sum(child.cpu_times()[:2]), time.monotonic()
    transcribe(chat, note)
    took, used = time.monotonic() - began, sum(child.cpu_times()[:2]) - before
    return (
        size,
        f"{len(samples) / audio.RATE:.0f} s",
        f"{took:.1f} s",
        f"{used:.1f} s",
        f"{mebibytes(child.pid):.0f} MiB",
    )


if __name__ == "__main__":
    with scratch() as folder, ScriptedModel(lambda _: text("Noted.")) as model:
        speech = english(WORDS, folder / "speech.wav")
        with HostThread(folder / "profile", model.environment) as host:
            chat = Chat(host)
            table(["Model", "Speech", "Time", "CPU time", "Memory"], (row(chat, size, speech) for size in WHISPER))
