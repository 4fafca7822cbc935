"""What transcribes, and whether this machine can."""

from typing import Literal, NamedTuple

from botharness.core.extras import is_installed
from botharness.core.records import Record
from botharness.core.settings import Setting

ProviderId = Literal["local", "openai", "groq", "mistral", "compatible", "off"]

DEFAULT_MODELS: dict[ProviderId, str] = {
    "local": "base",
    "openai": "gpt-4o-mini-transcribe",
    "groq": "whisper-large-v3-turbo",
    "mistral": "voxtral-mini-latest",
    "compatible": "whisper-1",
    "off": "",
}
LONGEST_MINUTES = 15


class Release(NamedTuple):
    commit: str
    weights_bytes: int


#: OpenAI's own repositories, `openai/whisper-<size>`.
WHISPER = {
    "tiny": Release("169d4a4341b33bc18d8881c4b69c2e104e1cc0af", 151_061_672),
    "base": Release("e37978b90ca9030d5170a5c07aadb050351a65bb", 290_403_936),
    "small": Release("973afd24965f72e36ca33b3055d56a652f456b4d", 967_000_000),
}


class Transcription(Record, frozen=True):
    provider: ProviderId
    model: str
    base_url: str | None = None


CHOICE = Setting[Transcription]("voice.transcription", Transcription, Transcription("local", DEFAULT_MODELS["local"]))


def has_extra() -> bool:
    return all(map(is_installed, ("av", "ctranslate2", "huggingface_hub", "piper", "safetensors", "tokenizers")))
