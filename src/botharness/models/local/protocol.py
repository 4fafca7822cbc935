"""What the Host and the child say to each other, as lines of JSON: one `Launch` down, then `Report`s up."""

from typing import Literal

from botharness.core.errors import Refusal
from botharness.core.records import Record


class ModelUnavailable(Refusal):
    def __init__(self, message: str) -> None:
        super().__init__("model-unavailable", message)


class LocalStatus(Record, frozen=True):
    """Where the built-in model stands. The byte counts are zero unless it is downloading."""

    phase: Literal["off", "downloading", "loading", "ready", "error"]
    done_bytes: int
    total_bytes: int
    message: str | None = None


class Launch(Record, frozen=True):
    """Sent on standard input, since every user of the machine can read a command line."""

    spec: str
    api_key: str
    context_tokens: int
    #: Where the server may save what it has read.
    cache_folder: str | None = None


class Downloading(Record, frozen=True, tag=True):
    done_bytes: int
    total_bytes: int


class Loading(Record, frozen=True, tag=True):
    path: str


class Listening(Record, frozen=True, tag=True):
    address: str
    context_tokens: int
    calls_tools: bool


class Failed(Record, frozen=True, tag=True):
    message: str


Report = Downloading | Loading | Listening | Failed
