import random
import stat
import struct
import zipfile

import pytest

from botharness.core import archives
from botharness.core.errors import Refusal

LIMITS = archives.Limits(expanded_bytes=2**20, entries=50)


def make(file, *entries, system=3, method=zipfile.ZIP_DEFLATED):
    """An entry is a name, its content, and perhaps a mode."""
    with zipfile.ZipFile(file, "w") as archive:
        for name, content, *mode in entries:
            info = zipfile.ZipInfo(name)
            info.create_system, info.compress_type = system, method
            info.external_attr = (mode[0] if mode else 0o644) << 16
            archive.writestr(info, content)
    return file


def link(name, target):
    return name, target, stat.S_IFLNK | 0o777


def unpack(file, **options):
    folder = file.parent / "out"
    with archives.opened(file, LIMITS, **options) as archive:
        archive.extract(folder)
    return {path.relative_to(folder).as_posix(): path.read_text() for path in folder.rglob("*") if path.is_file()}


def refused(file):
    with pytest.raises(Refusal) as caught:
        unpack(file, as_folder=True)
    assert list(file.parent.iterdir()) == [file]
    return caught.value


@pytest.mark.filterwarnings("ignore:Duplicate name")
@pytest.mark.parametrize(
    "entries",
    [
        [("../out-of-it", "x")],
        [("a/../../out-of-it", "x")],
        [("..\\out-of-it", "x")],
        [("/absolute", "x")],
        [("C:/absolute", "x")],
        [link("up", "..")],
        [link("root", "/absent")],
        [link("a/here", ".."), link("up", "a/here/..")],
        [link("folder", "."), ("folder/through", "x")],
        [link("loop", "loop")],
        [("fine", "again")],
    ],
)
def test_what_leaves_the_root_is_refused_and_leaves_nothing(tmp_path, entries):
    assert refused(make(tmp_path / "a.zip", ("fine", "x"), *entries)).code == "unsafe-archive"


def test_a_link_may_not_reach_the_folder_that_was_unwrapped(tmp_path):
    assert refused(make(tmp_path / "a.zip", link("top/up", ".."))).code == "unsafe-archive"


def test_limits_are_stated_and_hold_when_the_listing_lies(tmp_path):
    file = tmp_path / "a.zip"
    assert "50 entries" in refused(make(file, *((str(number), "") for number in range(51)))).message
    assert "1 MiB" in refused(make(file, ("fine", "x"), ("zeros", bytes(2**21)))).message
    file.write_bytes(file.read_bytes().replace(struct.pack("<I", 2**21), struct.pack("<I", 10)))
    assert refused(file).code == "bad-archive"
    assert "Deflate" in refused(make(file, ("a", "x"), method=zipfile.ZIP_BZIP2)).message


def test_damage_anywhere_is_a_refusal_or_harmless(tmp_path):
    whole = make(tmp_path / "a.zip", ("a/b.md", "text " * 40), link("c", "a/b.md")).read_bytes()
    chance, refusals = random.Random(1), 0
    for attempt in range(300):
        file = tmp_path / str(attempt) / "a.zip"
        file.parent.mkdir()
        at = chance.randrange(len(whole))
        file.write_bytes(whole[:at] + chance.randbytes(1) + whole[at + 1 :] * (attempt % 5 > 0))
        try:
            assert set(unpack(file).values()) <= {"text " * 40, "a/b.md"}
        except Refusal:
            refusals += 1
            assert not (file.parent / "out").exists()
    assert refusals > 100


def test_finder(tmp_path):
    file = make(tmp_path / "a.zip", ("Bot/", ""), ("Bot/XXXXXX.md", "x"), ("Bot/.DS_Store", ""), ("__MACOSX/._Bot", ""))
    file.write_bytes(file.read_bytes().replace(b"XXXXXX", "笔记".encode()))
    assert unpack(file, as_folder=True) == {"笔记.md": "x"}


def test_windows(tmp_path):
    file = make(tmp_path / "a.zip", ("Bot\\a\\", ""), ("Bot\\a\\b.md", "x"), ("Bot\\desktop.ini", ""), system=0)
    assert unpack(file, as_folder=True) == {"a/b.md": "x"}


def test_github(tmp_path):
    entries = ("bot-main/", ""), ("bot-main/bin/run", "x", 0o104755), link("bot-main/run", "bin/run")
    assert unpack(make(tmp_path / "a.zip", *entries), as_folder=True) == {"bin/run": "x", "run": "x"}
    assert (tmp_path / "out/run").is_symlink()
    assert (tmp_path / "out/run").stat().st_mode & (stat.S_IXUSR | stat.S_ISUID) == stat.S_IXUSR
