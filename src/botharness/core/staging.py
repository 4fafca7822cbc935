"""Room for files on their way into or out of the Profile."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path

from botharness.core.errors import StorageUnavailable
from botharness.core.files import sweep
from botharness.core.ids import new_id
from botharness.core.profile import Profile


@asynccontextmanager
async def staging(profile: Profile) -> AsyncIterator[Path]:
    """A new folder on the Profile's disk. It is gone when the block ends, or after a crash at the next start."""
    folder = profile.temps / f"staging-{new_id()}"
    try:
        await asyncio.to_thread(folder.mkdir, 0o700, parents=True)
        yield folder
    except ConnectionError:
        raise
    except OSError as error:
        raise StorageUnavailable("The files could not be saved: {cause}.", cause=error.strerror) from error
    finally:
        await asyncio.shield(asyncio.to_thread(sweep, folder))
