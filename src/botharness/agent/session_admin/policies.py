"""Which Session tools a Bot may use without asking."""

from typing import Literal

from botharness.core.settings import Setting
from botharness.core.transaction import Reader, Transaction

SessionTool = Literal[
    "session_list",
    "session_read",
    "session_rename",
    "session_send",
    "session_fork",
    "session_archive",
    "session_restore",
    "session_delete",
]
Policy = Literal["preapproved", "required"]

_CHOSEN = Setting[dict[str, Policy]]("session-tool-policies", dict[str, Policy], {})


def of(db: Reader, tool: str) -> Policy:
    return _CHOSEN.get(db).get(tool, "required" if tool == "session_delete" else "preapproved")


def choose(tx: Transaction, tool: SessionTool, policy: Policy) -> None:
    _CHOSEN.set(tx, _CHOSEN.get(tx) | {tool: policy})
