"""The child process that turns a recording into words. Its first request fetches and loads the model."""

import logging
from collections.abc import Callable
from typing import Literal

from botharness.core.child_program import Progress, serve
from botharness.core.records import Record


class Listen(Record, frozen=True):
    path: str
    #: Of the Whisper model.
    size: str


class Heard(Record, frozen=True):
    words: str = ""
    problem: Literal["unreadable", "too-long"] | None = None


def main() -> None:
    from botharness.agent.voice import audio, conversion
    from botharness.agent.voice.whisper import Whisper

    logging.getLogger("huggingface_hub").setLevel(logging.ERROR)
    whisper: Whisper | None = None
    size = ""

    def listen(request: Listen, report: Callable[[Progress], None]) -> Heard:
        nonlocal whisper, size
        try:
            samples = audio.decode(request.path)
        except audio.Unreadable:
            return Heard(problem="unreadable")
        except audio.TooLong:
            return Heard(problem="too-long")
        if not whisper or size != request.size:
            folder = conversion.folder_for(request.size, lambda done, total: report(Progress(done, total)))
            whisper, size = Whisper(folder), request.size
        return Heard(whisper.transcribe(samples))

    serve(Listen, listen)


if __name__ == "__main__":
    main()
