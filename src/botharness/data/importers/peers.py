"""The programs that can be imported from, and where each keeps its state. The command line imports this too."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Literal

from botharness.core.errors import NotFound

Peer = Literal["openclaw", "hermes", "nanobot"]

NAMES: dict[Peer, str] = {"openclaw": "OpenClaw", "hermes": "Hermes", "nanobot": "nanobot"}
#: In the home folder. Those after the first are from before a change of name.
FOLDERS: dict[Peer, tuple[str, ...]] = {
    "openclaw": (".openclaw", ".clawdbot", ".moltbot"),
    "hermes": (".hermes",),
    "nanobot": (".nanobot",),
}
_VARIABLES: dict[Peer, str] = {"openclaw": "OPENCLAW_STATE_DIR", "hermes": "HERMES_HOME"}


def usual_folder(peer: Peer, environment: Mapping[str, str]) -> Path:
    profile = environment.get("OPENCLAW_PROFILE", "default") if peer == "openclaw" else "default"
    if named := environment.get(_VARIABLES.get(peer, "")):
        places = [named]
    else:
        places = (
            [f"~/.openclaw-{profile}"] if profile not in ("", "default") else [f"~/{each}" for each in FOLDERS[peer]]
        )
    for place in places:
        if os.path.isdir(folder := expanded(place, environment)):  # noqa: PTH112 (this one never raises)
            return folder
    raise NotFound("{names} has no folder at {places}. Name its folder.", names=NAMES[peer], places=places[0])


def expanded(typed: str, environment: Mapping[str, str]) -> Path:
    home = environment.get("HOME")
    return Path(home + typed[1:] if home and typed.partition("/")[0] == "~" else typed)
