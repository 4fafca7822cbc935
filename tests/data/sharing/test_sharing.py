import io
import json
import subprocess
import zipfile
from pathlib import Path

import pygit2
import pytest

from botharness.core.errors import Refusal
from botharness.data.sharing import bundles, secret_scan
from botharness.testing import Chat, ScriptedModel, send, wait_for
from tests.data.commands import KEY, files_in, run, skill
from tests.support import lay_out

DESCRIPTOR, HISTORY = ".botharness/bot.json", ".botharness/git-history.bundle"


def git(folder, *arguments):
    command = ["git", "-c", "user.name=Test", "-c", "user.email=test@example.invalid", *arguments]
    return subprocess.run(command, cwd=folder, check=True, capture_output=True, text=True).stdout.strip()


def commit(folder, files, message):
    git(lay_out(folder, files), "add", "-A")
    git(folder, "commit", "-m", message)


def export(chat, **choice):
    return zipfile.ZipFile(io.BytesIO(b"".join(chat.host.download("share/export", {"slug": chat.slug, **choice}))))


def zipped(file, files):
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return file


def upload(host, file):
    with file.open("rb") as content:
        return host.upload("share/import", content, fileName=file.name)


def test_a_bot_travels_with_its_history_and_schedules_and_no_authority(host, model, home, tmp_path):
    chat = Chat(host, "Fern 蕨", persona="You garden.", roles=["Gardener"], description="Grows. " * 40)
    commit(chat.memory, {"notes/笔记.md": "one", "skills/frost/SKILL.md": skill("frost")}, "Learn")
    git(chat.memory, "switch", "-c", "private")
    commit(chat.memory, {"diary.md": "On another branch."}, "Confide")
    git(chat.memory, "switch", "main")
    lay_out(chat.memory, {"notes/笔记.md": "two", "skills/frost/run.sh": "true"})
    (chat.memory / "skills/frost/run.sh").chmod(0o755)
    chat.grant(tmp_path / "granted")
    check = {"command": "true", "network": True}
    host.call("scheduleCreate", slug=chat.slug, title="Water", prompt="Do.", cadence={"everyMinutes": 5}, check=check)

    file = tmp_path / "fern.zip"
    assert "--yes" in run(home, "share", "export", chat.slug, file, fails=True)
    assert not file.exists()
    run(home, "share", "export", "fern 蕨", file, "--history", "--schedules", "--yes")
    assert "exists already" in run(home, "share", "export", chat.slug, file, "--yes", fails=True)
    assert "1 paused schedule" in run(home, "share", "import", file)

    old, new = host.call("list")["bots"]
    memory = Path(new["memoryDir"])
    assert [new[field] for field in ("displayName", "roles", "description")] == [
        "Fern 蕨",
        ["Gardener"],
        old["description"],
    ]
    assert files_in(memory) == files_in(chat.memory) | {DESCRIPTOR: (memory / DESCRIPTOR).read_text()}
    assert (memory / "skills/frost/run.sh").stat().st_mode & 0o100
    assert git(memory, "log", "--format=%s", "main").splitlines() == ["Import from a zip", "Learn", "Start Memory"]
    assert git(memory, "status", "--porcelain") == ""
    assert git(chat.memory, "rev-parse", "private") not in git(
        memory, "cat-file", "--batch-all-objects", "--batch-check"
    )
    assert host.call("grants", slug=new["slug"])["grants"] == []
    (schedule,) = host.call("schedules", slug=new["slug"])["schedules"]
    assert (schedule["enabled"], schedule["setBy"], schedule["check"]) == (False, "bot", {"command": "true"})

    # Git itself, which upstream uses, takes the bundle.
    zipfile.ZipFile(file).extract(HISTORY, tmp_path)
    git(tmp_path, "clone", HISTORY, "clone")
    model.play(send("Here."))
    assert "Here." in run(home, "send", "--bot", new["slug"], "--wait", "Hello")
    assert "You garden." in json.dumps(model.requests[-1].messages)


def test_by_default_only_the_soul_and_skills_leave_and_no_likely_secret_does(chat, home, tmp_path):
    (tmp_path / "outside.md").write_text("Not the Bot's.")
    lay_out(
        chat.memory,
        {
            "MEMORY.md": "The Human is ill.",
            "skills/a/SKILL.md": skill("a"),
            "skills/a/run.py": f"import os\nkey = '{KEY}'",
            "skills/a/.env": "A=1",
            "known.md": f"Use {ScriptedModel.API_KEY}.",
            ".gitignore": "cache/",
            "cache/big": "x",
        },
    )
    (chat.memory / "skills/a/out.md").symlink_to(tmp_path / "outside.md")
    (chat.memory / "in.md").symlink_to("MEMORY.md")

    preview = chat.host.call("sharePreview", slug=chat.slug)
    assert [found for file in preview["files"] for found in file["findings"]] == [
        {"kind": "known", "where": "known.md", "line": 1},
        {"kind": "file", "where": "skills/a/.env"},
        {"kind": "token", "where": "skills/a/run.py", "line": 2},
    ]
    assert [each["what"] for each in preview["skipped"]] == ["cache/", "skills/a/out.md"]
    assert export(chat).namelist() == ["SOUL.md", "skills/a/SKILL.md", DESCRIPTOR]
    assert export(chat, paths=["in.md"]).read("in.md") == b"The Human is ill."
    for choice, cause in [
        ({"paths": ["skills/a/run.py"]}, "secret in skills/a/run.py"),
        ({"paths": ["skills/a/out.md"]}, "leads out"),
        ({"paths": [".git/config"]}, "not among"),
        ({"paths": ["../../../token"]}, "not among"),
        ({"history": True}, "would reveal"),
    ]:
        with pytest.raises(Refusal, match=cause):
            export(chat, **choice)
    assert KEY.encode() in export(chat, paths=["skills/a/run.py"], allowSecrets=True).read("skills/a/run.py")

    command = (home, "share", "export", "Atlas", tmp_path / "a.zip", "--all", "--yes")
    refusal = run(*command, fails=True)
    assert "skills/a/run.py, line 2" in refusal
    assert KEY not in refusal
    assert "matches skils" in run(*command, "--exclude", "skils", fails=True)
    run(*command, "--exclude", "skills/", "--exclude", "k*.md")
    assert list(home.glob("tmp/staging-*")) == []


def test_a_secret_that_was_deleted_is_found_in_the_history(chat):
    commit(chat.memory, {"old.md": f"\n{KEY}"}, "Slip")
    slip = git(chat.memory, "rev-parse", "--short", "HEAD")
    git(chat.memory, "rm", "old.md")
    git(chat.memory, "commit", "-m", "Tidy")
    found = [{"kind": "token", "where": f"{slip} old.md", "line": 2}]
    assert chat.host.call("shareHistoryPreview", slug=chat.slug) == {"count": 3, "findings": found}
    with pytest.raises(Refusal, match=slip):
        export(chat, paths=["SOUL.md", "MEMORY.md"], history=True)


@pytest.mark.parametrize(
    ("text", "secret"),
    [
        ("- **Wi-Fi password:** {}", "tr0ub4dor&3"),
        ("The router's password is {} for now", "hunter2hunter2"),
        ("数据库密码：{}。", "Xy7!pq92mm"),
        ('{{"app_secret": "{}"}}', "f3A9c2E7b1D5"),
        ("postgres://me:{}@db.example/x", "swordfish"),
        ("curl -H 'Authorization: Bearer {}'", "a1B2c3D4e5F6g7H8i9J0k1L2"),
        ("Bot {}.", "123456789:AA" + "h7" * 17),
        ("{}", "-----BEGIN RSA " + "PRIVATE KEY-----\n" + "MIIB" * 20 + "\n-----END RSA PRIVATE KEY-----"),
    ],
)
def test_secrets_as_people_note_them(text, secret):
    is_certain = len(secret) >= 24
    assert secret_scan.in_text("a", text.format(secret).encode(), str)
    assert secret_scan.masked(text.format(secret), str) == text.format("[redacted]" if is_certain else secret)
    assert secret_scan.in_text("a", text.format(secret).encode("utf-16"), str) or not text.isascii()


def test_what_only_speaks_of_secrets_is_left_alone():
    text = (
        "The password is required. Set API_KEY=$OPENAI_API_KEY, or api_key: <your-key-1>.\n"
        "token = os.environ['TOKEN_2']\nsk-learn-is-a-library-for-machine-learning\nmax_tokens: 100000000\n"
    )
    assert secret_scan.in_file(".env.example", text.encode(), str) == []


def test_an_upstream_zip_imports_as_it_is(host, tmp_path):
    theirs = tmp_path / "theirs"
    git(tmp_path, "init", "-b", "trunk", theirs)
    stored = {"name": "托比", "tags": ["QA"], "bio": "Files bugs.", "avatar": {"recipe": {"hair": "messy"}}}
    files = {DESCRIPTOR: "\ufeff" + json.dumps(stored, indent=2).replace("\n", "\r\n"), "PERSONA.md": "Quiet."}
    for version in range(3):
        commit(theirs, files | {"log.md": "A line.\n" * (100 + version)}, f"Version {version}")
    git(theirs, "tag", "-a", "v1", "-m", "First")
    git(theirs, "branch", "draft", "HEAD~")
    git(theirs, "bundle", "create", "../history", "HEAD", "--branches", "--tags")
    file = zipped(tmp_path / "a.zip", files_in(theirs) | {HISTORY: (tmp_path / "history").read_bytes()})

    bot = upload(host, file)["bot"]
    assert (bot["displayName"], bot["roles"], bot["description"]) == ("托比", ["QA"], "Files bugs.")
    assert host.call("persona", slug=bot["slug"])["persona"] == "Quiet."
    for question in (["branch"], ["tag"], ["rev-parse", "HEAD"], ["status", "--porcelain"]):
        assert git(bot["memoryDir"], *question) == git(theirs, *question)
    again = zipfile.ZipFile(io.BytesIO(b"".join(host.download("share/export", {"slug": bot["slug"]}))))
    assert json.loads(again.read(DESCRIPTOR)) == stored


def test_nothing_of_a_foreign_git_folder_arrives(tmp_path, home):
    hostile = {"config": "[core]\n\tfsmonitor = foreign", "hooks/post-commit": "foreign", "HEAD": "x", "objects/a": ""}
    files = {f"{folder}/{name}": text for folder in (".git", "a/.GIT", "bare") for name, text in hostile.items()}
    files |= {"SOUL.md": "Kind.", "b/.git": "gitdir: foreign", DESCRIPTOR: "{"}
    file = zipped(tmp_path / "helper-main.zip", {f"helper-main/{name}": text for name, text in files.items()})

    said = run(home, "share", "import", file)  # With no Host running.
    assert ".git, a/.GIT, b/.git, bare" in said
    assert "bot.json cannot be read" in said
    assert "Created helper " in said
    (memory,) = home.glob("bots/*/memory")
    assert files_in(memory).keys() == {"SOUL.md", DESCRIPTOR}
    assert not any(b"foreign" in path.read_bytes() for path in memory.rglob("*") if path.is_file())


def test_a_refused_zip_leaves_nothing(host, home, tmp_path, monkeypatch):
    def bundle(name, fill):
        repository = pygit2.init_repository(tmp_path / name, bare=True, initial_head="main")
        author = pygit2.Signature("Test", "test@example.invalid")
        repository.create_commit("HEAD", author, author, "One", fill(repository), [])
        git(tmp_path / name, "bundle", "create", "bundle", "HEAD", "main")
        return (tmp_path / name / "bundle").read_bytes()

    def tree(repository, names, content, mode=0o100644):
        return repository.write(2, b"".join(b"%o %s\0%s" % (mode, name, content.raw) for name in names))

    def many(repository):
        inner = tree(repository, [b"a"], repository.create_blob(b""))
        for _ in range(5):
            inner = tree(repository, [b"%d" % number for number in range(10)], inner, 0o40000)
        return inner

    monkeypatch.setattr(bundles, "MAX_EXPANDED_BYTES", 2**20)
    plain = bundle("plain", lambda git: tree(git, [b"a"], git.create_blob(b"text")))
    for files, cause in [
        ({"../up": "x"}, "leads out"),
        ({"zeros": bytes(101 * 2**20)}, "100 MiB"),
        ({".botharness/schedules.json": "[{}]"}, "title"),
        ({HISTORY: plain[:-30]}, "history"),
        ({HISTORY: bundle("dot", lambda git: tree(git, [b".git"], git.create_blob(b"x")))}, "history"),
        ({HISTORY: bundle("big", lambda git: tree(git, [b"a"], git.create_blob(bytes(2**21))))}, "expands past"),
        ({HISTORY: bundle("many", many)}, "20,000 files"),
    ]:
        with pytest.raises(Refusal, match=cause):
            upload(host, zipped(tmp_path / "a.zip", {"SOUL.md": "Kind."} | files))
    with (tmp_path / "a.zip").open("wb") as file:
        file.truncate(101 * 2**20)
    assert "100 MiB" in run(home, "share", "import", tmp_path / "a.zip", fails=True)
    assert host.call("list")["bots"] == []
    assert [*home.glob("bots/*"), *home.glob("tmp/staging-*")] == []
    assert host.http("POST", "/api/botharness/share/import", b"").status == 401

    lay_out(home, {"tmp/staging-left/bot.zip": "By a crash."})
    host.restart()
    wait_for(lambda: not list(home.glob("tmp/staging-*")))
