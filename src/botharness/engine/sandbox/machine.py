"""The part of a command's view that is the same for every Session: system folders and toolchains, read-only."""

import os
import stat
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from botharness.engine.files.roots import Root
from botharness.engine.sandbox.view import Access, View, is_under

_SYSTEM = (
    *("/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64", "/etc", "/opt"),
    *("/nix/store", "/run/current-system", "/snap", "/home/linuxbrew/.linuxbrew"),
    *("/System/Library", "/Library/Apple", "/Library/Developer", "/Library/Frameworks", "/Library/Java"),
    *("/Applications/Xcode.app", "/var/db/timezone", "/var/select"),
)

#: Under the home folder, with the variable through which each is found once HOME is another folder.
#: Where a tool keeps tokens beside its programs, as cargo and uv do, only the programs are named.
_TOOLCHAINS = {
    ".pyenv": "PYENV_ROOT",
    ".nvm": "NVM_DIR",
    ".rustup": "RUSTUP_HOME",
    ".rbenv": "RBENV_ROOT",
    ".volta": "VOLTA_HOME",
    ".asdf": "ASDF_DATA_DIR",
    ".local/share/uv/python": "UV_PYTHON_INSTALL_DIR",
    **dict.fromkeys((".cargo/bin", ".bun/bin", ".deno/bin", "go/bin", ".local/bin", ".sdkman/candidates")),
    **dict.fromkeys(f".local/share/{name}" for name in ("uv/tools", "pipx/venvs", "mise/installs", "fnm")),
    **dict.fromkeys(("miniconda3", "miniforge3", "anaconda3")),
}
#: Settings inside a toolchain that can hold a registry's token.
_TOOLCHAIN_SECRETS = (".condarc", "pip.conf", "versions/*/pip.conf", "versions/node/*/etc/npmrc")

_ALWAYS_PASSED = ("LANG", "LC_ALL", "TZ", "USER", "LOGNAME")
_PROXIES = tuple(form(f"{kind}_proxy") for kind in ("http", "https", "all", "no") for form in (str.lower, str.upper))


class Machine:
    """Surveys the Host once. Building one blocks."""

    def __init__(self, environment: Mapping[str, str]) -> None:
        self._host = environment
        self._home = Path(environment.get("HOME") or Path.home())
        self._path = environment.get("PATH", os.environ.get("PATH", os.defpath))
        self._variables: dict[str, str] = {}
        self._secrets = [*_private_files(Path("/etc").resolve(), depth=2)]
        named = [Path(folder) for folder in _SYSTEM]
        for name, variable in _TOOLCHAINS.items():
            folder = Path(environment.get(variable or "") or self._home / name)
            if os.path.isdir(folder) and not is_under(self._home, [folder.resolve()]):  # noqa: PTH112 (never raises)
                named.append(folder)
                self._variables |= {variable: str(folder)} if variable else {}
                self._secrets += [file.resolve() for each in _TOOLCHAIN_SECRETS for file in folder.glob(each)]
        found = {folder: folder.resolve() for folder in named if os.path.isdir(folder)}  # noqa: PTH112
        self._links = {name: real for name, real in found.items() if name != real}
        # A service account's home can lie inside a system folder, as /opt/botharness does.
        home = self._home.resolve()
        self._buried_home = [home] if is_under(home, found.values()) and home not in found.values() else []
        self._folders = [
            real for real in found.values() if not is_under(real.parent, found.values()) or is_under(real, [home])
        ]
        shown = [*found, *self._folders]
        self._shown_path = ":".join(entry for entry in self._path.split(":") if is_under(Path(entry), shown))

    def view(self, roots: Sequence[Root], *, cwd: Path, temp: Path, profile: Path, network: bool = False) -> View:
        writable = [temp, *(root.path for root in roots if root.writable)]
        granted = [root.path for root in roots]
        readable = [*self._folders, *([Path("/etc/resolv.conf").resolve()] if network else [])]
        rules: dict[Path, Access] = {path: "read" for path in readable if not is_under(path, granted)}
        rules |= {path: "hidden" for path in self._secrets if is_under(path, rules)}
        hidden_home = [home for home in self._buried_home if not is_under(home, granted)]
        rules |= dict.fromkeys(hidden_home, "hidden")
        for path in (*granted, temp):
            # Roots inside the Profile are shown through its fence, so a Grant around it says nothing about them.
            around = [each for each in writable if is_under(each, [profile]) == is_under(path, [profile])]
            rules[path] = "write" if is_under(path, around) else "read"
        if is_under(profile, rules):
            rules[profile] = "hidden"
            # If a folder above it could be renamed, the next command would find the Profile where nothing hides it.
            rules |= {each: "pinned" for each in profile.parents if each not in rules and is_under(each, writable)}
        links = {
            name: real
            for name, real in self._links.items()
            if not is_under(name, granted if is_under(name, hidden_home) else rules)
        }
        variables = {**self._variables, "PATH": self._shown_path, "HOME": str(temp), "TMPDIR": str(temp)}
        if network:
            variables |= {name: value for name, value in self._passed(_PROXIES).items() if "@" not in value}
        environment = self._common() | variables
        return View(rules=rules, cwd=cwd, environment=environment, temp=temp, network=network, links=links)

    def unconfined(self, *, cwd: Path, temp: Path) -> View:
        """Even with no sandbox, the Host's keys are not handed over."""
        variables = {**self._variables, "PATH": self._path, "HOME": str(self._home), "TMPDIR": str(temp)}
        environment = self._common() | self._passed((*_PROXIES, "SSH_AUTH_SOCK")) | variables
        return View(rules={}, cwd=cwd, environment=environment, temp=temp, network=True)

    def _common(self) -> dict[str, str]:
        unattended = {"TERM": "dumb", "PAGER": "cat", "GIT_EDITOR": "true", "GIT_TERMINAL_PROMPT": "0"}
        return {"LANG": "C.UTF-8", **unattended, **self._passed(_ALWAYS_PASSED)}

    def _passed(self, names: Sequence[str]) -> dict[str, str]:
        return {name: self._host[name] for name in names if name in self._host}


def _private_files(folder: Path, depth: int) -> Iterator[Path]:
    """What this user can read and others cannot. For a Host run as root, that is every password and key."""
    with suppress(OSError), os.scandir(folder) as entries:
        for entry in entries:
            mode = entry.stat(follow_symlinks=False).st_mode
            if not mode & stat.S_IROTH:
                if os.access(entry, os.R_OK):
                    yield Path(entry)
            elif stat.S_ISDIR(mode) and depth > 1:
                yield from _private_files(Path(entry), depth - 1)
