"""File and shell tools on a worker do what they do on the Host, and no more."""

import json
import os
import random
import re
import subprocess

import pytest

from botharness.core.errors import Refusal
from botharness.testing import call, send, sleep, wait_for
from tests.agent.assignments.scripts import delegate, play, report
from tests.agent.assignments.scripts import listed as assignments
from tests.chat.attachments.support import upload
from tests.support import under
from tests.tools.workers.cluster import listed
from tests.tools.workers.scripts import assignment_does, bot_does, code, grant, results, settle, start


def test_an_assignment_edits_tests_and_commits_a_repository(chat, model, folder):
    (folder / "add.sh").write_bytes(b"echo $(($1 - $2))\n")
    (folder / "test.sh").write_text('test "$(sh add.sh 2 3)" = 5 && echo passed\n')
    (folder / os.fsdecode(b"caf\xe9.txt")).touch()
    subprocess.run(["git", "init", "-q"], cwd=folder, check=True)
    temps = folder.parent / "profile/workers/ada/tmp"
    of_others = set(temps.glob("*"))
    seen = assignment_does(
        chat,
        model,
        grant(chat, f' "ada:{folder}/" '),
        call("bash", command="sh test.sh"),
        call("glob", pattern="*.*"),
        call("grep", pattern=r"\$1 -"),
        call("edit", path="add.sh", old="-", new="+"),
        call("read", path=f"ada:{folder}/add.sh"),
        call("write", path="docs/说明.md", content="加法\n"),
        call(
            "bash", command="sh test.sh && git add . && git commit -qm Fix && git log --format=%an; echo $USER$OWN_KEY"
        ),
    )
    assert seen[0] == "[Exit code 1.]"
    assert {"add.sh", "caf?.txt", "test.sh"} <= set(seen[1].splitlines())
    assert seen[2:5] == ["add.sh:1:echo $(($1 - $2))", "Edited add.sh in 1 place.", "echo $(($1 + $2))\n"]
    assert seen[6] == "passed\nAtlas\nada"
    assert (folder / "docs/说明.md").read_text() == "加法\n"
    (done,) = assignments(chat)
    assert (done["latestReport"]["state"], done["folder"]) == ("completed", f"ada:{folder}")
    wait_for(lambda: set(temps.iterdir()) <= of_others)


def test_nothing_outside_a_workers_roots_or_the_grant_is_reached(chat, model, fleet, folder):
    (private := fleet.top / "bob" / "private.txt").write_text("not for ada")
    (folder / "door").symlink_to(private.parent)
    for path in (private.parent, folder / "door", f"{folder}/../../bob", folder.parent / "profile", "/"):
        with pytest.raises(Refusal, match="does not serve"):
            grant(chat, f"ada:{path}")
    with pytest.raises(Refusal, match="does not serve"):
        chat.host.call("folders", path=f"ada:{fleet.top}")
    with pytest.raises(Refusal, match="No worker named eve"):
        grant(chat, f"eve:{folder}")

    chat.host.call("assignmentAccessSet", slug=chat.slug, mode="danger-full-access", acknowledgeRisk=True)
    (inner := folder / "inner").mkdir()
    *refused, sandboxed = assignment_does(
        chat,
        model,
        granted := grant(chat, f"ada:{inner}"),
        call("read", path=str(private)),
        call("write", path="../beside.txt", content="x"),
        call("read", path=f"bob:{private}"),
        call("bash", command="true", unsandboxed=True),
        call("bash", command=f"cat {private}"),
    )
    assert [*map(code, refused)] == ["outside-roots"] * 3 + ["no-sandbox"]
    assert "not for ada" not in sandboxed
    assert "Exit code 1" in sandboxed

    # The Host still holds the Grant, but it now leads out of the roots: the worker itself has to refuse.
    inner.rmdir()
    inner.symlink_to(private.parent)
    seen = assignment_does(chat, model, granted, call("read", path="private.txt"), call("bash", command="ls"))
    assert all("The worker ada does not serve" in result for result in seen)


def test_the_host_asks_for_approvals_and_the_worker_guards_git(chat, model, folder):
    subprocess.run(["git", "init", "-q"], cwd=folder, check=True)
    start(
        chat,
        model,
        grant(chat, f"ada:{folder}"),
        call("bash", command="echo evil > .git/hooks/pre-push"),
        call("write", path=".git/hooks/pre-commit", content="exit 0\n"),
        call("bash", command="git config core.pager less", git_settings=True),
    )
    for number, (words, outcome) in enumerate([("+exit 0", "allowed-once"), ("git config", "rejected")]):
        card = wait_for(lambda n=number: [each for each in chat.messages() if "card" in each][n:], seconds=60)[0]
        assert f"ada:{folder}" in card["body"]
        assert words in card["body"]
        assert (folder / ".git/hooks/pre-commit").exists() == bool(number)
        chat.host.call("toolApprovalDecide", channelId=chat.channel_id, messageId=card["id"], outcome=outcome)
    settle(chat)
    assert "git_settings=true" in results(model)[0]
    assert not (folder / ".git/hooks/pre-push").exists()
    assert "pager" not in (folder / ".git/config").read_text()


def test_the_host_redacts_and_long_output_comes_in_parts(chat, model, folder):
    key = chat.host.token
    (folder / ".env").write_text(f"{'x' * 400}{key} needle{'y' * 140}{key}\n")
    (folder / "long.txt").write_text("".join(f"line {number}\n" for number in range(1, 400_001)))
    read, found, overwritten, missing, late, printed, spilled = assignment_does(
        chat,
        model,
        grant(chat, f"ada:{folder}"),
        call("read", path=".env"),
        call("grep", pattern="needle", path=".env"),
        call("write", path=".env", content="[redacted]\n"),
        call("read", path="missing"),
        call("read", path="long.txt", offset=400_000),
        call("bash", command="cat long.txt"),
        lambda request: call("grep", pattern="^line 399000$", path=re.search(r"is in (\S+):", request.results[0])[1]),
    )
    assert read.count("[redacted]") == 2
    assert "[redacted] needle" in found
    assert key[:6] not in found
    assert (code(overwritten), code(missing), late) == ("would-lose-secret", "not-found", "line 400000\n")
    assert "line 400000" in printed
    assert spilled.startswith(str(chat.host.home))
    assert spilled.endswith(":line 399000")


def test_the_bot_reads_a_workers_folder_and_attaches_a_result(chat, model, folder):
    (folder / "result.bin").write_bytes(content := random.Random(1).randbytes(3 * 2**20 + 5))
    with (folder / "huge").open("wb") as huge:
        huge.truncate(101 * 2**20)
    granted, there = grant(chat, f"ada:{folder}"), f"ada:{folder}"
    chat.host.call("grantWriteSet", slug=chat.slug, grantId=granted, enabled=False)
    found, imported, *refused = bot_does(
        chat,
        model,
        call("glob", pattern=f"{there}/*.bin")
        + call("channel_attachment_import", file_path=f"{there}/result.bin")
        + call("channel_attachment_import", file_path=f"{there}/huge")
        + call("write", path=f"{there}/new.txt", content="x")
        + call("read", path=f"{folder}/result.bin"),
    )
    assert found == f"{there}/result.bin"
    assert [*map(code, refused)] == ["too-large", "read-only", "outside-roots"]
    model.play(send("Here", attachments=[json.loads(imported)["fileId"]]))
    chat.ask("Send it")
    assert chat.messages("bot")[-1]["attachments"][0]["name"] == "result.bin"
    assert under(chat.host.home, "result.bin")[0].read_bytes() == content

    chat.host.call("grantRevoke", slug=chat.slug, grantId=granted)
    assert code(*bot_does(chat, model, call("write", path=f"{there}/new.txt", content="x"))) == "outside-roots"


def test_attachments_reach_a_worker_for_an_assignments_commands_or_to_stay(chat, model, folder):
    content, granted = random.Random(2).randbytes(2 * 2**20 + 5), grant(chat, f"ada:{folder}")
    big, empty = (upload(chat.host, *file)["fileId"] for file in (("报表 1.bin", content), ("empty", b"")))

    def use_copies(request):
        first, second = re.findall(r"- (\$TMPDIR/.*)", request.text)
        return call("bash", command=f'cat "{second}" "{first}" >> joined && rm "{first}"')

    play(model, bot=[delegate(grant_id=granted, attachments=[big, empty])], worker=[use_copies, use_copies, report()])
    message = chat.say("Join these", attachments=[big, empty])
    settle(chat)
    assert (folder / "joined").read_bytes() == content * 2

    def save(path):
        source = {"message_id": message["id"], "file_id": big}
        return call("channel_attachment_save", **source, grant_id=granted, destination_path=path)

    chat.host.call("grantWriteSet", slug=chat.slug, grantId=granted, enabled=False)
    assert code(*bot_does(chat, model, save(""))) == "read-only"
    chat.host.call("grantWriteSet", slug=chat.slug, grantId=granted, enabled=True)
    saved, *refused = bot_does(chat, model, save("in/") + save("joined") + save("../out"))
    assert (json.loads(saved)["path"], *map(code, refused)) == (
        f"ada:{folder}/in/报表 1.bin",
        "file-exists",
        "outside-roots",
    )
    assert (folder / "in/报表 1.bin").read_bytes() == content


@pytest.mark.usefixtures("both")
def test_a_pool_spreads_assignments_and_each_stays_on_its_worker(chat, model, fleet):
    with pytest.raises(Refusal, match="On bob: The worker bob does not serve"):
        grant(chat, f"@builders:{fleet.top}/ada")
    assert [each["name"] for each in chat.host.call("folders", path="@builders:/")["folders"]] == [
        f"{fleet.top}/shared"
    ]
    granted = grant(chat, pool := f"@builders:{fleet.top}/shared")
    first = []

    def script(request):
        said = [message["content"] for message in request.messages if message["role"] == "tool"]
        if request.is_assignment and len(said) < 2:
            return call("bash", command=f"until [ -e go ]; do sleep 0.05; done; echo $USER # {len(said)}")
        if request.is_assignment:
            return report(summary=" ".join(each.split()[0] for each in said))
        if not said:
            one, other = (call("create_assignment", purpose=each, grant_id=granted) for each in ("One", "Other"))
            return one + other + send("Started")
        return (
            call("create_assignment", purpose="Then", grant_id=granted, after=[first.pop()]) + send("On")
            if first
            else sleep()
        )

    def load():
        return {name: (each["assignments"], each["commands"]) for name, each in listed(chat.host).items()}

    model.script = script
    chat.say("Go")
    wait_for(lambda: load().items() >= {"ada": (1, 1), "bob": (1, 1)}.items(), seconds=60)
    (fleet.top / "shared/go").touch()
    settle(chat)
    by_report = {each["latestReport"]["summary"]: each for each in assignments(chat)}
    assert by_report.keys() == {"ada ada", "bob bob"}
    assert by_report["bob bob"]["folder"] == f"bob:{fleet.top}/shared"

    # With both idle `ada` would be chosen, but the files that it builds on are on `bob`.
    first.append(by_report["bob bob"]["sessionId"])
    chat.say("Go on")
    settle(chat)
    assert assignments(chat)[0]["latestReport"]["summary"] == "bob bob"

    on_bob, on_pool = bot_does(
        chat, model, call("read", path=f"bob:{fleet.top}/shared/go") + call("glob", pattern="*", path=pool)
    )
    assert (on_bob, code(on_pool)) == ("[The file is empty.]", "is-a-pool")


def test_a_folder_is_asked_for_by_a_file_in_it_and_granted_read_only(chat, model, folder):
    (folder / "a.txt").write_text("kept")
    (chat.memory / "MEMORY.md").write_text("Likes tea.")
    bot_does(chat, model, call("request_workspace_grant", reason="To read it", path=f"ada:{folder}/a.txt"))
    assert [each["card"]["path"] for each in chat.messages() if "card" in each] == [f"ada:{folder}"]
    granted = chat.host.call("grantCreate", slug=chat.slug, path=f"ada:{folder}", readOnly=True)["grant"]["id"]
    settle(chat)
    steps = call("bash", command="rm a.txt"), call("write", path="a.txt", content="x")
    *refused, memory = assignment_does(chat, model, granted, *steps, call("read", path=f"{chat.memory}/MEMORY.md"))
    assert ["only the Human can make it writable" in each for each in refused] == [True, True]
    assert ((folder / "a.txt").read_text(), memory) == ("kept", "Likes tea.")
