"""What a feature's folder adds to the Host, besides the `@method`s in its `methods.py` and `*_methods.py`."""

from collections.abc import Mapping, Sequence
from types import ModuleType

import msgspec

from botharness.core.migrations import Migration
from botharness.core.owner import Owner


class Feature(msgspec.Struct, frozen=True, kw_only=True):
    #: Its heading in the reference.
    title: str
    migrations: Sequence[Migration] = ()
    owner: Owner = msgspec.field(default_factory=Owner)
    #: Classes that `Services` builds, once each.
    services: Sequence[type] = ()
    #: Modules that declare `@tool`s, each with the roles that get them.
    tools: Mapping[ModuleType, Sequence[str]] = msgspec.field(default_factory=dict)
