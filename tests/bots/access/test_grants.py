import pytest

from botharness.core.errors import Refusal


@pytest.mark.parametrize("typed", ["{}", "{}/", " {} \n", '"{}"', "~/我的 项目", "~/link", "{}/../我的 项目"])
def test_a_path_as_people_type_it_gives_the_same_grant(host, chat, tmp_path, monkeypatch, typed):
    monkeypatch.setenv("HOME", str(tmp_path))
    folder = tmp_path / "我的 项目"
    grant_id = chat.grant(folder)
    (tmp_path / "link").symlink_to(folder)
    assert host.call("grantCreate", slug=chat.slug, path=typed.format(folder))["grant"]["id"] == grant_id


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("{tmp}/missing", "no folder"),
        ("{tmp}/file", "is a file"),
        ("relative", "full path"),
        ("", "full path"),
        ("/a\0b", "Cannot open"),
        ("~no-such-user/x", "Cannot open"),
        ("{tmp}/profile", "Profile"),
        ("{tmp}/profile/bots", "Profile"),
    ],
)
def test_a_path_that_cannot_be_granted_says_why(host, chat, tmp_path, typed, cause):
    (tmp_path / "file").touch()
    with pytest.raises(Refusal, match=cause):
        host.call("grantCreate", slug=chat.slug, path=typed.format(tmp=tmp_path))
    assert host.call("grants", slug=chat.slug) == {"grants": []}


def test_the_picker_lists_visible_folders_in_order(host, tmp_path):
    root = tmp_path / "root"
    for name in ("b", "A", ".hidden"):
        (root / name).mkdir(parents=True)
    (root / "file").touch()
    (root / "loop").symlink_to(root / "loop")
    listing = host.call("folders", path=str(root))
    assert [folder["name"] for folder in listing["folders"]] == ["A", "b"]
    assert listing["parent"] == str(tmp_path)


def test_a_grant_is_writable_unless_the_human_chooses_otherwise_and_the_latest_choice_holds(host, chat, tmp_path):
    (folder := tmp_path / "work").mkdir()
    choices = ({}, {"readOnly": True}, {"readOnly": True}, {})
    made = [host.call("grantCreate", slug=chat.slug, path=str(folder), **each)["grant"] for each in choices]
    assert [(each["orchestratorWrite"], each["revision"]) for each in made] == [
        (True, 1),
        (False, 2),
        (False, 2),
        (True, 3),
    ]
    assert len({each["id"] for each in made}) == 1


def test_a_read_only_grant_never_lies_inside_a_writable_one(host, chat, tmp_path):
    outer, inner = tmp_path / "papers", tmp_path / "papers/thesis"
    thesis = chat.grant(inner, read_only=True)
    with pytest.raises(Refusal, match="cannot be read-only inside"):
        chat.grant(outer)
    assert [each["id"] for each in host.call("grants", slug=chat.slug)["grants"]] == [thesis]
    chat.grant(tmp_path / "papers/the")
    chat.grant(inner)
    chat.grant(outer)
    with pytest.raises(Refusal, match="cannot be read-only inside"):
        host.call("grantWriteSet", slug=chat.slug, grantId=thesis, enabled=False)
