"""An argument past its limit, said to a person. Any other mismatch is a program's, and keeps msgspec's words."""

import re

from botharness.core.errors import InvalidInput
from botharness.core.sentences import Sentence

_LIMIT = re.compile(r"Expected `(\w+)`(?: of length)? ([<>]=?) (\S+) - at `\$.*\.(\w+)(\[[\d.]+\])*`")


def past_limit(error: Exception) -> InvalidInput | None:
    if not (found := _LIMIT.fullmatch(str(error))):
        return None
    kind, sign, number, name, index = found.groups()
    words = re.sub("(?=[A-Z])", " ", name).lower()
    field = Sentence("An entry of {name}", name=words) if index else words.capitalize()
    limit = f"{float(number):,.15g}"
    match kind, sign:
        case "str" | "array" | "object", ">=" if limit == "1":
            return InvalidInput("{field} cannot be empty.", field=field)
        case "str", "<=":
            return InvalidInput("{field} is too long. The limit is {limit} characters.", field=field, limit=limit)
        case "array" | "object", "<=":
            return InvalidInput("{field} has too many entries. The limit is {limit}.", field=field, limit=limit)
        case "int" | "float", "<=":
            return InvalidInput("{field} must be at most {limit}.", field=field, limit=limit)
        case "int" | "float", ">=":
            return InvalidInput("{field} must be at least {limit}.", field=field, limit=limit)
        case "int" | "float", ">":
            return InvalidInput("{field} must be more than {limit}.", field=field, limit=limit)
    return None
