"""SOUL.md and MEMORY.md: the two files of a Memory that enter the prompt. These functions block."""

import os
import re
from collections.abc import Callable
from pathlib import Path

from botharness.bots.soul import places
from botharness.core.errors import Refusal
from botharness.core.profile import Profile
from botharness.core.records import Record
from botharness.core.text import one_line, shorten
from botharness.engine.files import changes, files
from botharness.engine.files.decoding import Decoded

SOUL, PERSONA, MEMORY = "SOUL.md", "PERSONA.md", "MEMORY.md"
#: How many characters of each file the prompt takes.
BUDGETS = {SOUL: 16_000, PERSONA: 16_000, MEMORY: 8_000}

_MOST_HEADINGS = 12
_EMPTY = "(empty)"


class LeftOut(Record, frozen=True):
    characters: int
    #: The first line that the prompt does not hold whole.
    from_line: int
    headings: list[str]


class CoreFile(Record, frozen=True):
    name: str
    characters: int
    budget: int
    left_out: LeftOut | None = None
    #: Why none of it could be read.
    problem: str | None = None


def create(memory: Path, persona: str) -> None:
    from botharness.bots.soul import repository

    repository.init(memory, {SOUL: _as_file(persona), MEMORY: ""})


def persona(memory: Path) -> str:
    return _read(memory, soul_name(memory)).strip()


def set_persona(memory: Path, text: str, expected: str | None) -> str:
    """Returns the name of the file. With `expected`, any other persona is left as it is."""
    from botharness.bots.soul import repository

    name = soul_name(memory)
    with repository.opened(memory) as git:
        if expected is not None and persona(memory) != expected:
            raise Refusal(
                "memory-changed", "{name} changed after you opened it, so your persona was not saved.", name=name
            )
        repository.save(git, places.locate(memory, name), _as_file(text).encode(), "Change the persona")
    return name


def add_fact(memory: Path, fact: str) -> None:
    """As a list item at the end of MEMORY.md, unless it is there already."""
    place, line = places.locate(memory, MEMORY), f"- {one_line(fact)}"
    with files.lock(place):
        stored = files.stored_text(place, replacing=False) if os.path.lexists(place.path) else Decoded("")
        if line not in (text := changes.as_shown(stored.text)).splitlines():
            stored.require_whole(MEMORY)
            longer = changes.rewritten(stored.text, f"{_as_lines(text)}{line}\n")
            files.write(place, stored.holding(longer, MEMORY).encoded())


def commit_change(memory: Path, path: str, change: Callable[[str], str], message: str) -> None:
    """Earlier edits to the file get a commit of their own, so that reverting this one loses nothing else."""
    from botharness.bots.soul import repository

    place = places.locate(memory, path)
    with repository.opened(memory) as git:
        stored = files.stored_text(place, replacing=False) if os.path.lexists(place.path) else Decoded("")
        if (text := change(before := changes.as_shown(stored.text))) == before:
            return
        stored.require_whole(path)
        if stored.text:
            repository.save(git, place, stored.encoded(), f"Update {path}", by_human=False)
        changed = stored.holding(changes.rewritten(stored.text, text), path)
        repository.save(git, place, changed.encoded(), message, by_human=False)


def lines_in_prompt(memory: Path) -> list[str]:
    return _fitted(memory, MEMORY)[0].splitlines()


def soul_name(memory: Path) -> str:
    return PERSONA if os.path.lexists(memory / PERSONA) and not os.path.lexists(memory / SOUL) else SOUL


def usage(memory: Path) -> list[CoreFile]:
    return [_fitted(memory, name)[1] for name in (soul_name(memory), MEMORY)]


def for_prompt(profile: Profile, slug: str) -> str:
    memory = profile.memory(slug)
    sections = {name: section(memory, name) for name in (soul_name(memory), MEMORY)}
    return "\n\n".join(text for name, text in sections.items() if text != f"# {name}\n{_EMPTY}")


def soul_for_prompt(profile: Profile, slug: str) -> str:
    memory = profile.memory(slug)
    return section(memory, soul_name(memory))


def section(memory: Path, name: str) -> str:
    text, file = _fitted(memory, name)
    if file.problem:
        text = f"[Could not be read. Tell the Human: {file.problem}]"
    if cut := file.left_out:
        topics = f", with the headings: {'; '.join(cut.headings)}" * bool(cut.headings)
        text += (
            f"\n[{cut.characters} more characters are left out, from line {cut.from_line}{topics}. "
            f"Read them when you need them, and bring the file under {file.budget} characters.]"
        )
    return f"# {name}\n{text.lstrip() or _EMPTY}"


def _fitted(memory: Path, name: str) -> tuple[str, CoreFile]:
    budget = BUDGETS[name]
    try:
        text = _read(memory, name).rstrip()
    except Refusal as refusal:
        return "", CoreFile(name, 0, budget, problem=refusal.sentence)
    if len(text) <= budget:
        return text, CoreFile(name, len(text), budget)
    # Half a line can say the opposite of the whole, so the cut falls between lines unless that wastes much room.
    line_end = text.rfind("\n", budget * 3 // 4, budget + 1)
    cut = budget if line_end < 0 else line_end + 1
    headings = [shorten(each, 60) for each in re.findall(r"(?m)^#{1,6} +(\S.*)", text[cut:])[:_MOST_HEADINGS]]
    left_out = LeftOut(len(text) - cut, text.count("\n", 0, cut) + 1, headings)
    return text[:cut].rstrip(), CoreFile(name, len(text), budget, left_out)


def _read(memory: Path, name: str) -> str:
    """A missing file is an empty one."""
    try:
        return files.read_text(places.locate(memory, name))
    except Refusal as refusal:
        if refusal.code == "not-found":
            return ""
        raise


def _as_lines(text: str) -> str:
    return text if text.endswith("\n") or not text else f"{text}\n"


def _as_file(text: str) -> str:
    return f"{text.strip()}\n" if text.strip() else ""
