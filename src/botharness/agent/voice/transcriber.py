"""Transcribes each recording that waits, one at a time. The queue is in the database, so a restart carries on."""

import asyncio
import logging

from botharness.agent.voice import remote, settings
from botharness.agent.voice.listener import Heard, Listen
from botharness.chat.attachments import store as attachments
from botharness.chat.attachments.store import Attachment
from botharness.chat.messaging import channels, sending, transcripts
from botharness.chat.messaging.records import SYSTEM
from botharness.chat.messaging.transcripts import NotTranscribed, RecordingArrived
from botharness.core.child_program import ChildFailed, ChildProgram, Progress
from botharness.core.database import Database
from botharness.core.errors import Refusal
from botharness.core.events import Events
from botharness.core.extras import how_to_install
from botharness.core.profile import Profile
from botharness.core.secrets import Secrets
from botharness.core.sentences import Sentence
from botharness.core.services import Environment, Lifecycle
from botharness.core.tasks import Tasks
from botharness.core.text import one_line, shorten
from botharness.core.transaction import Transaction
from botharness.models.service import Models

logger = logging.getLogger(__name__)

IDLE_SECONDS = 300
#: With the first download of the model.
_SECONDS = 30 * 60
_PROBLEMS = {
    "unreadable": Sentence("It is damaged, or holds no audio."),
    "too-long": Sentence("It is over the limit of {minutes} minutes.", minutes=settings.LONGEST_MINUTES),
}


class Transcriber(Lifecycle):
    def __init__(
        self, db: Database, events: Events, profile: Profile, secrets: Secrets, models: Models, environment: Environment
    ) -> None:
        self._db = db
        self._profile = profile
        self._secrets = secrets
        self._models = models
        self._environment = environment
        self._child = ChildProgram("botharness.agent.voice.listener", Heard, idle_seconds=IDLE_SECONDS)
        self._working: asyncio.Task[None] | None = None
        self._tasks = Tasks()
        events.subscribe(RecordingArrived, lambda _: self._wake())

    async def start(self) -> None:
        self._wake()

    async def close(self) -> None:
        await self._tasks.close()
        await self._child.close()

    def _wake(self) -> None:
        if not self._working or self._working.done():
            self._working = self._tasks.spawn(self._work())

    async def _work(self) -> None:
        while (file_id := self._db.read(transcripts.next_file)) and (file := self._db.read(attachments.find, file_id)):
            try:
                words = await self._transcribe(file)
            except Exception as error:  # Whatever it was, the conversation must not stay held.
                reason = Sentence(
                    "{name} was kept, but could not be transcribed. {cause}", name=file.name, cause=self._cause(error)
                )
                await self._db.write_when_there_is_room(transcripts.fail, file, reason)
            else:
                await self._db.write_when_there_is_room(transcripts.finish, file, self._secrets.redact(words))

    def _cause(self, error: Exception) -> str:
        if isinstance(error, Refusal):
            return self._secrets.redact(error.sentence)
        if not isinstance(error, ChildFailed):
            logger.error("A transcription failed", exc_info=error)
        cause = shorten(one_line(self._secrets.redact(str(error))), 200)
        return Sentence("The speech model could not be fetched or run ({cause}).", cause=cause)

    async def _transcribe(self, file: Attachment) -> str:
        choice = self._db.read(settings.CHOICE.get)
        if choice.provider == "off":
            raise Refusal("off", "Transcription is turned off in Settings.")
        if choice.provider == "local":
            words = await self._on_this_machine(file, choice.model)
        else:
            audio = await asyncio.to_thread(attachments.load, self._profile, file, remote.MOST_BYTES + 1)
            words = await remote.transcribe(choice, self._models.credentials, self._environment, file.name, audio)
        if not words.strip():
            raise Refusal("no-speech", "No speech was heard in it.")
        return words.strip()

    async def _on_this_machine(self, file: Attachment, size: str) -> str:
        if not settings.has_extra():
            raise Refusal("extra-missing", how_to_install("voice", Sentence("Voice support")))

        def downloading(progress: Progress) -> None:
            if progress.done == 0:
                self._tasks.spawn(self._db.write(_tell_of_download, file, progress.total))

        request = Listen(str(attachments.require_present(self._profile, file)), size)
        heard = await self._child.ask(request, seconds=_SECONDS, on_progress=downloading)
        if heard.problem:
            raise Refusal(heard.problem, _PROBLEMS[heard.problem])
        return heard.words


def _tell_of_download(tx: Transaction, file: Attachment, size: int) -> None:
    if (channel_id := transcripts.first_channel(tx, file.file_id)) and channels.head(tx, channel_id).has_human:
        body = Sentence("Downloading the speech model ({size} MB). This happens only once.", size=round(size / 1e6))
        sending.send(tx, SYSTEM, channel_id, body)


def tell_of_failure(tx: Transaction, event: NotTranscribed) -> None:
    """Guests may have a Bot read their chat's Channel, and a cause can name the Host's folders."""
    if channels.head(tx, event.channel_id).has_human:
        sending.send(tx, SYSTEM, event.channel_id, event.reason)
