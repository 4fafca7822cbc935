"""An argument past its limit, said to a person. Any other mismatch is a program's, and keeps msgspec's words."""

import re

from botharness.core.errors import InvalidInput
from botharness.core.regex import lazy_regex
from botharness.core.sentences import Sentence

_LIMIT = lazy_regex(r"Expected `(\w+)`(?: of length)? ([<>]=?) (\S+) - at `\$.*\.(\w+)(\[[\d.]+\])*`")


def past_limit(error: Exception) -> InvalidInput | None:
    if not (found := _LIMIT.fullmatch(str(error))):
        return None
    kind, sign, number, name, index = found.groups()
    words = re.sub("(?=[A-Z])", " ", name).lower()
    argument = Sentence("An entry of {name}", name=words) if index else words.capitalize()
    if refusal := _said(kind, sign, argument, f"{float(number):,.15g}"):
        refusal.field = name
    return refusal


def _said(kind: str, sign: str, argument: str, limit: str) -> InvalidInput | None:
    match kind, sign:
        case "str" | "array" | "object", ">=" if limit == "1":
            return InvalidInput("{argument} cannot be empty.", argument=argument)
        case "str", "<=":
            return InvalidInput(
                "{argument} is too long. The limit is {limit} characters.", argument=argument, limit=limit
            )
        case "array" | "object", "<=":
            return InvalidInput(
                "{argument} has too many entries. The limit is {limit}.", argument=argument, limit=limit
            )
        case "int" | "float", "<=":
            return InvalidInput("{argument} must be at most {limit}.", argument=argument, limit=limit)
        case "int" | "float", ">=":
            return InvalidInput("{argument} must be at least {limit}.", argument=argument, limit=limit)
        case "int" | "float", ">":
            return InvalidInput("{argument} must be more than {limit}.", argument=argument, limit=limit)
    return None
