"""Runs the first release from the repository's history, and uses each of its features through the bridge."""

import io
import json
import subprocess
import tarfile
from pathlib import Path

from botharness.testing import Chat, Gate, call, send, sleep, text, wait_for
from tests.agent.assignments.scripts import listed, of_worker, play, report
from tests.chat.attachments.support import upload
from tests.data.commands import skill
from tests.engine.sessions import windows
from tests.hosts import COMMAND, HostProcess, bare_environment
from tests.im.fake import BOB
from tests.im.office import Office
from tests.support import approvals, decide, lay_out

COMMIT = "da07c2a"
RECAP = "The Human keeps bees on the roof."
ATTACHED = "茶,3\r\n".encode()
MEMORY = {
    "MEMORY.md": "- The cat is Pixel.\n",
    "notes/菜园.md": "Pears by the wall.\n",
    "skills/tides/SKILL.md": skill("tides"),
}
RULED = "echo ran >> ruled"


class Release(HostProcess):
    """It runs on today's dependencies, which include all that it needs here."""

    def __init__(self, folder, model):
        archive = subprocess.run(
            ["git", "archive", COMMIT, "src"], cwd=Path(__file__).parents[3], capture_output=True, check=False
        )
        assert archive.stdout, f"This test needs commit {COMMIT}. In a shallow clone, run: git fetch --unshallow"
        with tarfile.open(fileobj=io.BytesIO(archive.stdout)) as source:
            source.extraction_filter = getattr(tarfile, "data_filter", None)
            source.extractall(folder)
        variables = {"PYTHONPATH": str(folder / "src"), "BOTHARNESS_CONTEXT_TOKENS": str(windows.WINDOW)}
        super().__init__(folder / "profile", model.environment | variables)

    def run(self, *arguments):
        command = [*COMMAND, "--home", self.home, *arguments]
        subprocess.run(command, env=bare_environment(**self.environment), check=True, stdout=subprocess.DEVNULL)


def atlas(host, model, folder):
    """Has a compacted history, Memory, an attachment, Grants, a rule, a goal, schedules and settings."""
    chat = Chat(host, "Atlas", persona="You are terse.", roles=["Gardener"], description="Knows the garden")
    slug = chat.slug
    model.script = windows.answering(text(RECAP))
    windows.fill(chat, model, compactions=1)
    lay_out(chat.memory, MEMORY)
    for name in ("garden", "revoked"):
        (folder / name).mkdir()
        grant = host.call("grantCreate", slug=slug, path=str(folder / name))["grant"]
    host.call("grantRevoke", slug=slug, grantId=grant["id"])
    model.play(
        call("tool_call", name="goal_create", arguments={"title": "Ship", "objective": "Ship it"})
        + call("tool_call", name="todo_write", arguments={"items": [{"text": "Pack the hive"}]})
        + call("bash", command="git add -A && git commit -qm 'Note the pears'")
        + call("bash", command=RULED, network=True)
        + send("On it")
    )
    chat.ask("Always be brief. 你好", attachments=[upload(host, "价格 list.csv", ATTACHED)])
    model.play(send("It ran"))
    decide(chat, "allowed-always-exact")
    chat.wait_for_reply("It ran")
    chat.wait_until_idle()
    host.call("scheduleCreate", slug=slug, title="Water", prompt="Check the soil", cadence={"everyMinutes": 600})
    yearly = {"cron": "0 9 29 2 *", "timeZone": "Asia/Shanghai"}
    host.call("scheduleCreate", slug=slug, title="Leap", prompt="Celebrate", cadence=yearly, locked=True)
    host.call("spendCapSet", slug=slug, dollars=7)
    host.call("webAccessSet", slug=slug, free=True)
    host.call("botSourcePolicySet", slug=slug, sourceClass="group-ordinary", wake="silent")
    host.call("mcpServersSave", config=json.dumps({"mcpServers": {"files": {"command": "false"}}}))
    host.call("modelKeySet", provider="deepseek", apiKey="sk-0123456789abcdef")
    route = {"provider": "compatible", "model": "scripted", "baseUrl": model.base_url}
    host.call("modelPresetCreate", name="Thrifty", plan={"orchestrator": route})
    host.call("humanNameSet", name="Ada")
    host.call("timeZoneSet", timeZone="Europe/Lisbon")
    host.call("sectionCreate", name="Home", channelIds=[chat.channel_id])
    return chat


def birch(host, model, colleague):
    """Is in a Group, has written to a colleague, and waits on a card of each kind."""
    chat = Chat(host, "Birch")
    model.play()
    group = host.call("channelCreate", name="Allotment", members=[chat.slug, colleague.slug])["channel"]["id"]
    host.call("channelSend", channelId=group, body="Seeds have arrived")
    model.script = lambda request: (
        call("bot_dm_send", bot_id=colleague.slug, body="Mind the frost")
        + call("bash", command="echo baked > proof", network=True)
        + call("ask_user_question", questions=[{"question": "Which colour?", "options": ["Red", "Teal"]}])
        + call("request_workspace_grant", reason="For the blog")
        + send("Three things wait for you")
        if "Get going" in request.input
        else sleep()
    )
    chat.ask("Get going")
    colleague.wait_until_idle()
    return chat


def dahlia(host, model, platform):
    """Is paired in a chat app, and has talked to a guest in a side room."""
    office = Office(host, platform, "Dahlia")
    model.script = lambda _: send("Noted")
    office.chat.ask("The safe is behind the painting")
    office.ask("My locker is number 58", sender=BOB)
    return office


def elm(host):
    """Is paused, with a message that it has not read."""
    chat = Chat(host, "Elm")
    host.call("pause", slug=chat.slug)
    chat.say("Read this later")
    return chat


def cedar(host, model):
    """Has an Assignment that is parked on an approval, and one in the middle of a model request."""
    chat = Chat(host, "Cedar")
    play(
        model,
        bot=[call("create_assignment", purpose="Fetch the prices") + send("Fetching")],
        worker=[call("bash", command="echo fetched", network=True)],
    )
    chat.say("Prices, please")
    wait_for(lambda: approvals(chat))
    chat.wait_for_reply("Fetching")
    asked = len(of_worker(model))
    play(
        model,
        bot=[call("create_assignment", purpose="Count the rows") + send("Counting")],
        worker=[call("write", path="tally", content="41 so far"), Gate() + report()],
    )
    chat.say("Rows, please")
    chat.wait_for_reply("Counting")
    wait_for(lambda: len(of_worker(model)) == asked + 2 and len(listed(chat)) == 2)
    return chat
