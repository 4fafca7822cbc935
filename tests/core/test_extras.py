"""A feature whose extra is missing gives the command that adds it to this very copy."""

import json
import shlex
import sys
import tomllib

import pytest

from botharness.core import extras
from botharness.core.errors import Refusal
from botharness.core.installation import command_to_add
from tests.manual import ROOT

GIT = {"url": "file:///src/bot%20harness", "vcs_info": {"vcs": "git", "requested_revision": "main"}}
NEEDS = ["slack-sdk<4,>=3", "other[a]>=1"]


@pytest.fixture
def prefix(tmp_path, monkeypatch):
    (tmp_path / ".venv").mkdir()
    monkeypatch.syspath_prepend(tmp_path / ".venv")
    return tmp_path / ".venv"


def install(prefix, name, installer, origin):
    (records := prefix / f"{name}-1.dist-info").mkdir()
    needs = ["click", "httpx; extra == 'lark'", *(f"{need}; extra == 'slack'" for need in NEEDS)]
    (records / "METADATA").write_text(f"Name: {name}\n" + "".join(f"Requires-Dist: {need}\n" for need in needs))
    (records / "INSTALLER").write_text(installer + "\n")
    (records / "direct_url.json").write_text(json.dumps(origin))


@pytest.mark.parametrize(
    ("installer", "mark", "command"),
    [
        ("pip", "pyvenv.cfg", [sys.executable, "-m", "pip", "install"]),
        ("uv", "pyvenv.cfg", ["uv", "pip", "install", "--python", sys.executable]),
        ("pip", "pipx_metadata.json", ["pipx", "inject", ".venv"]),
    ],
)
def test_an_installer_is_given_the_extras_own_requirements(prefix, installer, mark, command):
    install(prefix, "botharness", installer, GIT)
    (prefix / mark).touch()
    assert shlex.split(command_to_add("slack", prefix)) == [*command, *NEEDS]


def test_a_clone_is_synced_without_losing_anything(prefix, tmp_path):
    install(prefix, "botharness", "uv", {"url": tmp_path.as_uri(), "dir_info": {"editable": True}})
    assert command_to_add("slack", prefix) == f"uv sync --project {tmp_path} --inexact --no-dev --extra slack"


def test_a_uv_tool_keeps_its_source_its_extras_and_its_plugins(prefix):
    install(prefix, "botharness", "uv", GIT)
    install(prefix, "diary", "uv", {"url": "file:///src/diary", "dir_info": {}})
    receipt = '{name = "botharness", extras = ["mcp"]}, {name = "diary"}, {name = "click", specifier = ">=8"}'
    (prefix / "uv-receipt.toml").write_text(f"[tool]\nrequirements = [{receipt}]")
    assert shlex.split(command_to_add("slack", prefix)) == [
        *("uv", "tool", "install", "botharness[mcp,slack] @ git+file:///src/bot%20harness@main"),
        *("--with", "diary @ file:///src/diary", "--with", "click>=8"),
    ]


def test_all_is_every_extra():
    declared = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["optional-dependencies"]
    assert declared.pop("all") == [f"botharness[{','.join(sorted(declared))}]"]


def test_a_feature_whose_extra_is_missing_names_the_command(host, monkeypatch):
    monkeypatch.setattr(extras, "is_installed", lambda module: False)
    monkeypatch.setattr("botharness.core.installation.command_to_add", lambda extra, prefix: f"add {extra}")
    with pytest.raises(Refusal, match=r"run: add workers$"):
        host.call("workerServerSet", address="127.0.0.1:1")
