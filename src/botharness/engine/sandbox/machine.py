"""The part of a command's view that is the same for every Session: system folders and toolchains, read-only."""

import os
import re
import stat
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from botharness.core.regex import lazy_regex
from botharness.engine.files.opening import open_new
from botharness.engine.files.paths import folder_at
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
    **dict.fromkeys(f"{prefix}/{part}" for prefix in (".npm-global", ".npm-packages") for part in ("bin", "lib")),
    **dict.fromkeys((".local/lib", "Library/Python", ".yarn/bin", ".config/yarn/global", ".local/share/pnpm")),
    **dict.fromkeys(("miniconda3", "miniforge3", "anaconda3")),
}
#: Settings inside a toolchain that can hold a registry's token.
_TOOLCHAIN_SECRETS = (".condarc", "pip.conf", "versions/*/pip.conf", "versions/node/*/etc/npmrc")

#: Where installers put programs in a Bot's own home.
_OWN_PROGRAMS = (".local/bin", ".cargo/bin", "go/bin")
_USER_SITES = (".local/lib/python*/site-packages", "Library/Python/*/lib/python/site-packages")
_NPM_PREFIX = lazy_regex(r"""^\s*prefix\s*=\s*["']?(?:~|\$\{HOME\})?([^"'\r\n]+?)["']?\s*$""", re.MULTILINE)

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
        named += self._npm_folders()
        self._user_sites = [site for pattern in _USER_SITES for site in self._home.glob(pattern)]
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

    def furnish(self, home: Path) -> None:
        """Makes a Bot's home, from which Python also finds what the Human installed with `pip install --user`."""
        home.mkdir(0o700, parents=True, exist_ok=True)
        for site in self._user_sites:
            # Commands can change the home, so no link in it is followed.
            with suppress(OSError):
                folder = home
                for name in site.relative_to(self._home).parts:
                    with folder_at(folder) as parent, suppress(FileExistsError):
                        os.mkdir(name, dir_fd=parent)
                    folder /= name
                with folder_at(folder) as parent, open_new("human.pth", parent, 0o600) as pointer:
                    pointer.write(f"import site; site.addsitedir({str(site)!a})\n".encode())

    def view(
        self, roots: Sequence[Root], *, cwd: Path, temp: Path, home: Path, profile: Path, network: bool = False
    ) -> View:
        writable = [temp, home, *(root.path for root in roots if root.writable)]
        granted = [root.path for root in roots]
        readable = [*self._folders, *([Path("/etc/resolv.conf").resolve()] if network else [])]
        rules: dict[Path, Access] = {path: "read" for path in readable if not is_under(path, granted)}
        rules |= {path: "hidden" for path in self._secrets if is_under(path, rules)}
        hidden_home = [home for home in self._buried_home if not is_under(home, granted)]
        rules |= dict.fromkeys(hidden_home, "hidden")
        for path in (*granted, temp, home):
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
        programs = ":".join(filter(None, (*(str(home / each) for each in _OWN_PROGRAMS), self._shown_path)))
        variables = {**self._variables, "PATH": programs, "HOME": str(home), "TMPDIR": str(temp)}
        variables["npm_config_prefix"] = str(home / ".local")
        if network:
            variables |= {name: value for name, value in self._passed(_PROXIES).items() if "@" not in value}
        environment = self._common() | variables
        return View(rules=rules, cwd=cwd, environment=environment, temp=temp, network=network, links=links)

    def unconfined(self, *, cwd: Path, temp: Path) -> View:
        """Even with no sandbox, the Host's keys are not handed over."""
        variables = {**self._variables, "PATH": self._path, "HOME": str(self._home), "TMPDIR": str(temp)}
        environment = self._common() | self._passed((*_PROXIES, "SSH_AUTH_SOCK")) | variables
        return View(rules={}, cwd=cwd, environment=environment, temp=temp, network=True)

    def _npm_folders(self) -> list[Path]:
        """The programs under the Human's own prefix. Its `etc` may hold a token."""
        prefixes = [*self._passed(("NPM_CONFIG_PREFIX", "npm_config_prefix")).values()]
        with suppress(OSError, ValueError):
            for each in _NPM_PREFIX.findall((self._home / ".npmrc").read_text("utf-8-sig")):
                prefixes += [each, f"{self._home}{each}"]
        found = [Path(each) for each in prefixes if each.startswith("/") and Path(each) != self._home]
        installed = [each for each in found if os.path.isdir(each / "lib/node_modules")]  # noqa: PTH112
        return [prefix / part for prefix in installed for part in ("bin", "lib/node_modules")]

    def _common(self) -> dict[str, str]:
        unattended = {"TERM": "dumb", "PAGER": "cat", "GIT_EDITOR": "true", "GIT_TERMINAL_PROMPT": "0"}
        unattended["DO_NOT_TRACK"] = "1"  # Or the telemetry of a tool such as gh would put up a card for its site.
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
