"""A value for each name of a parameter, and the things that calls are about. All are made off the clock."""

import base64
import json
import random
import subprocess
from functools import cached_property
from types import SimpleNamespace

from benchmarks.width.words import LATIN, phrase
from botharness.core.errors import Refusal
from botharness.testing import Chat, wait_for
from tests.hosts import COMMAND, bare_environment
from tests.im.office import Office
from tests.im.slack.fake import FakeSlack
from tests.tools.mcp.support import KITCHEN

PICTURE = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg=="


class Samples:
    """A property is named as the parameter that it fills. One that is not cached makes a new thing each time."""

    body = text = prompt = content = objective = purpose = reason = summary = task = "A sentence of the usual length."
    title, path, pattern, command, time_zone, limit, dollars = "A title", "MEMORY.md", "*.md", "true", "UTC", 8, 1000
    provider, model, platform, query = "compatible", "scripted", "slack", LATIN[0]
    cadence = {"everyMinutes": 600}  # noqa: RUF012 (never changed)

    def __init__(self, stage, folder):
        self.stage, self.host, self.call, self.folder = stage, stage.host, stage.host.call, folder
        self.slug = self.bot = stage.slug
        self.dm, self.rng = stage.dm, random.Random(3)
        self.slugs = [slug for (slug,) in self.host.query("SELECT slug FROM bots ORDER BY rowid")]
        self.bot_id = self.slugs[1]
        self.members = self.slugs[:5]
        self.channel_id = self.channel = self.one("SELECT id FROM channels WHERE name = 'Everyone'")
        self.channel_ids = self.pins = [f"dm-{slug}" for slug in self.members]
        self.orchestrator = self.one("SELECT orchestrator_id FROM bots WHERE slug = ?", self.slug)
        self.base_url = stage.model.base_url
        self.plan = {"orchestrator": {"provider": self.provider, "model": self.model, "baseUrl": self.base_url}}

    def one(self, sql, *parameters):
        return self.host.query(sql, *parameters)[0][0]

    def latest(self, table, column="id"):
        return self.one(f"SELECT {column} FROM {table} ORDER BY rowid DESC LIMIT 1")

    def tool(self, tool, /, **arguments):
        return json.loads(self.stage.use(tool, arguments)[0])

    def command_line(self, *words):
        command = [*COMMAND, "--home", self.host.home, *map(str, words)]
        done = subprocess.run(command, env=bare_environment(), capture_output=True, text=True, stdin=subprocess.DEVNULL)
        if done.returncode:
            raise Refusal("command-failed", done.stderr or done.stdout)

    def after(self, method, /, **arguments):
        """Prepares a case that needs no arguments of its own."""
        self.call(method, **arguments)
        return {}

    def words(self, count):
        return " ".join(phrase(self.rng, 1) for _ in range(count))

    @property
    def name(self):
        return f"Name {next(self.stage.numbers)}"

    display_name = name

    @property
    def new_path(self):
        return self.folder / f"made-{next(self.stage.numbers)}"

    @property
    def new_folder(self):
        (path := self.new_path).mkdir()
        return str(path)

    @property
    def new_bot(self):
        return Chat(self.host, self.name).slug

    @cached_property
    def spare(self):
        """A Bot to do things to that would get in Atlas's way."""
        return self.new_bot

    @property
    def new_group(self):
        return self.call("channelCreate", name=self.name, members=self.members)["channel"]["id"]

    @property
    def own_group(self):
        self.tool("group_create", name=self.name)
        return self.latest("channels")

    @property
    def message_id(self):
        """Somewhere in the Group's year."""
        revision = self.rng.randint(1, self.call("channelGet", channelId=self.channel_id)["channel"]["revision"])
        sql = "SELECT id FROM placements JOIN source_events ON seq = event_seq WHERE channel_id = ? AND revision = ?"
        return self.one(sql, self.channel_id, revision)

    @property
    def message_ids(self):
        return [each["id"] for each in self.call("channelTimeline", channelId=self.channel_id)["page"]["entries"]]

    @property
    def source_event_id(self):
        return self.call("channelSend", channelId=self.dm, body=self.body)["message"]["id"]

    @cached_property
    def _assignments(self):
        sql = "SELECT session_id FROM assignments WHERE bot_slug = ? ORDER BY rowid"
        return [session_id for (session_id,) in self.host.query(sql, self.slug)]

    @property
    def session_id(self):
        return self._assignments[0]

    @property
    def new_session(self):
        session_id = self.tool("create_assignment", purpose=self.purpose)["sessionId"]
        self.stage.settle()
        return session_id

    @property
    def archived_session(self):
        self.call("sessionArchive", slug=self.slug, sessionId=(session_id := self.new_session))
        return session_id

    @property
    def grant_id(self):
        return self.call("grantCreate", slug=self.slug, path=self.new_folder)["grant"]["id"]

    @cached_property
    def changed_folder(self):
        return self.call("grantCreate", slug=self.slug, path=self.new_folder)["grant"]["path"]

    @property
    def change_id(self):
        self.note(f"{self.changed_folder}/{self.name}.md")
        return self.call("folderChanges", slug=self.slug)["changes"][0]["id"]

    def changed_file(self):
        change_id = self.change_id
        (file,) = self.call("folderChangeFiles", slug=self.slug, changeId=change_id)["files"]
        return {"change_id": change_id, "number": file["number"]}

    @property
    def section_id(self):
        return self.call("sectionCreate", name=self.name)["section"]["id"]

    def without_schedules(self):
        """They have a limit."""
        for (old,) in self.host.query("SELECT id FROM schedules WHERE bot_slug = ?", self.slug):
            self.call("scheduleDelete", slug=self.slug, scheduleId=old)

    @property
    def schedule_id(self):
        self.without_schedules()
        self.call("scheduleCreate", slug=self.slug, title=self.title, prompt=self.prompt, cadence=self.cadence)
        return self.latest("schedules")

    id = schedule_id

    @property
    def goal_id(self):
        for (old,) in self.host.query("SELECT id FROM goals WHERE state IN ('active', 'paused')"):  # So do these.
            self.call("goalCancel", slug=self.slug, goalId=old)
        self.call("goalCreate", slug=self.slug, title=self.title)
        return self.latest("goals")

    @property
    def preset_id(self):
        return self.call("modelPresetCreate", name=self.name, plan=self.plan)["preset"]["id"]

    @property
    def job_id(self):
        return self.tool("job_start", command="true")["jobId"]

    def card(self, tool, /, **arguments):
        self.stage.use(tool, arguments)
        return {"channel_id": self.dm, "message_id": self.latest("decisions", "message_id")}

    @property
    def approval(self):
        return self.card("bash", command=f"true {self.name}", network=True)

    def request(self, kind):
        """Atlas's pending invitation or request to join, or another Bot's request to join Atlas's Group."""
        self.call("teamSettingsSet", autoAcceptInvites=False)
        channel_id = self.call("channelCreate", name=self.name, members=[self.bot_id])["channel"]["id"]
        if kind == "invite":
            self.call("channelGroupInvite", channelId=channel_id, slug=self.slug)
        else:
            self.mention(channel_id)
            self.tool("group_join_request", channel_id=channel_id)
        return channel_id, self.latest("group_requests")

    def mention(self, channel_id):
        mention = {"channelId": channel_id, "label": "Group", "start": 0, "end": 6}
        self.call("channelSend", channelId=self.dm, body="#Group", mentions=[mention])
        return channel_id

    @property
    def file_id(self):
        (path := self.new_path.with_suffix(".png")).write_bytes(base64.b64decode(PICTURE))
        return self.host.attach(path)["fileId"]

    @cached_property
    def attached(self):
        file_id = self.file_id
        message = self.call("channelSend", channelId=self.dm, body="Look.", attachments=[file_id])["message"]
        return {"channel_id": self.dm, "message_id": message["id"], "file_id": file_id}

    def note(self, path="note.md"):
        """A file in Atlas's Memory, written by Atlas."""
        self.stage.use("write", {"path": path, "content": "---\nname: tea\ndescription: Makes tea.\n---\nBoil.\n"})
        return path

    @cached_property
    def skill(self):
        self.note("skills/tea/SKILL.md")
        return "tea"

    config = json.dumps({"mcpServers": {"kitchen": KITCHEN}})

    @property
    def server(self):
        self.call("mcpServersSave", config=self.config)
        self.call("mcpServerEnable", slug=self.slug, name="kitchen", enabled=True)
        return "kitchen"

    @cached_property
    def peer_folder(self):
        (workspace := self.new_path / "workspace").mkdir(parents=True)
        (workspace / "SOUL.md").write_text("Be brief.\n")
        (workspace.parent / "config.json").write_text(
            json.dumps({"agents": {"defaults": {"workspace": str(workspace)}}})
        )
        return str(workspace.parent)

    @cached_property
    def _slack(self):
        return self.stage.closing.enter_context(FakeSlack())

    @property
    def office(self):
        """Atlas on a fake Slack."""
        if not self.call("imOverview", slug=self.slug)["identities"]:
            atlas = SimpleNamespace(slug=self.slug, state=self.stage.settle)
            self._office = Office(self.host, self._slack, chat=atlas, authorise=False)
        return self._office

    @property
    def identity_id(self):
        return self.office.identity_id

    @property
    def target_id(self):
        self.call("imResume", identityId=self.identity_id)
        self.office.wait_until_connected()
        if not any(chat["id"] == self.office.grant_id for chat in self.office.identity["chats"]):
            self.office.grant_id = self.office.authorise(self.office.fake.group, access="trusted")
        return self.office.grant_id

    @property
    def heard(self):
        """The id of a new message from Slack, which has a file."""
        assert self.target_id
        self.office.ask(said := self.name, files={"tea.txt": b"Boil."})
        sql = "SELECT id FROM source_events WHERE seq > (SELECT max(seq) - 20 FROM source_events) AND instr(body, ?)"
        return wait_for(lambda: self.host.query(sql, said))[0][0]

    @property
    def send_id(self):
        self.tool("bridge_post", target_id=self.target_id, body=self.body)
        return self.latest("im_intents")
