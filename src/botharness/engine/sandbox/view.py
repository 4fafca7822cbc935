"""What one command sees of the Host, in terms that every sandbox can be given."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

#: `pinned` is writable, but cannot itself be renamed or removed.
Access = Literal["read", "write", "pinned", "hidden"]


@dataclass(frozen=True, kw_only=True)
class View:
    #: Resolved paths. The deepest rule above a file decides; a file under no rule is hidden.
    rules: Mapping[Path, Access]
    cwd: Path
    environment: Mapping[str, str]
    #: The Session's private folder, which `rules` includes.
    temp: Path
    network: bool = False
    #: Without `network`: what starts the sandbox in its Bot's loopback, and the one port that leads out.
    entry: Sequence[str] = ()
    proxy_port: int | None = None
    #: Links such as /bin, each with the path in `rules` that it leads to.
    links: Mapping[Path, Path] = field(default_factory=dict)
    #: Narrows writable folders, in the sandboxes that can do so.
    git_rules: Mapping[Path, Access] = field(default_factory=dict)

    def outermost_first(self) -> list[tuple[Path, Access]]:
        return sorted({**self.rules, **self.git_rules}.items(), key=lambda rule: len(rule[0].parts))


def is_under(path: Path, folders: Iterable[Path]) -> bool:
    # As text, because this is asked hundreds of times for each command and `is_relative_to` is slow.
    text = f"{path}/"
    return any(text.startswith(f"{str(folder).rstrip('/')}/") for folder in folders)
