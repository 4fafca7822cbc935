"""The first release fills a Profile. Today's code opens it, its backup and its shared Bot."""

import json
import re
from types import SimpleNamespace

import pytest

from botharness.testing import Chat, ScriptedModel, call, sleep, text, wait_for
from tests.agent.assignments.scripts import listed
from tests.chat.attachments.support import download
from tests.data.commands import files_in, run
from tests.data.lived_in import rows_by_table
from tests.data.released import version_1
from tests.hosts import HostThread
from tests.im.fake import ADA, BOB
from tests.im.telegram.fake import FakeTelegram
from tests.support import decide

OF_A_BOT = ("persona", "skills", "memoryGitGraph", "botSourcePolicies", "modelPlan", "spendCap")
OF_THE_PROFILE = ("humanIdentity", "timeZone", "rosterGet", "modelPresets", "teamSettings")
#: A restore suspends these until the Human gives them back.
PERMISSIONS = ("grants", "toolApprovalRules", "schedules", "goals", "webAccess")
RENEWED = "/rules/(id|createdAt):|/goals/updatedAt:"
#: The changelog says that Grants become writable. The others move on as a Bot works.
MAY_CHANGE = ("orchestratorWrite", "receipts", "nextAt", "spentToday", "recentWakes")


@pytest.fixture(scope="module")
def old(tmp_path_factory):
    folder = tmp_path_factory.mktemp("version-1")
    with ScriptedModel() as model, FakeTelegram() as telegram:
        with version_1.Release(folder, model) as host:
            atlas = version_1.atlas(host, model, folder)
            webhook = host.call("webhookCreate", slug=atlas.slug)["path"]
            birch = version_1.birch(host, model, atlas)
            office = version_1.dahlia(host, model, telegram)
            chats = [atlas, birch, office.chat, version_1.elm(host), version_1.cedar(host, model)]
            assert host.query("SELECT 1 FROM sqlite_schema WHERE name = 'standing_instructions'"), "Not version 1"
            checkpoints = host.call("memoryRecoveryHistory", slug=atlas.slug)
            host.run("backup", "export", folder / "backup")
            host.run("share", "export", atlas.slug, folder / "shared.zip", "--history", "--schedules", "--yes")
            seen, permissions = everything(host), of_each_bot(host, PERMISSIONS)
            cards = of_each_bot(host, ["decisionsPending"])
        yield SimpleNamespace(
            folder=folder,
            home=host.home,
            model=model,
            office=office,
            webhook=webhook,
            slugs=[chat.slug for chat in chats],
            seen=seen,
            permissions=permissions,
            cards=cards,
            checkpoints=checkpoints,
            memory=files_in(atlas.memory),
            rows=rows_by_table(host.home),
        )


def of_each_bot(host, methods):
    slugs = [bot["slug"] for bot in host.call("list")["bots"]]
    seen = {f"{method} {slug}": host.call(method, slug=slug) for slug in slugs for method in methods}
    return json.loads(json.dumps(seen).replace(str(host.home), "<Profile>"))


def everything(host):
    """That a person can look at, and that a restore leaves as it is."""
    seen = of_each_bot(host, OF_A_BOT) | {method: host.call(method) for method in OF_THE_PROFILE}
    for (channel_id,) in host.query("SELECT id FROM channels"):
        seen[channel_id] = host.call("channelTimeline", channelId=channel_id, limit=200)["page"]["entries"]
    for session_id, *event in host.query("SELECT session_id, seq, kind FROM session_events"):
        seen.setdefault(session_id, []).append(event)
    return seen


def lost(before, after, path=""):
    """What `after` lacks. It may have more fields, and more items in its lists."""
    if isinstance(before, dict) and isinstance(after, dict):
        kept = (key for key in before if key not in MAY_CHANGE)
        return [each for key in kept for each in lost(before[key], after.get(key), f"{path}/{key}")]
    if isinstance(before, list) and isinstance(after, list) and after:
        return [each for item in before for each in min((lost(item, other, path) for other in after), key=len)]
    return [] if before == after else [f"{path}: {before!r} became {after!r}"]


def chat_with(host, slug):
    chat = Chat.__new__(Chat)
    chat.host, chat.slug, chat.channel_id = host, slug, f"dm-{slug}"
    chat.memory = host.home / "bots" / slug / "memory"
    return chat


def carry_on(request):
    """Does what the newest input asks for, so that Bots may wake in any order."""
    if request.is_assignment:
        return text("Finished: " + " ".join(re.findall("41 so far|(?<!echo )fetched", json.dumps(request.messages))))
    if request.results and not request.input:
        return text(request.results[-1])
    if found := re.search(r"Run (\w+) (\{.*\})", request.input):
        return call(found[1], **json.loads(found[2]))
    words = re.findall(r"Hello|Teal|granted|allowed it|Read this later|Finished: [\w ]+|Check the soil", request.input)
    return text(f"Heard {', '.join(words)}") if words else sleep()


def hears(chat, words):
    wait_for(lambda: any(words in reply for reply in chat.replies()))


def runs(chat, tool, **arguments):
    return chat.ask(f"Run {tool} {json.dumps(arguments)}")[-1]


def assert_atlas_carries_on(old, atlas):
    assert files_in(atlas.memory) == old.memory
    assert lost(old.checkpoints, atlas.host.call("memoryRecoveryHistory", slug=atlas.slug)) == []
    message = next(each for each in atlas.messages("human") if each.get("attachments"))
    assert download(atlas, message).body == version_1.ATTACHED
    assert atlas.ask("Hello, Atlas")[-1] == "Heard Hello"
    prompt = next(each.text for each in reversed(old.model.requests) if "Hello, Atlas" in each.input)
    assert [words in prompt for words in (version_1.RECAP, "You are terse", "Pixel", "be brief")] == [True] * 4
    assert "Pack the hive" in runs(atlas, "todo_read")
    assert "by the wall" in runs(atlas, "recall", query="pears")
    assert "Seeds have arrived" in runs(atlas, "recall", query="seeds")
    runs(atlas, "bash", command=version_1.RULED, network=True)
    assert (atlas.memory / "ruled").read_text() == "ran\nran\n"
    runs(atlas, "write", path=str(old.folder / "garden" / atlas.host.home.name), content="sown")
    assert (old.folder / "garden" / atlas.host.home.name).read_text() == "sown"
    water = next(each for each in atlas.host.call("schedules", slug=atlas.slug)["schedules"] if not each["locked"])
    atlas.host.call("scheduleRunNow", slug=atlas.slug, scheduleId=water["id"])
    hears(atlas, "Check the soil")


def assert_cards_can_be_answered(birch, folder):
    question = next(each for each in birch.messages() if each.get("card", {}).get("kind") == "question")
    answer = {"answers": [{"id": question["card"]["questions"][0]["id"], "selected": ["Teal"]}]}
    birch.host.call("userQuestionAnswer", channelId=birch.channel_id, messageId=question["id"], answer=answer)
    decide(birch, "allowed-once")
    hears(birch, "allowed it")
    birch.grant(folder / "blog")
    for words in ("Teal", "granted"):
        hears(birch, words)
    assert (birch.memory / "proof").read_text() == "baked\n"


def test_the_profile_opens_whole_and_every_bot_carries_on(old):
    old.model.script = carry_on
    with HostThread(old.home, old.model.environment | {"PATH": "/usr/bin:/bin"}) as host:
        assert lost(old.seen, everything(host)) == lost(old.permissions, of_each_bot(host, PERMISSIONS)) == []
        assert lost(old.cards, of_each_bot(host, ["decisionsPending"])) == []
        atlas, birch, dahlia, elm, cedar = (chat_with(host, slug) for slug in old.slugs)
        assert_atlas_carries_on(old, atlas)
        assert host.http("POST", old.webhook, b"Ping").status < 300
        assert_cards_can_be_answered(birch, old.folder)
        hears(cedar, "Finished: 41 so far")
        decide(cedar, "allowed-once")
        hears(cedar, "Finished: fetched")
        assert elm.replies() == []
        host.call("resume", slug=elm.slug)
        hears(elm, "Read this later")

        office, telegram = old.office, old.office.fake
        office.host, office.chat = host, dahlia
        office.wait_until_connected()
        assert [sent.text for sent in office.ask("Hello from Bob", sender=BOB)] == ["Heard Hello"]
        prompt = next(each.text for each in old.model.requests if "Hello from Bob" in each.input)
        assert ("number 58" in prompt, "painting" in prompt) == (True, False)
        assert [sent.text for sent in office.ask("Hello", chat=telegram.direct(ADA))] == ["Heard Hello"]
    rows = rows_by_table(old.home)
    shrunk = {name for name, before in old.rows.items() if len(rows.get(name, ())) < len(before)}
    # One is now `unreviewed_messages`, and the Human's next message empties the other.
    assert shrunk == {"standing_instructions", "chain_depths"}


def test_the_backup_is_restored_whole_and_every_bot_carries_on(old, tmp_path):
    old.model.script = carry_on
    run(home := tmp_path / "restored", "backup", "restore", old.folder / "backup")
    with HostThread(home, old.model.environment | {"PATH": "/usr/bin:/bin"}) as host:
        assert lost(old.seen, everything(host)) == []
        for slug in old.slugs:
            items = host.call("botReadiness", slug=slug)["items"]
            suspended = [each["id"] for each in items if each["state"] == "suspended"]
            host.call("botReadinessConfirm", slug=slug, giveBack=suspended)
        changes = lost(old.permissions, of_each_bot(host, PERMISSIONS))
        assert [each for each in changes if not re.search(RENEWED, each)] == []
        atlas, *others = (chat_with(host, slug) for slug in old.slugs)
        assert_atlas_carries_on(old, atlas)
        for chat in others:
            host.call("resume", slug=chat.slug)
            chat.say("Hello")
            hears(chat, "Hello")
        assert {each["purpose"] for each in listed(others[-1])} == {"Count the rows", "Fetch the prices"}
        assert [file.read_text() for file in home.glob("bots/cedar-*/scratch/*/tally")] == ["41 so far"]


def test_the_shared_bot_arrives_with_its_memory_history_and_schedules(old, host, model):
    model.script = carry_on
    run(host.home, "share", "import", old.folder / "shared.zip")
    (bot,) = host.call("list")["bots"]
    atlas = chat_with(host, bot["slug"])
    assert (bot["displayName"], bot["roles"], bot["description"]) == ("Atlas", ["Gardener"], "Knows the garden")
    assert lost(old.memory, files_in(atlas.memory)) == []
    assert "Note the pears" in [each["subject"] for each in host.call("memoryGitGraph", slug=atlas.slug)["commits"]]
    before = old.permissions[f"schedules {old.slugs[0]}"]["schedules"]
    shared = [{key: each[key] for key in ("title", "prompt", "cadence")} for each in before]
    assert lost(shared, host.call("schedules", slug=atlas.slug)["schedules"]) == []
    assert atlas.ask("Hello") == ["Heard Hello"]
    assert "Pixel" in model.requests[-1].text
