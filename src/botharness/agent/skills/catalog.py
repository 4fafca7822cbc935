"""Finds a Bot's skills: its own, in its Memory, and the Profile's, which all Bots share. These functions block."""

import os
from collections.abc import Container, Iterator
from functools import lru_cache
from itertools import islice
from pathlib import Path
from typing import Literal

from botharness.agent.skills import front_matter
from botharness.agent.skills.front_matter import Head
from botharness.core.errors import NotFound, Refusal
from botharness.core.profile import Profile
from botharness.core.records import Record
from botharness.core.sentences import Sentence, encodable
from botharness.engine.files import files
from botharness.engine.files.roots import Place, Root, Roots

Source = Literal["memory", "profile", "built-in"]

BUILT_IN = Path(__file__).resolve().with_name("built_in")

_IN_MEMORY, _SHARED = ("skills", ".agents/skills"), "skills"
_DEEPEST, _MOST_ENTRIES, _MOST_FILES = 4, 2000, 1000


class Skill(Record, frozen=True):
    name: str
    description: str
    source: Source
    #: Of its SKILL.md: within Memory, or else absolute.
    path: str
    #: The variables that it declares, and for which the Bot has no secret.
    lacks: tuple[str, ...] = ()


class SkippedSkill(Record, frozen=True):
    source: Source
    path: str
    reason: str


class Catalog(Record, frozen=True):
    skills: list[Skill]
    skipped: list[SkippedSkill]


def shared_folder(profile: Profile) -> Path:
    """Only the Human can make it a link, such as one to their dotfiles, so that is followed."""
    folder = profile.home / _SHARED
    return Path(os.path.realpath(folder)) if folder.is_symlink() else folder


def folders(profile: Profile, slug: str) -> list[tuple[Source, Path]]:
    """Of two skills with one name, the one in the earlier folder wins."""
    own: list[tuple[Source, Path]] = [("memory", profile.memory(slug) / name) for name in _IN_MEMORY]
    return [*own, ("profile", shared_folder(profile))]


def may_have_any(profile: Profile, slug: str) -> bool:
    """Asked before every request, so it neither goes to a thread nor builds a `Path`."""
    own = (f"{profile.memory(slug)}/{name}" for name in _IN_MEMORY)
    return any(map(os.path.lexists, (*own, f"{profile.home}/{_SHARED}")))


def locate(profile: Profile, slug: str, source: Source, path: str) -> Place:
    root = profile.memory(slug) if source == "memory" else BUILT_IN if source == "built-in" else shared_folder(profile)
    try:
        return Roots(cwd=Root(root, writable=False), profile=profile.home).locate(path)
    except Refusal as refusal:
        if refusal.code != "outside-roots":
            raise
        raise Refusal(
            refusal.code, "It leads out of {root}. Put a copy there in place of the link.", root=root
        ) from refusal


def load(profile: Profile, slug: str, secrets: Container[str] = ()) -> Catalog:
    skills: dict[str, Skill] = {}
    skipped = []
    for source, folder in folders(profile, slug):
        prefix = f"{profile.memory(slug)}/" if source == "memory" else ""
        if not os.path.lexists(folder):
            continue
        try:
            real = locate(profile, slug, source, str(folder)).path
        except Refusal as refusal:
            skipped.append(SkippedSkill(source, str(folder).removeprefix(prefix), refusal.sentence))
            continue
        for file in islice(_candidates(real, 0), _MOST_FILES):
            path = encodable(file.removeprefix(prefix))
            head = _head(profile, slug, source, file, _stamp(file))
            if isinstance(head, str):
                skipped.append(SkippedSkill(source, path, head))
                continue
            lacks = _lacking(head, secrets)
            first = skills.setdefault(head.name.casefold(), Skill(head.name, head.description, source, path, lacks))
            if first.path != path:
                skipped.append(
                    SkippedSkill(
                        source, path, Sentence("{path} has the same name, and is used instead.", path=first.path)
                    )
                )
    return Catalog(list(skills.values()), skipped)


def built_in(own: list[Skill], secrets: Container[str]) -> list[Skill]:
    """Those that come with BotHarness, less any whose name one of `own` has taken."""
    taken = {skill.name.casefold() for skill in own}
    heads = {file: front_matter.parse(file.read_text("utf-8"), "") for file in sorted(BUILT_IN.glob("*/SKILL.md"))}
    return [
        Skill(head.name, head.description, "built-in", str(file), _lacking(head, secrets))
        for file, head in heads.items()
        if head.name not in taken
    ]


def with_built_in(profile: Profile, slug: str, secrets: Container[str] = ()) -> list[Skill]:
    own = load(profile, slug, secrets).skills
    return [*own, *built_in(own, secrets)]


def shared(skills: list[Skill]) -> list[Skill]:
    """Those that guests may know of. One in a Memory may have been written from private work."""
    return [skill for skill in skills if skill.source != "memory"]


def read(profile: Profile, slug: str, name: str, file: str = "", *, shared_only: bool = False) -> tuple[Skill, str]:
    """A skill's SKILL.md, or another file of its folder. Assignments may read that much of a Memory, and no more."""
    skill = next((each for each in with_built_in(profile, slug) if each.name.casefold() == name.casefold()), None)
    if skill is None or (shared_only and not shared([skill])):
        raise NotFound("There is no skill {name!r}.", name=name)
    place = locate(profile, slug, skill.source, skill.path)
    if file:
        place = Roots(cwd=Root(place.path.parent, writable=False), profile=profile.home).locate(file)
    return skill, files.read_text(place)


def _lacking(head: Head, secrets: Container[str]) -> tuple[str, ...]:
    return tuple(name for name in head.variables if name not in secrets)


def _candidates(folder: Path | str, depth: int) -> Iterator[str]:
    """Each SKILL.md in any spelling. A linked folder is only guessed to have one, since it must not be listed."""
    try:
        with os.scandir(folder) as found:
            entries = sorted(islice(found, _MOST_ENTRIES), key=lambda entry: entry.name)
    except OSError:
        return
    # Windows hides the ".txt" that Notepad adds.
    if own := [entry.path for entry in entries if entry.name.lower() in ("skill.md", "skill.md.txt")]:
        yield own[0]
        if depth:
            return
    for entry in entries:
        if entry.name.startswith(".") or entry.name in ("node_modules", "__MACOSX") or depth == _DEEPEST:
            continue
        if entry.is_dir(follow_symlinks=False):
            yield from _candidates(entry.path, depth + 1)
        elif entry.is_symlink() and not entry.name.lower().endswith(".md"):
            yield f"{entry.path}/SKILL.md"


def _stamp(file: str) -> tuple[int, ...]:
    try:
        status = os.stat(file)  # noqa: PTH116 (several times quicker, and this is before every Turn)
    except OSError:
        return ()
    return status.st_ino, status.st_size, status.st_ctime_ns


@lru_cache(maxsize=4096)
def _head(profile: Profile, slug: str, source: Source, file: str, _stamp: tuple[int, ...]) -> Head | str:
    """The head, or why there is none."""
    try:
        file.encode()
        return front_matter.parse(files.read_text(locate(profile, slug, source, file)), Path(file).parent.name)
    except UnicodeError:
        return Sentence("Its path is not UTF-8. Rename it.")
    except Refusal as refusal:
        return encodable(refusal.message)
