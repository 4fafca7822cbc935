"""A Bot that has used every feature, and ways to look at all that a Profile holds."""

import asyncio
import json
from contextlib import closing

import apsw

from botharness.agent.decisions.delivery import PATIENCE
from botharness.app import host as wiring
from botharness.core.profile import Profile
from botharness.data.backup.export import export
from botharness.data.backup.restore import restore
from botharness.testing import call, send, sleep, wait_for
from tests.agent.assignments.scripts import listed, play, report
from tests.chat.attachments.support import upload
from tests.support import approvals

PROVIDER_KEY, MCP_ENV, MCP_HEADER, MCP_ARGUMENT = (f"{name}-0123456789abcdef" for name in ("sk", "env", "hdr", "arg"))


def give_everything(chat, model, folder):
    """Returns the path of its webhook. It is left with a card unanswered."""
    host, slug = chat.host, chat.slug
    chat.grant(folder)
    host.call("assignmentAccessSet", slug=slug, mode="danger-full-access", acknowledgeRisk=True)
    host.call("webAccessSet", slug=slug, free=True)
    host.call("handAccessSet", slug=slug, hand="browser", access=True)
    host.call("webPrivateHostsSet", hosts=["nas.invalid"])
    host.call("modelKeySet", provider="deepseek", apiKey=PROVIDER_KEY)
    servers = {
        "files": {"command": "false", "args": [MCP_ARGUMENT], "env": {"API_TOKEN": MCP_ENV}},
        "remote": {"url": "http://127.0.0.1:1/mcp", "headers": {"Authorization": f"Bearer {MCP_HEADER}"}},
    }
    host.call("mcpServersSave", config=json.dumps({"mcpServers": servers}))
    host.call("mcpServerEnable", slug=slug, name="files", enabled=True)
    host.call("scheduleCreate", slug=slug, title="Standup", prompt="Sum up", cadence={"everyMinutes": 60})
    play(
        model,
        bot=[
            call("goal_create", title="Ship", objective="Ship it", check_in_minutes=30)
            + call("todo_write", items=[{"text": "Pack"}])
            + call("create_assignment", purpose="Do the job")
            + call("bash", command="echo once", network=True)
            + call("ask_user_question", questions=[{"question": "Which colour?"}])
            + send("On it")
        ],
        worker=[report()],
    )
    chat.say("Always be brief. 你好", attachments=[upload(host, "notes 笔记.txt", b"attached")])
    wait_for(lambda: [each["activity"] for each in listed(chat)] == ["idle"])
    chat.wait_until_idle()
    approval = approvals(chat)[0]
    host.call("toolApprovalDecide", channelId=chat.channel_id, messageId=approval["id"], outcome="allowed-always-exact")
    chat.wait_until_idle()
    if clock := getattr(host, "clock", None):  # The result waits a little for the answer to the other card.
        clock.advance(PATIENCE.total_seconds())
    wait_for(lambda: "The Human allowed it" in model.requests[-1].text)
    chat.wait_until_idle()
    model.play(sleep())
    return host.call("webhookCreate", slug=slug)["path"]


def back_up(home, file, migrations=wiring.MIGRATIONS):
    return export(Profile(home), file, migrations, wiring.OWNERS, {}, lambda _: None)


def bring_back(file, home, migrations=wiring.MIGRATIONS):
    return restore(
        file,
        Profile(home),
        migrations,
        wiring.OWNERS,
        lambda *what: asyncio.run(wiring.run_offline(*what)),
        lambda _: None,
    )


def purge(host, channel_id, *messages, **options):
    arguments = {"channelId": channel_id, "messageIds": [each["id"] for each in messages] or None, **options}
    report = host.call("channelPurgePreview", **arguments)
    host.call("channelPurgeConfirm", token=report["token"], **arguments)
    return report


def rows_by_table(home):
    with closing(apsw.Connection(str(home / "botharness.db"), flags=apsw.SQLITE_OPEN_READONLY)) as db:
        assert db.pragma("integrity_check") == "ok"
        assert not db.execute("PRAGMA foreign_key_check").fetchall()
        sql = "SELECT name FROM pragma_table_list WHERE type = 'table' AND name NOT LIKE 'sqlite_%'"
        return {name: db.execute(f"SELECT * FROM {name}").fetchall() for (name,) in db.execute(sql).fetchall()}


def tables_with(home, text):
    return sorted(name for name, rows in rows_by_table(home).items() if text in repr(rows))
