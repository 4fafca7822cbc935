"""A machine's folders, as a Human names and browses them. The plain functions block."""

import asyncio
import os
from abc import ABC, abstractmethod
from pathlib import Path

from botharness.core.errors import InvalidInput
from botharness.core.profile import Profile
from botharness.core.records import Record
from botharness.engine.files.addresses import Address

_MOST_LISTED = 1000


class Folder(Record, frozen=True):
    name: str
    path: str


class FolderListing(Record, frozen=True):
    path: str
    folders: list[Folder]
    truncated: bool
    parent: str | None = None


class RemoteFolders(ABC):
    @abstractmethod
    async def listing(self, site: str, path: str) -> FolderListing:
        """With the site's name before each path."""

    @abstractmethod
    async def resolve(self, site: str, path: str, *, or_file: bool) -> Address:
        """Refuses a folder that the worker, or any worker of the pool, does not serve."""


def address_of(typed: str) -> Address:
    """Takes the spaces or quotes that come with a pasted path."""
    return Address.parse(typed.strip().strip("\"'"))


async def grantable(profile: Profile, remote: RemoteFolders, typed: str, *, or_file: bool = False) -> Address:
    """The real folder that a Grant of this path would hold."""
    site, there = address_of(typed)
    if site:
        return await remote.resolve(site, there, or_file=or_file)
    folder = await asyncio.to_thread(resolve, typed, or_file=or_file)
    if await asyncio.to_thread(lambda: any(map(profile.home.samefile, (folder, *folder.parents)))):
        raise InvalidInput("The Profile folder holds every Bot's Memory and your keys, and cannot be granted.")
    return Address(None, str(folder))


def resolve(typed: str, *, or_file: bool = False) -> Path:
    """Takes `~` and a trailing slash. With `or_file`, a file stands for its folder."""
    try:
        path = Path(address_of(typed).path).expanduser()
        if not path.is_absolute():
            raise InvalidInput("Give the folder's full path, starting with / or ~, not {typed!r}.", typed=typed)
        folder = path.resolve(strict=True)
    except FileNotFoundError as error:
        raise InvalidInput("There is no folder {typed}.", typed=typed) from error
    except (OSError, RuntimeError, ValueError) as error:
        raise InvalidInput("Cannot open {typed!r}: {cause}", typed=typed, cause=error) from error
    if folder.is_dir():
        return folder
    if or_file:
        return folder.parent
    raise InvalidInput("{folder} is a file. Choose a folder.", folder=folder)


def listing(typed: str) -> FolderListing:
    folder = resolve(typed)
    try:
        with os.scandir(folder) as entries:
            names = sorted((entry.name for entry in entries if _is_listed(entry)), key=str.casefold)
    except OSError as error:
        raise InvalidInput("Cannot list {folder}: {cause}.", folder=folder, cause=error.strerror) from error
    return FolderListing(
        path=str(folder),
        folders=[Folder(name, str(folder / name)) for name in names[:_MOST_LISTED]],
        truncated=len(names) > _MOST_LISTED,
        parent=str(folder.parent) if folder != folder.parent else None,
    )


def _is_listed(entry: os.DirEntry[str]) -> bool:
    is_text = entry.name.encode(errors="ignore").decode() == entry.name
    return is_text and not entry.name.startswith(".") and os.path.isdir(entry)  # noqa: PTH112 (never raises)
