"""A model may name a file as the person did. Nothing of the Human's is changed on a guess."""

import json

import pytest

from botharness.testing import call, text
from tests.support import lay_out


@pytest.fixture
def use(chat, model, tmp_path):
    chat.grant(lay_out(tmp_path / "shop", {"prices.txt": "tea 3", "both.txt": "shop", "docs/Plan.md": "a plan"}))
    chat.grant(lay_out(tmp_path / "家", {"both.txt": "home", "MEMORY.md": "not the Bot's"}))
    lay_out(tmp_path, {"private.txt": "not granted"})

    def use(name, **arguments):
        model.play(call(name, **arguments), text("Done."))
        chat.ask("Go")
        return model.requests[-1].results[0]

    return use


@pytest.mark.parametrize(
    ("path", "content"), [("prices.txt", "tea 3"), ("shop/prices.txt", "tea 3"), ("家/both.txt", "home")]
)
def test_a_relative_path_is_found_in_the_granted_folders(use, path, content):
    assert content in use("read", path=path)


def test_the_working_directory_comes_first(use):
    assert "not the Bot's" not in use("read", path="MEMORY.md")


def test_a_name_in_two_folders_is_refused_with_both(use, tmp_path):
    refusal = json.loads(use("edit", path="both.txt", old="o", new="0"))
    assert refusal["error"] == "ambiguous-path"
    assert all(str(tmp_path / folder / "both.txt") in refusal["message"] for folder in ("shop", "家"))


def test_a_file_of_the_humans_is_not_replaced_by_its_bare_name(use, chat, tmp_path):
    assert json.loads(use("write", path="prices.txt", content="x"))["error"] == "ambiguous-path"
    assert ((tmp_path / "shop/prices.txt").read_text(), (chat.memory / "prices.txt").exists()) == ("tea 3", False)


def test_a_new_file_goes_to_the_folder_that_its_path_names_and_otherwise_to_memory(use, chat, tmp_path):
    use("write", path="shop/new.txt", content="theirs")
    use("write", path="own.txt", content="mine")
    assert ((tmp_path / "shop/new.txt").read_text(), (chat.memory / "own.txt").read_text()) == ("theirs", "mine")


@pytest.mark.parametrize("path", ["../private.txt", "shop/../private.txt", "link.txt"])
def test_no_name_leads_out_of_the_granted_folders(use, tmp_path, path):
    (tmp_path / "shop/link.txt").symlink_to(tmp_path / "private.txt")
    assert "not granted" not in use("read", path=path)
    use("write", path=path, content="x")
    assert (tmp_path / "private.txt").read_text() == "not granted"


@pytest.mark.parametrize("path", ["plan", "/home/user/plan.md"])
def test_a_wrong_path_is_refused_with_the_files_of_that_name(use, tmp_path, path):
    assert str(tmp_path / "shop/docs/Plan.md") in json.loads(use("read", path=path))["message"]


@pytest.mark.parametrize("path", ["a\0b", "x" * 5000, "~nobody-at-all/a"])
def test_an_impossible_path_gets_a_plain_refusal(use, path):
    for result in (use("read", path=path), use("write", path=path, content="x")):
        assert json.loads(result)["error"] != "tool-failed"


def test_a_search_with_no_path_covers_the_granted_folders(use, tmp_path):
    assert str(tmp_path / "shop/prices.txt") in use("grep", pattern="tea")
    assert use("glob", pattern="both.*").count("both.txt") == 2
