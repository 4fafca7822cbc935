"""Reads a peer's folder, and writes an agent's files elsewhere. These functions block."""

from collections.abc import Mapping
from pathlib import Path

from botharness.core.errors import NotFound, Refusal
from botharness.data.importers import hermes, nanobot, openclaw, peers
from botharness.data.importers.agent import Agent
from botharness.data.importers.peers import Peer
from botharness.data.importers.source import Source
from botharness.engine.files import kinds

_READERS = {"openclaw": openclaw, "hermes": hermes, "nanobot": nanobot}


def read(peer: Peer, folder: Path, environment: Mapping[str, str]) -> Source:
    """`folder` is the peer's own, or one agent's workspace."""
    try:
        folder = folder.resolve(strict=True)
        if folder.is_file():
            if kinds.suffix_of(folder.name) in (".zip", *kinds.TARS):
                raise Refusal("bad-source", "{file} is an archive. Unpack it, and give the folder.", file=folder)
            folder = folder.parent
        folder = _within_backup(peer, folder) or folder
        if _is_of(peer, folder):
            source = _read(peer, folder, environment)
        elif other := next((each for each in peers.NAMES if _is_of(each, folder)), None):
            raise NotFound(
                "{folder} seems to be {names}'s folder, not {other_names}'s.",
                folder=folder,
                names=peers.NAMES[other],
                other_names=peers.NAMES[peer],
            )
        elif not any((folder / name).exists() for name in ("SOUL.md", "AGENTS.md", "workspace", "memories")):
            usual = f"~/{peers.FOLDERS[peer][0]}"
            raise NotFound(
                "{folder} has nothing of {names}'s. Its folder is usually {usual}.",
                folder=folder,
                names=peers.NAMES[peer],
                usual=usual,
            )
        else:
            source = _workspace(peer, folder, environment)
    except OSError as error:
        raise Refusal(
            "bad-source", "{filename} cannot be read: {cause}.", filename=error.filename or folder, cause=error.strerror
        ) from error
    except (ValueError, RuntimeError) as error:  # A name with a NUL in it, or a loop of links.
        raise Refusal("bad-source", "{folder} cannot be read: {cause}.", folder=folder, cause=error) from error
    if not source.agents:
        raise NotFound(
            "There is no agent to import in {folder}. {why}",
            folder=folder,
            why=source.skipped[0].why if source.skipped else "",
        )
    return source


def write(agent: Agent, folder: Path) -> None:
    for path, file in agent.files.items():
        (target := folder / path).parent.mkdir(parents=True, exist_ok=True)
        target.write_bytes(file.content)
        target.chmod(0o755 if file.is_executable else 0o644)


def _within_backup(peer: Peer, folder: Path) -> Path | None:
    """OpenClaw's backup keeps each folder's whole path, under `payload`."""
    manifests = (*folder.glob("manifest.json"), *folder.glob("*-backup/manifest.json"))
    found = (
        each for file in manifests for name in peers.FOLDERS[peer] for each in file.parent.glob(f"payload/**/{name}")
    )
    return next(found, None) if len(manifests) == 1 else None


def _workspace(peer: Peer, folder: Path, environment: Mapping[str, str]) -> Source:
    """Its name and jobs are in the folder above, if that knows it."""
    if _is_of(peer, folder.parent):
        source = _read(peer, folder.parent, environment)
        if agents := [agent for agent in source.agents if agent.folder.resolve() == folder]:
            source.agents = agents
            return source
    return _read(peer, folder, environment)


def _read(peer: Peer, root: Path, environment: Mapping[str, str]) -> Source:
    _READERS[peer].read(source := Source(peer, root, environment))
    return source


def _is_of(peer: Peer, folder: Path) -> bool:
    return any((folder / name).is_file() for name in _READERS[peer].CONFIGS)
