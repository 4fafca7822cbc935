"""Files to and from Slack."""

import asyncio
from collections.abc import AsyncIterator
from pathlib import Path

from yarl import URL

from botharness.core.sentences import Sentence
from botharness.im.adapter import Accepted, Deferred, Failed, Outcome, PlatformError
from botharness.im.events import Destination, RemoteFile
from botharness.im.network import FAULTS, CallFailed, network_failure, proxy_for
from botharness.im.slack.api import Api, call


async def upload(api: Api, route: Destination, path: Path, name: str) -> Outcome:
    """The SDK's one call for the three steps would hide which of them failed, and only the last one posts."""
    size = (await asyncio.to_thread(path.stat)).st_size
    if not size:
        return Failed(Sentence("Slack does not take an empty file."))
    try:
        slot = await call(api.web.files_getUploadURLExternal(filename=name, length=size))
        await _send_bytes(api, slot["upload_url"], path)
    except CallFailed as failure:
        if isinstance(failure.outcome, Failed):
            return failure.outcome
        return Deferred(failure.message, failure.retry_after or 0)
    files = [{"id": slot["file_id"], "title": name}]
    try:
        await call(
            api.web.files_completeUploadExternal(files=files, channel_id=route.chat_id, thread_ts=route.thread_id)
        )
    except CallFailed as failure:
        return failure.outcome
    return Accepted(None)  # Slack makes the message afterwards.


async def _send_bytes(api: Api, url: str, path: Path) -> None:
    with await asyncio.to_thread(path.open, "rb") as content:
        try:
            async with api.session.post(url, data=content, proxy=proxy_for(url)) as response:
                status = response.status
        except FAULTS as error:
            raise network_failure("Slack", error) from None
    if status != 200:
        reason = f"Slack did not take the file (HTTP {status})."
        raise CallFailed(Deferred(reason) if status == 429 or status >= 500 else Failed(reason))


async def download(api: Api, file: RemoteFile) -> AsyncIterator[bytes]:
    details = (await call(api.web.files_info(file=file.handle)))["file"]
    url = details.get("url_private_download", "")
    if not _is_slack(URL(url), URL(api.base_url)):
        raise PlatformError("{name} is kept outside Slack. Ask for the file itself.", name=file.name)
    headers = {"Authorization": f"Bearer {api.bot_token}"}  # aiohttp drops it on a redirect to another origin.
    try:
        async with api.session.get(url, headers=headers, proxy=proxy_for(url)) as response:
            if response.status != 200:
                raise PlatformError(
                    "Slack did not give {name} (HTTP {status}).", name=file.name, status=response.status
                )
            if response.content_type == "text/html" and not response.content_disposition:
                raise PlatformError(
                    "Slack gave its sign-in page for {name}. Add the scope files:read and reinstall the app.",
                    name=file.name,
                )
            async for chunk in response.content.iter_any():
                yield chunk
    except FAULTS as error:
        raise network_failure("Slack", error) from None


def _is_slack(url: URL, base: URL) -> bool:
    """Whether the token may go there: to the API's own host, or to one under it such as files.slack.com."""
    return (url.scheme, url.port) == (base.scheme, base.port) and f".{url.host}".endswith(f".{base.host}")
