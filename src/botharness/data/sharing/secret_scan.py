"""Finds likely secrets in text. RE2 takes linear time, whatever a Memory holds. These functions block."""

from collections.abc import Callable, Iterator
from itertools import islice
from typing import Any

import re2

from botharness.core import credentials
from botharness.core.secrets import MASK
from botharness.data.sharing.records import Finding, SecretKind

#: Takes out the secrets whose values are known.
Redact = Callable[[str], str]
_Rule = tuple[SecretKind, Any, Callable[[bytes], bool]]

_MOST_PER_FILE = 5

_FILE = re2.compile(
    r"(?i)(^|/)(\.env(\.[\w-]+)?|[\w-]+\.env|\.netrc|\.npmrc|\.pypirc|\.pgpass|\.git-credentials|id_(rsa|ecdsa|ed25519)"
    r"|(auth(-profiles)?|credentials?|secrets?|tokens?|cookies|client_secret[^/]*)(\.(json|ya?ml|toml|txt))?"
    r"|[^/]+\.(pem|key|p12|pfx|kdbx))$|(^|/)\.?(credentials|secrets)/|(^|/)\.(ssh|aws|gnupg)/"
)
_EXAMPLE_FILE = re2.compile(r"(?i)\.(example|sample|template)$")
_TOKENS = (
    r"[sr]k[-_][\w-]{24,}",  # OpenAI, Anthropic, DeepSeek, OpenRouter, Stripe
    r"gh[pousr]_\w{30,}|github_pat_\w{30,}|glpat-[\w-]{20,}",
    r"xox[a-z]-[\w-]{20,}|xapp-[\w-]{20,}",
    r"AIza[\w-]{35}",
    r"(?:hf|gsk|npm|ntn)_[A-Za-z0-9]{30,}|(?:xai|tvly|pplx|pypi)-[\w-]{30,}",
    r"(?:bot)?\d{8,10}:AA[\w-]{30,}",  # Telegram
    r"[MNO][\w-]{23,27}\.[\w-]{6}\.[\w-]{27,}",  # Discord
    r"eyJ[\w-]{10,}\.eyJ[\w-]{10,}\.[\w-]{10,}",
)
_HOOKS = r"hooks\.slack\.com/services|discord(?:app)?\.com/api/webhooks|/bot/v2/hook|/hooks"
_LABEL = (
    r"(?i:pass(?:word|wd|phrase)|secret(?:[ _-]?(?:access[ _-]?)?key)?|token|(?:api|access)[ _-]?key|密码|密钥|口令)"
)
_KEY_START = r"-----BEGIN [A-Z ]*PRIVATE KEY[A-Z ]*-----"
_PLACEHOLDER = re2.compile(
    rb"(?i)^[$<%~/]|^\.+/|^https?:|[(\[{]|your[_-]|example|x{6}|\.\.\.|\*{3}|^pass(word)?$|\benv\."
)
_ONE_LONG_WORD = re2.compile(rb"[\w+/=-]{24,}")
#: Words and the names of variables have none.
_ODD_CHARACTER = re2.compile(rb"[0-9]|[!#$%&*+@^].")


def _is_real(value: bytes) -> bool:
    return not _PLACEHOLDER.search(value)


def _is_random(value: bytes) -> bool:
    return _is_odd(value) or (_is_real(value) and value not in (value.lower(), value.upper()))


def _is_odd(value: bytes) -> bool:
    return _is_real(value) and bool(_ODD_CHARACTER.search(value))


def _rule(kind: SecretKind, pattern: str, is_likely: Callable[[bytes], bool]) -> _Rule:
    return kind, re2.compile(pattern.encode()), is_likely


#: In each pattern, the first group is the secret.
_RULES = [
    _rule("private-key", rf"({_KEY_START}(?:[\w\s+/=:,\\-]{{40,}}?-----END [A-Z ]*-----|[\w\s+/=\\]{{40,}}))", bool),
    _rule("token", r"\b((?:AKIA|ASIA)[0-9A-Z]{16})\b", _is_real),
    _rule("token", rf"\b({'|'.join(_TOKENS)})", _is_random),
    _rule("token", rf"(?:{_HOOKS})/([\w/-]*\w{{24,}}[\w-]*|[0-9a-f-]{{36}})", _is_random),
    _rule("token", r"\b(?:Bearer|Basic) +([\w.~+/=-]{20,})", _is_odd),
    _rule("password", r"://[^\s/:@]+:([^\s/@]{4,})@", _is_real),
    # The value is printable ASCII, up to a quote, a comma or a semicolon.
    _rule("password", _LABEL + r"""["'*`]*[ \t]*(?:[:=：]|\bis\b:?|是)[ \t"'*`]*([!#-&(-+\--:<-_a-~]{8,})""", _is_odd),
]


def is_secret_file(path: str) -> bool:
    return bool(_FILE.search(path)) and not _EXAMPLE_FILE.search(path)


def in_file(path: str, content: bytes, redact: Redact) -> list[Finding]:
    return [Finding("file", path)] if is_secret_file(path) else in_text(path, content, redact)


def in_text(where: str, content: bytes, redact: Redact) -> list[Finding]:
    """The first few, at most one a line."""
    content = content.replace(b"\0", b"")  # What is left of UTF-16 is readable enough.
    lines: dict[int, SecretKind] = {}
    if redact(text := content.decode(errors="replace")) != text:
        known = (number for number, line in enumerate(text.split("\n"), 1) if redact(line) != line)
        lines = dict.fromkeys(list(islice(known, _MOST_PER_FILE)) or [1], "known")
    for kind, start, _ in islice(_matches(content), 4 * _MOST_PER_FILE):
        lines.setdefault(content.count(b"\n", 0, start) + 1, kind)
    return [Finding(lines[line], where, line) for line in sorted(lines)[:_MOST_PER_FILE]]


def masked(text: str, redact: Redact) -> str:
    """Takes out only what can be nothing but a credential. `in_text` still finds what merely might be one."""
    content, kept, reached = redact(text).encode(), [], 0
    for start, end in sorted((at, end) for kind, at, end in _matches(content) if _is_certain(kind, content[at:end])):
        if start >= reached:
            kept += [content[reached:start], MASK.encode()]
        reached = max(reached, end)
    return b"".join([*kept, content[reached:]]).decode()


def _is_certain(kind: SecretKind, value: bytes) -> bool:
    if kind == "password":  # After such a label, code has the name of a variable, and prose has anything.
        return bool(_ONE_LONG_WORD.fullmatch(value)) and credentials.is_random(value.decode())
    return kind == "private-key" or value.startswith((b"AKIA", b"ASIA")) or credentials.is_random(value.decode())


def _matches(content: bytes) -> Iterator[tuple[SecretKind, int, int]]:
    for kind, pattern, is_likely in _RULES:
        for found in pattern.finditer(content):
            if is_likely(found.group(1)):
                yield kind, found.start(1), found.end(1)
