"""Tells a credential from a setting. A secret is masked wherever it occurs, so a wrong yes garbles ordinary text."""

import re
from collections.abc import Iterator

from botharness.core.regex import lazy_regex

_NAME_WORD = lazy_regex(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
#: Each is matched against the words of a name, in lower case, with a space between them.
_SURE_NAME = lazy_regex(
    r"(token|secret|pass(word|wd|phrase)?|\bpwd?|\bpat|credentials?|authorization|cookie"
    r"|(api|access|secret|private|master|signing|encryption) ?key)$"
)
_LIKELY_NAME = lazy_regex(r"(key|token|secret|pass(word|wd)?|auth|credentials?|hook|headers?|salt|dsn)\b")
_SETTING_NAME = lazy_regex(
    r"\b(ids?|path|file|dir|folder|tz|(time)?zone|region|host(name)?|site|domain|user(name)?|email|name|database|db"
    r"|bucket|project|repo(sitory)?|branch|commit|sha|profile|model|version|type|method|prefix|scopes?|agent)$"
)
#: A path, an address with no password, a host or file name, an email address, a media type, a variable, or one word.
_ORDINARY = lazy_regex(
    r"(~|\.\.?)?/.*|[A-Za-z]:\\.*|\w[\w+]*://[^@]*|([\w+-]+[./@])*[\w-]+\.[a-z]{2,6}(:\d+)?|(application|text)/.*"
    r"|\$\{?[A-Z_]\w*\}?|\$[({].*|<.*>|[A-Za-z][a-z]{,14}"
)
_PLACEHOLDER = lazy_regex(
    r"(?i)(?!.*\d{3}).*(your[ _-]|example|placeholder|change[ _-]?(me|this)|dummy|not?[ _-](key|needed|required|used)"
    r"|x{6}|\*{3}).*"
)
_UUID = lazy_regex(r"(?i)[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}")
_SYLLABLE = lazy_regex(r"[A-Z]?[a-z]+|[A-Z]+|\d+")
_IN_URL = lazy_regex(r"://[^/:@]*:([^@]+)@|[?&;][\w-]*(?:key|token|secret|password|pwd|auth|sig)=([^&;]+)", re.I)
_AFTER_SCHEME = lazy_regex(r"(?i)\b(?:bearer|basic|token) +([^\s\"]+)")
_ASSIGNMENT = lazy_regex(
    r"""(?m)^[ \t]*(?:#[ \t]*)?(?:export[ \t]+)?(?P<name>[\w.]+)[ \t]*=[ \t]*"""
    r"""(?P<quote>["']?)(?P<value>(?<=")(?:[^"\\]|\\.)*(?=")|(?<=')[^']*(?=')|[^\r\n]*?(?=[ \t]+#|[ \t\r]*$))"""
)


def is_random(value: str) -> bool:
    """Whether some stretch of it was made by a machine, and not from words."""
    return bool(_UUID.search(value)) or any(
        len(run) < 3 * len(_SYLLABLE.findall(run)) or (len(run) >= 16 and not (run.isalpha() or run.isdigit()))
        for run in re.findall(r"[A-Za-z0-9]{12,}", value)
    )


def is_ordinary(value: str) -> bool:
    """Whether it is text that occurs by itself, even if it was given as a key."""
    return bool(_ORDINARY.fullmatch(value) or _PLACEHOLDER.fullmatch(value)) and not is_random(value)


def names_a_secret(name: str) -> bool:
    return bool(_SURE_NAME.search(_words(name)))


def in_setting(name: str, value: str) -> Iterator[str]:
    """The credentials in a variable, a header or an option. Those that are `is_ordinary` cannot be searched for."""
    if _is_credential(_words(name), value):
        yield value
        yield from _AFTER_SCHEME.findall(value)
    yield from in_address(value)


def in_address(text: str) -> Iterator[str]:
    return (password or parameter for password, parameter in _IN_URL.findall(text))


def assignments(env_file: str) -> Iterator[re.Match[str]]:
    """Each has a `name` and a `value`, and ends with the value. One that is commented out may still be a live key."""
    return _ASSIGNMENT.finditer(env_file.removeprefix("\ufeff"))


def _is_credential(name: str, value: str) -> bool:
    if not value or _SETTING_NAME.search(name):
        return False
    if _SURE_NAME.search(name):
        return True
    if _LIKELY_NAME.search(name):
        return is_random(value) or bool(_AFTER_SCHEME.search(value) or re.search(r"\d{5}", value))
    return is_random(value) and not _ORDINARY.fullmatch(value)


def _words(name: str) -> str:
    return " ".join(_NAME_WORD.findall(name)).lower()
