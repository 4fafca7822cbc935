"""A peer's settings and schedule files, as editors save them. These functions block."""

import json
import os
import re
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, TypeVar

import msgspec

from botharness.core import credentials
from botharness.core.errors import Refusal
from botharness.core.secrets import SHORTEST_SECRET
from botharness.engine.files import files
from botharness.engine.files.decoding import Decoded, decode
from botharness.engine.files.roots import Place, Root

T = TypeVar("T")


def read(file: Path) -> bytes:
    """Follows a link. A pipe or a device is refused."""
    real = Path(os.path.realpath(file))
    try:
        with Place(real, Root(real.parent, writable=False), None).open_folder(real.parent) as folder:
            return files.read_bytes(folder, real.name)
    except OSError as error:
        raise Refusal("file-error", "It cannot be read: {cause}.", cause=error.strerror) from error


def decoded(file: Path) -> Decoded:
    """A missing file is an empty one."""
    try:
        found = decode(read(file), "It") if os.path.lexists(file) else Decoded("")
    except Refusal as refusal:
        raise Refusal(refusal.code, "{file}: {reason}", file=file, reason=refusal.sentence) from refusal
    return found._replace(text=re.sub(r"\r\n?", "\n", found.text.removeprefix("\ufeff")))


def text(file: Path) -> str:
    return decoded(file).text


def as_json(source: str) -> Any:
    return json.loads(source, strict=False, parse_constant=lambda _: None)


def as_json5(source: str) -> Any:
    import json5

    try:
        return json5.loads(source, parse_constant=lambda _: None)
    except ValueError as error:
        raise ValueError(re.sub(r"^<string>:(\d+)", r"line \1:", str(error))) from error


def as_yaml(source: str) -> Any:
    import yaml

    try:
        return yaml.safe_load(source)
    except yaml.YAMLError as error:
        # Its own message quotes the line, which may hold a key.
        mark = getattr(error, "problem_mark", None)
        raise ValueError(f"it is not valid YAML{f' at line {mark.line + 1}' if mark else ''}") from error


def load(file: Path, parse: Callable[[str], Any]) -> Any:
    source = text(file)
    try:
        return (parse(source) if source.strip() else None) or {}
    except (ValueError, RecursionError) as error:
        raise broken(file, error) from error


def shaped(value: Any, shape: type[T], file: Path | str) -> T:
    """Takes null for absent, and "5" for 5, as the peers do."""
    try:
        return msgspec.json.decode(json.dumps(_without_nulls(value), default=str), type=shape, strict=False)
    except (msgspec.DecodeError, ValueError, RecursionError) as error:
        raise broken(file, error) from error


def jobs_in(value: Any, file: Path) -> list[Any]:
    jobs = value.get("jobs", []) if isinstance(value, dict) else value
    if not isinstance(jobs, list):
        raise broken(file, "it has no list of jobs")
    return jobs


def variables(file: Path) -> dict[str, str]:
    """Of a `.env`."""
    found = credentials.assignments(text(file))
    return {each["name"]: each["value"] for each in found if not each[0].lstrip().startswith("#")}


def secrets_in(value: Any) -> Iterator[str]:
    """The values that settings name as secret, so that a copy of one in a note is known for what it is."""
    pairs = value.items() if isinstance(value, dict) else enumerate(value) if isinstance(value, list) else ()
    for name, inner in pairs:
        if not isinstance(inner, str):
            yield from secrets_in(inner)
        elif not re.fullmatch(r"[A-Z][A-Z\d]*(_[A-Z\d]+)+", inner):  # The name of a variable that has it.
            found = credentials.in_setting(str(name), inner)
            yield from (each for each in found if len(each) >= SHORTEST_SECRET and not credentials.is_ordinary(each))


def broken(file: Path | str, why: object) -> Refusal:
    return Refusal("bad-source", "{file} cannot be read: {why}.", file=file, why=str(why).rstrip("."))


def _without_nulls(value: Any) -> Any:
    if isinstance(value, dict):
        return {str(name): _without_nulls(inner) for name, inner in value.items() if inner is not None}
    return [_without_nulls(inner) for inner in value] if isinstance(value, list) else value
