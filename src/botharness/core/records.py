"""Base classes for immutable data."""

import msgspec

from botharness.core.sentences import plain


class Record(msgspec.Struct, frozen=True, rename="camel", omit_defaults=True):
    """Data that crosses the bridge or is stored as JSON: camelCase, with defaults left out.

    So a default is part of the stored format. `tests/core/stored.txt` holds those that may not change.
    """


class Empty(Record, frozen=True):
    pass


class Arguments(msgspec.Struct, frozen=True, rename="camel", forbid_unknown_fields=True):
    """A nested argument of a bridge method."""


#: Unlike `msgspec.json.encode`, it takes a `Sentence`.
encode_json = msgspec.json.Encoder(enc_hook=plain).encode


def to_json(value: object) -> str:
    return encode_json(value).decode()
