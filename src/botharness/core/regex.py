"""Regular expressions that cost nothing until they are used."""

import re
from typing import Any, AnyStr, cast


class _Uncompiled:
    def __init__(self, source: Any, flags: int) -> None:
        self._arguments = source, flags

    def __getattr__(self, name: str) -> Any:
        value = getattr(re.compile(*self._arguments), name)
        setattr(self, name, value)
        return value


def lazy_regex(source: AnyStr, flags: int = 0) -> re.Pattern[AnyStr]:
    """For a module that the Host imports as it starts. Together, its patterns would take tens of milliseconds.

    Call its methods: the functions of `re` do not accept it.
    """
    return cast("re.Pattern[AnyStr]", _Uncompiled(source, flags))
