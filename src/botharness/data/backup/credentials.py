"""Keeps credentials out of a backup. The files that are meant to hold them are never read into one."""

import re
from collections.abc import Mapping
from contextlib import suppress

import msgspec

from botharness.core.owner import Owners
from botharness.core.profile import Profile
from botharness.core.secrets import Secrets
from botharness.core.settings import Setting
from botharness.core.transaction import Reader, Transaction
from botharness.data.deletion import sweep, tables
from botharness.data.deletion.phrases import Finder
from botharness.models.credentials import Credentials
from botharness.tools.mcp import store as mcp
from botharness.tools.mcp.definitions import Definition

#: The names of the model keys that the backup left out. Nothing else says that a server needs one.
KEYS_LEFT_OUT = Setting[list[str]]("model-keys-left-out", list[str], [])

#: Masking changes the Human's own files, so it is not for what only might be a key, such as a phrase of plain words.
_KEY_LIKE = re.compile(r"(?=.*\d)(?=.*[A-Za-z])\S{16,}")

_GIT_SETTINGS = re.compile(r"(^|/)\.git/(.*/)?config(\.worktree)?$")
_GIT_JOURNALS = re.compile(r"(^|/)\.git/(.*/)?(logs/.*|FETCH_HEAD|MERGE_MSG)$")
#: What a repository needs to be itself. Helpers, headers, proxies and URL rewrites may each hold a token.
_KEPT_SETTINGS = {
    b"core": rb"repositoryformatversion|filemode|bare|logallrefupdates|symlinks|ignorecase|precomposeunicode"
    rb"|autocrlf|eol|worktree|sparsecheckout\w*",
    b"extensions": rb".*",
    b"remote": rb"url|pushurl|fetch|push|promisor|partialclonefilter",
    b"branch": rb"remote|merge|rebase",
    b"submodule": rb"url|active",
    b"user": rb"name|email",
    b"pull": rb"rebase|ff",
}
_SECTION = re.compile(rb'\s*\[\s*([\w-]+)(?:[^\]"]|"(?:[^"\\]|\\.)*")*\]')
_SETTING = re.compile(rb"\s*([\w-]+)")
#: The user of an SSH address is no secret. That of an HTTPS address is often the token itself.
_SIGN_IN = re.compile(rb"(?i)(https?://)[^\s/]*@|(://[^\s/:@]*):[^\s/]*(?=@)")
_QUERY = re.compile(rb'(?i)(https?://[^\s?"]*)\?[^\s"]*')


def known(db: Reader, profile: Profile, environment: Mapping[str, str]) -> Finder:
    """The Host's own keys, which a person may also have pasted into a chat or a file."""
    secrets = Secrets(profile.secrets)
    Credentials(secrets, environment, None)  # It guards those in the environment.
    with suppress(OSError, UnicodeError):
        secrets.guard(profile.token())
    for server in mcp.every(db):
        with suppress(msgspec.DecodeError):
            for credential in msgspec.json.decode(secrets.get(server.secret) or "", type=Definition).credentials():
                secrets.guard(credential)
    return Finder(filter(_KEY_LIKE.fullmatch, secrets.guarded))


def note_model_keys(tx: Transaction, profile: Profile, environment: Mapping[str, str]) -> None:
    if (names := Credentials(Secrets(profile.secrets), environment, None).names()) != KEYS_LEFT_OUT.get(tx):
        KEYS_LEFT_OUT.set(tx, names)


def remove_from_database(tx: Transaction, owners: Owners, keys: Finder) -> None:
    for owner in owners:
        owner.export(tx)
    if sweep.mask(tx, owners, keys, list(sweep.find(tx, keys))) or tx.value("SELECT 1 FROM erasures LIMIT 1"):
        tables.compact_indexes(tx)


def may_name_a_remote(path: str) -> bool:
    return bool(_GIT_SETTINGS.search(path) or _GIT_JOURNALS.search(path))


def without_sign_ins(path: str, content: bytes) -> bytes:
    if _GIT_SETTINGS.search(path) and not _GIT_JOURNALS.search(path) and "/refs/" not in path:
        content = _kept_settings(content)
    return _QUERY.sub(rb"\1", _SIGN_IN.sub(rb"\1\2", content))


def _kept_settings(config: bytes) -> bytes:
    kept, allowed = [], None
    for line in re.sub(rb"\\\r?\n", b"", config.removeprefix(b"\xef\xbb\xbf")).splitlines():
        if section := _SECTION.match(line):
            if allowed := _KEPT_SETTINGS.get(section[1].lower()):
                kept.append(section[0])
            line = line[section.end() :]
        if allowed and (setting := _SETTING.match(line)) and re.fullmatch(allowed, setting[1].lower()):
            kept.append(line)
    return b"".join(line + b"\n" for line in kept)
