"""Notices when a message repeats a code or a passage that the Bot knows in private. It cannot notice a paraphrase."""

import re
from contextlib import suppress

from botharness.agent.memory import about_human
from botharness.bots.identity.store import Slug
from botharness.chat.messaging import channels
from botharness.core.profile import Profile
from botharness.core.regex import lazy_regex
from botharness.core.transaction import Reader
from botharness.engine.files.opening import open_regular
from botharness.im import grants, threads

#: In UTF-8 bytes, of letters and digits alone: about 15 English words, or 22 Chinese characters.
_RUN = 64
_STEP = 8
#: Roughly what a prompt can hold of each.
_MESSAGES, _CHARACTERS_EACH, _MEMORY_BYTES = 100, 2000, 64_000
#: A word with a digit in it, soon after one that calls it a secret.
_CODE = lazy_regex(
    r"(?:\b(?:code|pin|pass(?:word|code|phrase)|combination)\b|密码|口令|门禁)[^\n\d]{0,30}?([a-z]{0,20}\d[\w-]{2,60})",
    re.IGNORECASE | re.ASCII,
)
_SHORTEST_CODE = 4


def repeats_private(db: Reader, profile: Profile, slug: Slug, text: str) -> bool:
    said = _bare(text)
    if len(said) < _RUN and not re.search(rb"\d", said):
        return False
    private = _private_texts(db, profile, slug)
    codes = {_bare(code) for each in private for code in _CODE.findall(each)}
    if any(len(code) >= _SHORTEST_CODE and code in said for code in codes):
        return True
    runs = {said[start : start + _RUN] for start in range(len(said) - _RUN + 1)}
    return any(
        bare[start : start + _RUN] in runs for bare in map(_bare, private) for start in range(0, len(bare), _STEP)
    )


def _private_texts(db: Reader, profile: Profile, slug: Slug) -> list[str]:
    texts = [about_human.get(db)]
    with suppress(OSError), open_regular(profile.memory(slug) / "MEMORY.md") as file:
        texts.append(file.read(_MEMORY_BYTES).decode(errors="ignore"))
    owners = [threads.channel_id(grant, None) for grant in grants.of_bot(db, slug) if grant.is_owners_own]
    # A card is left out: it may show the very message that the Human then allowed.
    sql = """
        SELECT substr(e.body, 1, ?) FROM placements p JOIN source_events e ON e.seq = p.event_seq
        WHERE p.channel_id = ? AND e.card IS NULL ORDER BY p.revision DESC LIMIT ?"""
    for channel_id in (channels.dm_id(slug), *owners):
        texts += db.column(sql, (_CHARACTERS_EACH, channel_id, _MESSAGES))
    return texts


def _bare(text: str) -> bytes:
    """Formatting, case and spacing are no disguise."""
    return "".join(filter(str.isalnum, text.casefold())).encode()
