"""Optional parts of the install, and the command that adds one to this copy of the program."""

import sys
from importlib.util import find_spec
from pathlib import Path

from botharness.core.errors import Refusal
from botharness.core.sentences import Sentence


def require_extra(extra: str, module: str, what: str) -> None:
    """Refuses with the command that installs `extra`, unless its `module` is there. The module is not imported."""
    if not is_installed(module):
        raise Refusal("extra-missing", how_to_install(extra, what))


def how_to_install(extra: str, what: str) -> str:
    """The command comes last, with no full stop, so that it can be copied."""
    from botharness.core.installation import command_to_add

    return Sentence(
        "{what} is not installed. To add it, run: {extra}", what=what, extra=command_to_add(extra, Path(sys.prefix))
    )


def is_installed(module: str) -> bool:
    try:
        return module in sys.modules or find_spec(module) is not None
    except ModuleNotFoundError:  # The package above it is missing too.
        return False
