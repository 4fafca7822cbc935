"""Which files are recordings, by their names."""

from pathlib import PurePosixPath

from botharness.core.regex import lazy_regex

_SUFFIXES = frozenset((".aac", ".amr", ".flac", ".m4a", ".mp3", ".oga", ".ogg", ".opus", ".wav", ".weba", ".webm"))
#: What the web app and each chat app call a message that was spoken into them.
_VOICE_NOTE = lazy_regex(r"(?i)(voice(-message)?|audio_message\d*)\.(m4a|mp3|mp4|oga|ogg|opus|webm)")


def is_voice_note(name: str) -> bool:
    return bool(_VOICE_NOTE.fullmatch(name))


def is_recording(name: str) -> bool:
    return PurePosixPath(name).suffix.lower() in _SUFFIXES or is_voice_note(name)
