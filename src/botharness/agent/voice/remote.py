"""Transcription by a provider, through the `/audio/transcriptions` route that OpenAI defined."""

from collections.abc import Mapping
from pathlib import PurePosixPath

import aiohttp
import msgspec

from botharness.agent.voice.settings import Transcription
from botharness.core.connection_faults import cause_without_text
from botharness.core.errors import Refusal
from botharness.core.proxies import proxy_for
from botharness.core.text import one_line, shorten
from botharness.models.credentials import Credentials
from botharness.models.providers import provider_named

MOST_BYTES = 25_000_000
_SECONDS = 300
#: Providers go by the suffix, and know these formats under another.
_SUFFIXES = {".opus": ".ogg", ".oga": ".ogg", ".weba": ".webm"}


class _Answer(msgspec.Struct):
    text: str


async def transcribe(
    choice: Transcription, credentials: Credentials, environment: Mapping[str, str], name: str, audio: bytes
) -> str:
    provider = provider_named(choice.provider)
    if len(audio) > MOST_BYTES:
        raise Refusal("too-large", "It is over the limit of 25 MB for a provider.")
    key = credentials.require(provider, choice.base_url, None)
    url = f"{credentials.address(provider, choice.base_url)}/audio/transcriptions"
    suffix = PurePosixPath(name).suffix.lower()
    form = aiohttp.FormData({"model": choice.model})
    form.add_field("file", audio, filename=f"audio{_SUFFIXES.get(suffix, suffix)}")
    headers = {"Authorization": f"Bearer {key}"} if key else {}
    try:
        async with (
            aiohttp.ClientSession(timeout=aiohttp.ClientTimeout(_SECONDS), headers=headers) as session,
            session.post(url, data=form, proxy=proxy_for(url, environment), allow_redirects=False) as response,
        ):
            body = await response.read()
        if response.status == 200:
            return msgspec.json.decode(body, type=_Answer).text
        said = one_line(body.decode(errors="replace"))
        cause = f"HTTP {response.status} {shorten(said.replace(key, '…') if key else said, 200)}".strip()
    except (aiohttp.ClientError, TimeoutError, msgspec.DecodeError) as error:
        cause = cause_without_text(error)  # Its text may hold a proxy's password.
    raise Refusal("provider-failed", "{name} did not transcribe it ({cause}).", name=provider.name, cause=cause)
