"""The environment variables that a skill declares, in the forms of OpenClaw, nanobot and Hermes."""

import re
from abc import ABC, abstractmethod
from contextlib import suppress

import msgspec

from botharness.bots.identity.store import Slug
from botharness.core.regex import lazy_regex
from botharness.core.transaction import Reader

_FIELD = lazy_regex(r"(?m)^(?:metadata|prerequisites|required_environment_variables):.*(?:\n(?:[ \t}-].*)?$)*")


class Variables(ABC):
    @abstractmethod
    def names(self, db: Reader, slug: Slug) -> set[str]:
        """Those that the Bot's commands can have."""


def declared(front_matter: str) -> tuple[str, ...]:
    import yaml

    fields: dict[str, object] = {}
    for field in _FIELD.findall(front_matter):
        with suppress(yaml.YAMLError, RecursionError, ValueError):  # The skill is usable all the same.
            fields.update(yaml.load(field, yaml.BaseLoader))
    metadata = _at(fields, "metadata")
    if isinstance(metadata, str):
        with suppress(msgspec.DecodeError):
            metadata = msgspec.json.decode(metadata)
    lists = [_at(fields, "required_environment_variables"), _at(fields, "prerequisites", "env_vars")]
    lists += [_at(each, "requires", "env") for each in (metadata.values() if isinstance(metadata, dict) else ())]
    entries = [entry for each in lists for entry in (each if isinstance(each, list) else [each])]
    names = (_at(entry, "name") or entry for entry in entries if _at(entry, "optional") != "true")
    return tuple(dict.fromkeys(each for each in names if isinstance(each, str) and re.fullmatch(r"\w{1,128}", each)))


def _at(value: object, *keys: str) -> object:
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value
