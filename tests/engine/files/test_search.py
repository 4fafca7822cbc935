import json
import os
import random
import re
import shutil
from pathlib import Path

import pytest

from botharness.engine.files import ripgrep, search
from botharness.engine.files.patterns import glob_matcher
from botharness.engine.files.roots import Root, Roots
from tests.support import lay_out

PROFILE = "my [profile]"

needs_ripgrep = pytest.mark.skipif(not shutil.which("rg", path=ripgrep.SYSTEM_FOLDERS), reason="rg is not installed")


@pytest.fixture(params=[pytest.param("ripgrep", marks=needs_ripgrep), "walk"])
def either_way(request, monkeypatch):
    if request.param == "walk":
        monkeypatch.setattr(ripgrep, "SYSTEM_FOLDERS", "")


@pytest.fixture
def place(tmp_path):
    """A folder that holds the Profile."""
    (profile := tmp_path / PROFILE).mkdir()
    (profile / "token").write_text("needle")
    return Roots(cwd=Root(tmp_path, writable=False), profile=profile).locate("")


def candidates(place, pattern):
    profile = place.path / PROFILE
    return ripgrep.candidates(place, pattern, only=None, profile=profile, seconds=10)


def test_search_follows_gitignore_alone_and_skips_binaries(either_way, chat, use):
    lay_out(
        chat.memory,
        {
            ".gitignore": "build/\n*.log\n",
            ".ignore": "src/\n",
            ".git/note": "needle",
            "src/.gitignore": "!keep.log\n",
            "src/a.py": "needle",
            "src/deep/b.ts": "NEEDLE",
            "src/keep.log": "needle",
            "src/blob": "needle\0",
            "drop.log": "needle",
            "build/c.py": "needle",
        },
    )
    assert use("glob", pattern="**/*.{py,ts,log}") == "src/a.py\nsrc/deep/b.ts\nsrc/keep.log"
    assert use("glob", pattern="src/*.py") == use("glob", pattern="*.py", path="src") == "src/a.py"
    assert use("grep", pattern="needle") == "src/a.py:1:needle\nsrc/keep.log:1:needle"
    assert use("grep", pattern="(?i)needle", glob="*.ts") == "src/deep/b.ts:1:NEEDLE"
    assert use("grep", pattern="needle", glob="*.log") == "src/keep.log:1:needle"
    assert use("grep", pattern="needle", path="build/c.py") == "build/c.py:1:needle"


def test_a_folder_is_listed_with_its_folders(chat, use):
    lay_out(chat.memory, {"src/deep/a.py": "", "src/b.py": ""})
    assert use("glob", pattern="*") == "MEMORY.md\nSOUL.md\nsrc/"
    assert use("glob", pattern="*/*") == use("glob", pattern="src/") == "src/b.py\nsrc/deep/"
    assert use("glob", pattern="**/") == "src/\nsrc/deep/"


@pytest.mark.parametrize(
    ("pattern", "matched", "unmatched"),
    [
        ("*.py", ["a.py", ".py", "文.py"], ["a/b.py", "apy"]),
        ("a/**/b", ["a/b", "a/x/y/b"], ["a/xb"]),
        ("a**", ["ab"], ["a/b"]),
        ("{src/**,?.{c,h}}", ["src/a/b", "文.h"], ["ab.c"]),
        ("[!a-c][]x]", ["d]", "dx"], ["ax", "/x"]),
        (r"\[id\]+{slug}(a,b)[", ["[id]+{slug}(a,b)["], ["i"]),
    ],
)
def test_glob_syntax(pattern, matched, unmatched):
    assert list(filter(glob_matcher(pattern), matched + unmatched)) == matched


def test_a_large_or_utf16_file_is_searched_and_one_that_cannot_be_is_named(either_way, chat, use):
    lay_out(
        chat.memory,
        {
            "big.log": "a line of hay\n" * 1_300_000 + "café needle\n",
            "windows.txt": "hay\r\ncafé needle\r\n".encode("utf-16"),
            "latin.txt": "café needle\n".encode("latin-1"),
            "blob": b"needle\0",
        },
    )
    found = "big.log:1300001:café needle\nlatin.txt:1:café needle\nwindows.txt:2:café needle"
    assert use("grep", pattern="café") == found
    assert use("grep", pattern="needle$", glob="*.txt") == "latin.txt:1:café needle\nwindows.txt:2:café needle"
    assert use("grep", pattern="needle", path="big.log") == "big.log:1300001:café needle"
    assert use("grep", pattern="café", path="latin.txt") == "latin.txt:1:café needle"
    assert "binary" in json.loads(use("grep", pattern="needle", path="blob"))["message"]
    assert json.loads(use("grep", pattern="needle", path="none"))["error"] == "not-found"


def test_no_pattern_or_file_can_wedge_a_search(either_way, chat, use):
    lay_out(chat.memory, {"a.txt": "a" * 5000 + "!\n" + "hit\n" * 1000, "a_" * 100: ""})
    os.mkfifo(chat.memory / "pipe")
    assert "No matches" in use("grep", pattern="^(a+)+$")
    assert "No matches" in use("grep", pattern="--pre=\0")
    assert "No matches" in use("glob", pattern="*_" * 20 + "*.py")
    assert json.loads(use("grep", pattern="("))["error"] == "invalid-input"
    assert use("grep", pattern="hit").endswith("Narrow the search.]")


@needs_ripgrep
def test_ripgrep_is_kept_from_the_profile_and_from_links(place, tmp_path_factory):
    lay_out(outside := tmp_path_factory.mktemp("outside"), {"a.txt": "needle SECRET"})
    lay_out(place.path, {"swapped/a.txt": "needle", "z.txt": "needle"})
    (place.path / "link").symlink_to(outside)
    assert [entry.path for entry in candidates(place, "needle")] == ["swapped/a.txt", "z.txt"]

    found = candidates(place, "needle")
    shutil.rmtree(place.path / "swapped")
    (place.path / "swapped").symlink_to(outside)
    assert [entry.path for entry in found] == ["z.txt"]


@needs_ripgrep
def test_ripgrep_and_the_walk_agree(place, monkeypatch):
    chance = random.Random(7)
    words = ["cat", "Cat", "猫", "é", "12", "１", " ", "\t", "\u3000", "-", "{", "/", "<", "&", "\n", "\n", "\r\n"]
    files = {".gitignore": "*.log\n/b/b/\n", ".git/HEAD": "cat", "a/.gitignore": "!1*.log\r\n"}
    for number in range(60):
        path = Path(*chance.choices(["a", "a-b", "b", ".c"], k=chance.randrange(3)), f"{number}.")
        text = "".join(chance.choices(words, k=chance.randrange(8)))
        encoding = chance.choice(["utf-8", "utf-8", "utf-8-sig", "utf-16", "gb18030"])
        files[f"{path}{chance.choice(['txt', 'log'])}"] = text.encode(encoding)
    lay_out(place.path, files)
    atoms = ["cat", "(?i:CAT)", "猫", r"\p{Han}", ".", "^", "$", r"\b", r"\w+", r"\W", r"\d{2}", r"\D", r"\s", r"\S"]
    atoms += [r"[\w-]", r"[^\s{]", "[a&&]", "[[:alpha:]]", "{", r"\/", r"\<", "-", "(cat|é)", ".*"]
    patterns = ["".join(chance.choices(atoms, k=chance.randint(1, 3))) for _ in range(120)]

    def results():
        return {
            pattern: search.grep(place, pattern, None, Path(), place.path / PROFILE).shown() for pattern in patterns
        }

    assert sum(candidates(place, pattern) is not None for pattern in patterns) > 90
    quick = results()
    monkeypatch.setattr(ripgrep, "SYSTEM_FOLDERS", "")
    assert quick == results()
    assert sum("No matches" not in result for result in quick.values()) > 40


def test_a_key_is_redacted_before_its_line_is_cut(use, chat, model):
    key = model.environment["BOTHARNESS_API_KEY"]
    (chat.memory / "config.json").write_text("needle".ljust(303 - len(key), ".") + key + "." * 50)
    assert key[:-8] not in use("grep", pattern="needle")


def test_a_match_far_along_a_line_is_shown(use, chat):
    (chat.memory / "bundle.js").write_text("甲" * 1000 + "needle" + "b" * 1000)
    assert re.fullmatch(r"bundle\.js:1:…甲+needleb+…", use("grep", pattern="needle"))
