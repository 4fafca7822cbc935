"""Makes a voice note of a text."""

from collections.abc import AsyncIterator
from functools import cached_property

from botharness.agent.voice import settings
from botharness.core.child_program import ChildFailed, ChildProgram
from botharness.core.errors import Refusal
from botharness.core.extras import how_to_install
from botharness.core.sentences import Sentence
from botharness.core.services import Lifecycle
from botharness.core.text import one_line, shorten
from botharness.core.transaction import Reader
from botharness.engine.sessions.hooks import FamilyFilter
from botharness.engine.sessions.store import Session

_IDLE_SECONDS, _SECONDS = 120, 600


class Speaker(Lifecycle, FamilyFilter):
    def __init__(self) -> None:
        self._child = ChildProgram("botharness.agent.voice.synthesizer", bytes, idle_seconds=_IDLE_SECONDS)

    def useless(self, db: Reader, session: Session) -> tuple[str, ...]:
        return () if self._had_extra else ("voice",)

    async def mp3_of(self, text: str) -> AsyncIterator[bytes]:
        if not settings.has_extra():
            raise Refusal("extra-missing", how_to_install("voice", Sentence("Voice support")))
        try:
            audio = await self._child.ask(text, seconds=_SECONDS)
        except ChildFailed as error:
            cause = shorten(one_line(str(error)), 200)
            raise Refusal(
                "no-voice", "The voice could not be fetched or run ({cause}). Answer in writing.", cause=cause
            ) from error
        yield audio

    async def close(self) -> None:
        await self._child.close()

    @cached_property
    def _had_extra(self) -> bool:
        return settings.has_extra()
