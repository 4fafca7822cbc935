"""Refusals that a person or a model can act on: a stable code, and a sentence that says what to do next."""

from collections.abc import Iterator
from contextlib import contextmanager

from botharness.core.sentences import Sentence


class Refusal(Exception):
    """The base of every expected failure. Anything else that is raised is a bug.

    With `params`, the message is a template: `Refusal("not-found", "There is no folder {path}.", path=path)`.
    """

    def __init__(self, code: str, message: str, **params: object) -> None:
        self.code = code
        #: The bridge argument to correct, if that is known.
        self.field: str | None = None
        #: The message, to pass on where a person will read it.
        self.sentence = Sentence(message, **params)
        self.message = str(self.sentence)
        super().__init__(self.message)


class InvalidInput(Refusal):
    def __init__(self, message: str, **params: object) -> None:
        super().__init__("invalid-input", message, **params)


class NotFound(Refusal):
    def __init__(self, message: str, **params: object) -> None:
        super().__init__("not-found", message, **params)


class StorageUnavailable(Refusal):
    """Nothing was written. The same command may succeed later."""

    def __init__(self, message: str, **params: object) -> None:
        super().__init__("storage-unavailable", message, **params)


@contextmanager
def checking(field: str, *codes: str) -> Iterator[None]:
    """Has a form show a refusal from inside at the field of this bridge argument. With `codes`, only those."""
    try:
        yield
    except Refusal as refusal:
        if not codes or refusal.code in codes:
            refusal.field = refusal.field or field
        raise


def require_revision(current: int, expected: int) -> None:
    if current != expected:
        raise Refusal("revision-conflict", "This was changed elsewhere after you opened it. Open it again.")
