"""What `write` and `edit` make of a file's text. Models see and write "\\n" only, so the file's own form is kept."""

import re
import unicodedata
from collections.abc import Callable
from pathlib import Path

from botharness.core.errors import Refusal
from botharness.core.text import normalized
from botharness.engine.files.decoding import BOM
from botharness.engine.sessions import markup

_MARKER = "[redacted]"


def rewritten(text: str, content: str) -> str:
    return restyled(text, markup.restored(content, text))


def restyled(text: str, content: str) -> str:
    """With the byte order mark and line endings of `text`."""
    return BOM * (text.startswith(BOM) and not content.startswith(BOM)) + _with_endings_of(text, content)


def appended(text: str, content: str) -> str:
    """On a line of its own. A file that ended with a line break still does."""
    shown, content = as_shown(text), content.replace("\r\n", "\n")
    if not (shown and content):
        return text + content
    more = content.removesuffix("\n") + "\n" if shown.endswith("\n") else "\n" + content.removeprefix("\n")
    return text + _with_endings_of(text, more)


def edited(text: str, old: str, new: str, *, everywhere: bool) -> tuple[str, int]:
    old, new = old.replace("\r\n", "\n"), _with_endings_of(text, new)
    ending = "\r" if _has_cr_endings(text) else r"\r?\n"
    changed, count = re.subn(ending.join(map(re.escape, old.split("\n"))), lambda _: new, text)
    if count == 0:
        pattern = ending.join(map(_as_it_may_be_stored, old.split("\n")))
        changed, count = re.subn(pattern, lambda found: markup.restored(new, found[0]), text)
    if count == 0 and _MARKER in old:
        raise Refusal("no-match", f"{_MARKER} stands for a secret, and is not in the file. Edit the text around it.")
    if count == 0:
        raise Refusal("no-match", "`old` is not in the file. Read the file and copy the text exactly.")
    if count > 1 and not everywhere:
        raise Refusal(
            "ambiguous-match", f"`old` occurs {count} times. Include more of its context, or set replace_all."
        )
    return changed, count


def may_lose_secret(after: str) -> bool:
    return _MARKER in after


def require_secrets_kept(before: str, after: str, redact: Callable[[str], str]) -> None:
    def secrets_in(text: str) -> int:
        return redact(text).count(_MARKER) - text.count(_MARKER)

    if may_lose_secret(after) and secrets_in(after) < secrets_in(before):
        raise Refusal(
            "would-lose-secret",
            f"The file holds a secret that you were shown as {_MARKER}, and this would write that word over it. "
            "Use edit, and leave that part alone.",
        )


def diff(path: Path, before: str, after: str) -> str:
    from difflib import unified_diff

    old, new = (re.findall(r"[^\n]*\n|[^\n]+", text) for text in (before, after))
    lines = unified_diff(old, new, str(path), str(path))
    return "".join(line if line.endswith("\n") else f"{line}\n\\ No newline at end of file\n" for line in lines)


def as_shown(text: str) -> str:
    text = text.removeprefix(BOM)
    return text.replace("\r" if _has_cr_endings(text) else "\r\n", "\n")


def _as_it_may_be_stored(shown: str) -> str:
    """A pattern. A model is shown our own tags defused, and cannot tell an accent's two encodings apart."""

    def either_form(character: str) -> str:
        apart = unicodedata.normalize("NFD", character)
        return re.escape(character) if apart == character else f"(?:{character}|{re.escape(apart)})"

    parts = normalized(shown).split(markup.SHOWN)
    return f"(?:{markup.SHOWN}|{markup.OPENING})".join("".join(map(either_form, part)) for part in parts)


def _has_cr_endings(text: str) -> bool:
    return "\n" not in text and "\r" in text


def _with_endings_of(text: str, new: str) -> str:
    if _has_cr_endings(text):
        return re.sub(r"\r?\n", "\r", new)
    return re.sub(r"\r?\n", "\r\n", new) if text.partition("\n")[0].endswith("\r") else new
