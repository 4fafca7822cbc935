"""A sandbox has a home of its own, where Git would not find the Human's global ignore rules. This blocks."""

import os
import subprocess
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from botharness.engine.sandbox.view import View, is_under

_PASSED = ("HOME", "PATH", "XDG_CONFIG_HOME", "GIT_CONFIG_GLOBAL")


def added_to(view: View, host: Mapping[str, str]) -> View:
    if not (file := _global_rules(view.cwd, host)):
        return view
    shown = [path for path, access in view.rules.items() if access in ("read", "write")]
    rules = dict(view.rules)
    if not is_under(file, shown):
        rules[file] = "read"
    setting = {"GIT_CONFIG_COUNT": "1", "GIT_CONFIG_KEY_0": "core.excludesFile", "GIT_CONFIG_VALUE_0": str(file)}
    return replace(view, rules=rules, environment={**view.environment, **setting})


def _global_rules(cwd: Path, host: Mapping[str, str]) -> Path | None:
    home = Path(host.get("HOME") or Path.home())
    folder = Path(host.get("XDG_CONFIG_HOME") or home / ".config", "git")
    file = folder / "ignore"
    with suppress(OSError, subprocess.TimeoutExpired):
        if "GIT_CONFIG_GLOBAL" in host or (home / ".gitconfig").exists() or (folder / "config").exists():
            # Only Git knows which of its conditional includes apply in this folder. Reading settings runs nothing.
            asked = ["git", "config", "--show-scope", "--path", "--get", "core.excludesFile"]
            variables = {"HOME": str(home)} | {name: host[name] for name in _PASSED if name in host}
            answer = subprocess.run(asked, cwd=cwd, env=variables, capture_output=True, timeout=5, check=False)
            scope, _, named = os.fsdecode(answer.stdout).rstrip("\n").partition("\t")
            if scope not in ("", "global", "system"):
                return None  # The repository's own choice holds inside too, and must not open a file to a Bot.
            file = Path(named or file)
        return file.resolve() if file.is_absolute() and file.is_file() else None
    return None
