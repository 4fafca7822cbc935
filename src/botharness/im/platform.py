"""What a platform declares about itself. A module that declares one imports no SDK until `open` is called."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

from botharness.core.extras import require_extra
from botharness.core.records import Record
from botharness.core.sentences import Sentence
from botharness.im.adapter import Adapter

#: For `Capabilities.lost_offline`, where a platform cannot be asked which threads have new replies.
OLDER_THREADS = Sentence("It is catching up, but may miss replies in older threads that it had no recent part in.")


class Words(Record, frozen=True):
    en: str
    zh: str


class CredentialField(Record, frozen=True):
    name: str
    label: Words
    #: Kept outside the database, never shown again, and taken out of any text that is stored or sent.
    secret: bool = False
    #: A regular expression for the whole value, with `hint` saying what it wants.
    pattern: str | None = None
    hint: Words | None = None
    #: A field with a default is optional, and is shown under "Advanced". The API's address is one.
    default: str | None = None


class SetupStep(Record, frozen=True):
    """Something to do on the platform's side. The Host adds the steps for pairing and for choosing chats."""

    title: Words
    #: Markdown.
    body: Words
    #: An https address where it is done.
    link: str | None = None
    #: Text to paste there, such as a manifest.
    paste: str | None = None
    #: Some consoles take a setting only while a client is connected.
    when: Literal["before-credentials", "after-connecting"] = "before-credentials"


class Capabilities(Record, frozen=True):
    threads: bool
    history: bool
    #: Without them, a request is answered by typing.
    buttons: bool
    #: The largest file that it can send.
    file_bytes: int
    #: The Host leaves this long between two sends to one chat, once `burst` of them have gone.
    seconds_between_sends: float
    burst: int = 3
    #: What a bot may miss while it is away. The Human is told this after a day or more.
    lost_offline: str | None = None


@dataclass(frozen=True, kw_only=True)
class Platform:
    id: str
    name: str
    #: The extra that installs its SDK, and the SDK's top-level module.
    extra: str
    sdk: str
    fields: Sequence[CredentialField]
    capabilities: Capabilities
    #: The steps for a Bot with this display name.
    steps: Callable[[str], Sequence[SetupStep]]
    #: Takes a value for every field. It runs on a thread, so that it may import the SDK; so it makes no connection
    #: and nothing that is tied to an event loop.
    open: Callable[[Mapping[str, str]], Adapter]

    def require_sdk(self) -> None:
        require_extra(self.extra, self.sdk, Sentence("The SDK for {name}", name=self.name))
