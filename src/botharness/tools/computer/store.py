"""Which desktop the Computer is."""

import sys
from collections.abc import Mapping
from typing import Literal

from botharness.core.settings import Setting
from botharness.core.transaction import Reader, Transaction
from botharness.tools.gui import store as gui

ComputerTarget = Literal["local", "private", "container"]

TARGET = Setting[ComputerTarget | None]("computer.target", ComputerTarget | None, None)


def default_target(environment: Mapping[str, str]) -> ComputerTarget:
    return "local" if sys.platform == "darwin" or environment.get("DISPLAY") else "private"


def target(db: Reader, environment: Mapping[str, str]) -> ComputerTarget:
    return TARGET.get(db) or default_target(environment)


def set_target(tx: Transaction, environment: Mapping[str, str], chosen: ComputerTarget) -> bool:
    """Returns whether that is a change."""
    changed = chosen != target(tx, environment)
    TARGET.set(tx, chosen)
    if changed:
        gui.revoke(tx, "computer")
    return changed


def target_in_use(db: Reader, environment: Mapping[str, str]) -> ComputerTarget | None:
    return target(db, environment) if gui.with_access(db, "computer") else None
