"""What version 1 stored opens whole. `released/version-1.botharness-backup` was written by that version, and holds:

- Atlas: `notes` and `报告` with write off, and `code` with write on. Rules for its own commands with the network and
  with Git settings, and one for Git settings in its Assignments in `notes`.
- Birch: `code` with write on, and a rule for Git settings.
- Cedar: a revoked Grant, and a folder request that waits.
"""

import zipfile
from contextlib import closing
from pathlib import Path

import apsw
import pytest

from botharness.agent.decisions.owner import OWNER as RULES
from botharness.bots.access.owner import OWNER as GRANTS
from botharness.core.owner import Owners
from botharness.core.transaction import Transaction
from botharness.data.backup import suspension
from botharness.testing import Chat, call, send
from tests.data.lived_in import bring_back
from tests.hosts import HostThread

BACKUP = Path(__file__).parents[1] / "released/version-1.botharness-backup"


def move_folders(home, to):
    """The granted folders, to where the test may write."""
    for name in ("notes", "报告", "code"):
        (to / name).mkdir()
    with closing(apsw.Connection(str(home / "botharness.db"))) as db:
        for table, column in (("grants", "path"), ("suspensions", "subject")):
            db.execute(f"UPDATE {table} SET {column} = replace({column}, '/tmp/version-1', ?)", (str(to),))


def unpack(home):
    with zipfile.ZipFile(BACKUP) as archive:
        archive.extractall(home)


def unpack_cold(home):
    """As version 1 left a Profile that it had restored, until its Bots were activated."""
    unpack(home)
    with closing(apsw.Connection(str(home / "botharness.db"))) as db:
        suspension.make_cold(
            Transaction(db, "2026-01-01T00:00:00.000Z", {}), Owners((GRANTS, RULES)), old_home="", home=""
        )


def chats(host):
    found = {}
    for bot in host.call("list")["bots"]:
        chat = found[bot["displayName"]] = Chat.__new__(Chat)
        chat.host, chat.slug, chat.channel_id = host, bot["slug"], f"dm-{bot['slug']}"
    return found["Atlas"], found["Birch"], found["Cedar"]


def notices(chat):
    return [each["body"] for each in chat.messages("system") if "upgrade" in each["body"]]


@pytest.mark.parametrize(
    "arrive", [unpack, unpack_cold, lambda home: bring_back(BACKUP, home)], ids=["profile", "cold", "backup"]
)
def test_grants_become_writable_and_the_human_is_told_once(home, model, clock, tmp_path, arrive):
    arrive(home)
    move_folders(home, tmp_path)
    with HostThread(home, model.environment, clock) as host:
        host.restart()
        atlas, birch, cedar = chats(host)
        for chat in (atlas, birch) if arrive is not unpack else ():
            offered = [
                each["id"]
                for each in host.call("botReadiness", slug=chat.slug)["items"]
                if each["state"] == "suspended"
            ]
            host.call("botReadinessConfirm", slug=chat.slug, giveBack=offered)

        (notice,) = notices(atlas)
        assert [words in notice for words in ("/notes", "/报告", "/code", "read-only", "Git hooks")] == [
            True,
            True,
            False,
            True,
            True,
        ]
        assert notices(birch) == notices(cedar) == model.requests == []
        assert [each["orchestratorWrite"] for each in host.call("grants", slug=atlas.slug)["grants"]] == [True] * 3
        assert host.call("grants", slug=cedar.slug)["grants"] == []

        kept = [
            rule["scopeLabel"]
            for chat in (atlas, birch)
            for rule in host.call("toolApprovalRules", slug=chat.slug)["rules"]
        ]
        assert sorted(label.split(" /")[0].split()[-2:] for label in kept) == [
            ["Assignments", "in"],
            ["for", "Memory,"],
            ["for", "Memory,"],
        ]
        workdir = str(tmp_path / "notes")
        model.play(
            call("bash", command="echo hi > new", workdir=workdir, network=True)
            + call("bash", command="true", workdir=workdir, git_settings=True),
            send("Done"),
        )
        atlas.ask("Go")
        assert (tmp_path / "notes/new").read_text() == "hi\n"
        assert "pending" in model.requests[1].results[1]


def test_a_folder_request_that_waited_can_still_be_answered(home, model, clock, tmp_path):
    unpack(home)
    with HostThread(home, model.environment, clock) as host:
        cedar = chats(host)[2]
        cedar.grant(tmp_path / "blog")
        cedar.wait_until_idle()
        assert "The Human granted" in model.requests[0].input


def test_a_file_that_was_sent_before_the_upgrade_is_found_by_its_name(home, model, clock):
    unpack(home)
    with closing(apsw.Connection(str(home / "botharness.db"))) as db:
        db.execute("INSERT INTO attachments VALUES ('f', 'zebra.txt', 'text/plain', 1, '', NULL, NULL, '')")
        db.execute("INSERT INTO event_files SELECT min(rowid), 0, 'f' FROM message_index")
    with HostThread(home, model.environment, clock) as host:
        (hit,) = host.call("search", query="zebra")["messages"]
        (again,) = host.call("search", query=f"{hit['body'].split()[0]} zebra")["messages"]
        assert (again["id"], hit["words"]) == (hit["id"], ["zebra"])
