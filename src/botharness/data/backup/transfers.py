"""A backup's way to and from a browser. Both are streamed."""

import asyncio
from pathlib import Path

from aiohttp import web

from botharness.core.endpoints import BYTES, Endpoint, Endpoints, success
from botharness.core.errors import InvalidInput, NotFound, Refusal, StorageUnavailable
from botharness.core.profile import Profile
from botharness.core.records import Empty
from botharness.core.transfers import CUT_OFF, download_headers, send_file, uploaded
from botharness.data.backup import manifest
from botharness.data.backup.jobs import Jobs
from botharness.data.backup.staging import require_vacant

PATH = "/api/botharness/backup/file"


class BackupTransfers(Endpoints):
    def __init__(self, profile: Profile, jobs: Jobs) -> None:
        self._profile = profile
        self._jobs = jobs

    def endpoints(self) -> list[Endpoint]:
        download = "The file that `backupExport` made. The Host deletes it once it has been sent whole."
        restore = "Starts restoring a backup into the new folder `home`. `backupStatus` tells how that goes."
        return [
            Endpoint("GET", PATH, self._download, about=download, gives=BYTES),
            Endpoint("POST", PATH, self._restore, about=restore, query=["home"], takes=BYTES, gives=Empty),
        ]

    async def _download(self, request: web.Request) -> web.StreamResponse:
        job = self._jobs.job
        if not (job and job.summary and job.downloadable):
            raise NotFound("No backup is waiting. Export one first.")
        path = Path(job.summary.path)
        response = web.StreamResponse(headers=download_headers(path.name, BYTES))
        if await send_file(request, response, await asyncio.to_thread(path.open, "rb")) and self._jobs.job is job:
            self._jobs.drop_file()
        return response

    async def _restore(self, request: web.Request) -> web.Response:
        home = await asyncio.to_thread(self._new_home, request.query.get("home", ""))
        folder = self._jobs.begin("restore")
        file = folder / f"upload{manifest.SUFFIX}"
        try:
            await _save(request, file)
        except BaseException as error:
            self._jobs.fail(folder, error.sentence if isinstance(error, Refusal) else CUT_OFF)
            raise
        self._jobs.run(folder, "restore", str(file), "--home", str(home))
        return success({})

    def _new_home(self, typed: str) -> Path:
        typed = typed.strip().strip("\"'")
        if not typed.startswith(("/", "~/")) or "\0" in typed:
            raise InvalidInput("Give the new folder's full path, starting with / or ~/.")
        home = Profile(Path(typed)).home
        if home.is_relative_to(self._profile.home):
            raise InvalidInput("Name a folder outside this Profile.")
        require_vacant(home)
        return home


async def _save(request: web.Request, file: Path) -> None:
    try:
        with await asyncio.to_thread(file.open, "wb") as output:
            async for piece in uploaded(request):
                await asyncio.to_thread(output.write, piece)
    except OSError as error:
        raise StorageUnavailable("The upload could not be saved: {cause}.", cause=error.strerror) from error
