"""A Bot that has one of everything, so that generated calls get past "not found"."""

import json
import re
from collections import defaultdict, deque
from random import Random

from benchmarks.fuzz import pins, values
from benchmarks.fuzz.world import FILES
from botharness.testing import Chat, call, send, sleep, text, wait_for
from tests.agent.assignments.scripts import listed, report
from tests.agent.memory.support import git
from tests.chat.attachments.support import upload
from tests.im.office import Office
from tests.support import lay_out

#: Arguments that take the same values as another.
_ALIKE = {
    "slug": "members bot_slug bot_dms_of author_bot_id member_bot_ids mention_bot_ids",
    "channel_id": "channel_ids pins hidden order group_id",
    "message_id": "message_ids reply_to around item_id",
    "file_id": "attachments attachment_id",
    "session_id": "after assignments",
    "cursor": "older_cursor newer_cursor next_cursor content_cursor",
    "checkpoint_id": "expected_current_id",
    "revision": "expected_revision",
    "at": "once_at check_at since until",
    "from_day": "to_day",
}
_KIND = {name: kind for kind, names in _ALIKE.items() for name in names.split()}


def kind_of(name):
    name = re.sub("(?=[A-Z])", "_", name).lower()
    return _KIND.get(name, name)


def obliging(request):
    """The model, while it has no generated call to make."""
    if request.is_assignment:
        return report()
    if "sleep" not in request.tools:
        return text("Done.")
    return text("Noted.") if request.said else sleep()


class Scene:
    def __init__(self, world, seed, variations):
        #: How many times an accepted call is made again, each with one argument changed.
        self.variations = variations
        self.world, self._seed, self.random, host = world, seed, Random(seed), world.host
        world.model.script = obliging
        world.model.requests.clear()
        self._undo_settings()
        self.chat, colleague = Chat(host), Chat(host, "Colleague")
        self.slack = world.slack()
        office = Office(host, self.slack, chat=self.chat)
        slug = self.chat.slug
        self.granted = lay_out(world.folder / slug, FILES)
        lay_out(self.chat.memory, FILES)
        grant = self.chat.grant(self.granted)
        host.call("mcpServerEnable", slug=slug, name="kitchen", enabled=True)
        for hand in ("browser", "computer"):
            host.call("handAccessSet", slug=slug, hand=hand, access=True)
        git(self.chat.memory, "remote", "add", "origin", f"{world.github.web_url}/fuzz/notes.git")
        office.ask("Hello from a chat app", files={"notes": b"tea"})
        from_chat_app = [item["id"] for item in world.model.requests[0].items if "id" in item]
        file = upload(host, "notes.txt", b"tea")
        message = self.chat.say("Always be brief", attachments=[file])
        self.chat.wait_until_idle()
        cards = self._ask_and_delegate()
        its_own = host.query("SELECT id FROM channels WHERE name = 'Its own' ORDER BY rowid DESC")[0][0]
        group = host.call("channelCreate", name="Team", members=[slug, colleague.slug])["channel"]["id"]
        schedule = host.call("scheduleCreate", slug=slug, title="Sum", prompt="Sum up", cadence={"everyMinutes": 600})
        plan = {"orchestrator": {"provider": "compatible", "model": "scripted", "baseUrl": world.model.base_url}}
        checkpoints = host.call("memoryRecoveryHistory", slug=slug)["checkpoints"]
        self.own = {
            "slug": [slug] * 6 + [colleague.slug],
            "bot_id": [colleague.slug] * 3 + [slug],
            "channel_id": [self.chat.channel_id] * 3 + [group, its_own],
            "message_id": [message["id"]] * 3 + cards,
            "source_event_id": [*from_chat_app * 3, message["id"]],
            "file_id": [file["fileId"]],
            "grant_id": [grant, grant, office.grant_id],
            "target_id": [office.grant_id],
            "session_id": [each["sessionId"] for each in listed(self.chat)],
            "schedule_id": [schedule["schedule"]["id"]],
            "id": [schedule["schedule"]["id"], world.listing.id],
            "goal_id": [host.call("goalCreate", slug=slug, title="Ship")["goal"]["id"]],
            "section_id": [host.call("sectionCreate", name=slug)["section"]["id"]],
            "preset_id": [host.call("modelPresetCreate", name=slug, plan=plan)["preset"]["id"]],
            "checkpoint_id": [each["id"] for each in checkpoints[:2]],
            "commit": [host.call("memoryGitGraph", slug=slug)["head"]],
            "identity_id": [office.identity_id],
            "chat_id": [self.slack.group],
            "time_zone": ["UTC", "Asia/Shanghai", "America/Santiago"],
            "cron": ["0 9 * * 1-5", "0 0 30 2 *", "0 0 L * *", "0 0 * * 1#5"],
            "at": ["2061-03-01T09:00:00Z", "2061-03-01 09:00", "9999-12-31T23:59:59", "0001-01-01T00:00:00"],
            "from_day": ["2027-01-01", "0001-01-01", "9999-12-31"],
            "name": ["kitchen", "notes", "Plans"],
            "secret": [host.call("webhookCreate", slug=slug)["path"].rpartition("/")[2]],
            "format": ["markdown", "ndjson"],
            "tool": ["add", "photo", "complain"],
            "server": ["kitchen"],
            "agent": ["default", "main"],
            "model": ["scripted", slug, slug],
            "hand": ["browser", "computer"],
            "profile": ["default"],
            "ref": ["e1", "e2", "e3", "e4"],
            "key": ["Enter", "Control+a"],
            "old": ["tea"],
            "when": ["in 10 hours", "every Monday at 9", "明天早上八点", "2061-03-01T09:00", "0 0 30 2 *"],
            "value": ["on", "off", "UTC", "kitchen", "5"],
        }
        self._learnt = defaultdict(lambda: deque(maxlen=4))
        self.chat.wait_until_idle()

    def turn_to(self, name):
        """So that what one call is given does not depend on how the others went."""
        self.random.seed(f"{self._seed} {name}")
        return self.random

    def aimed(self, value, kind=""):
        """`value`, with real ids mixed in, and every place that it names replaced by one of ours."""
        return pins.pinned(self._mixed(value, kind), self, kind_of)

    def varied(self, value):
        return pins.pinned(values.varied(value, self.random), self, kind_of)

    def learn(self, value, name="", parent=""):
        """Keeps the ids, cursors and tokens in an answer for later calls."""
        if isinstance(value, dict):
            for key, each in value.items():
                self.learn(each, key, name)
        elif isinstance(value, list):
            for each in value[:4]:
                self.learn(each, name.removesuffix("s"), parent)
        elif (kind := kind_of(f"{parent}Id" if name == "id" else name)).endswith(("_id", "cursor", "revision", "seq")):
            self._learnt[kind].append(value)

    def _mixed(self, value, kind):
        if isinstance(value, dict):
            return {name: self._mixed(each, kind_of(name)) for name, each in value.items()}
        if isinstance(value, list):
            return [self._mixed(each, kind) for each in value]
        own, learnt, draw = self.own.get(kind), self._learnt[kind], self.random.random()
        known = [each for each in (own if own and draw < 0.8 else learnt or own or ()) if type(each) is type(value)]
        return self.random.choice(known) if known and draw < 0.9 else value

    def _undo_settings(self):
        """Those of the whole Profile, which the last round may have changed."""
        world, host = self.world, self.world.host
        for bot in host.call("list")["bots"]:
            host.call("archive", slug=bot["slug"])
        host.call("modelKeySet", provider="compatible", apiKey="made-up-0123456789", baseUrl=world.model.base_url)
        host.call("modelSet", provider="compatible", model="scripted", baseUrl=world.model.base_url)
        host.call("mcpServersSave", config=json.dumps({"mcpServers": world.servers}))
        host.call("webPrivateHostsSet", hosts=[world.site.address])
        host.call("webSearchSet", provider="searxng", baseUrl=world.site.url)
        host.call("assignmentLimitSet", limit=8)
        host.call("workLimitSet", requests=100_000)
        host.call("defaultSpendCapSet", dollars=None)
        host.call("imDefaultsSet", platform="slack", choices={})
        host.call("browserLaunchSet", place="local", window=False)
        host.call("computerTargetSet", target="container")

    def _ask_and_delegate(self):
        """Returns the ids of an approval, a question and a Grant request, all unanswered."""

        def script(request):
            if request.is_assignment or "Get going" not in request.input:
                return obliging(request)
            return (
                call("create_assignment", purpose="Do the job")
                + call("bash", command="true", network=True)
                + call("ask_user_question", questions=[{"question": "Which colour?"}])
                + call("request_workspace_grant", reason="To read")
                + call("group_create", name="Its own")
                + send("On it")
            )

        self.world.model.script = script
        self.chat.say("Get going")
        wait_for(lambda: [each["activity"] for each in listed(self.chat)] == ["idle"], seconds=60)
        self.chat.wait_until_idle()
        return [each["id"] for each in self.chat.messages() if "card" in each]
