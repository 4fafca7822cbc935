"""Version 1 ran most tools through `tool_call`. It wrote `released/version-1-calls.botharness-backup`, which holds:

- Atlas: a history with such calls, sound and malformed, and an answer that it gave in the form `{"body": …}`.
- Birch: a command with the network, through `tool_call`, whose approval waits.
- Cedar: an Assignment that is parked on such an approval, with a second `tool_call` after it in the same step.
"""

import zipfile
from contextlib import closing
from pathlib import Path

import apsw
import pytest

from botharness.testing import call, text, wait_for
from tests.agent.assignments.scripts import listed, of_worker, play
from tests.data.backup.test_upgrade import chats
from tests.hosts import HostThread
from tests.support import decide

BACKUP = Path(__file__).parents[1] / "released/version-1-calls.botharness-backup"


@pytest.fixture
def host(home, model, clock):
    with zipfile.ZipFile(BACKUP) as archive:
        archive.extractall(home)
    # As if the Profile had always been here: an approval is for one folder, and a backup has no scratch folders.
    with closing(apsw.Connection(str(home / "botharness.db"))) as db:
        for table, column in (("source_events", "card"), ("session_events", "event")):
            db.execute(f"UPDATE {table} SET {column} = replace({column}, '/tmp/version-1/profile', ?)", (str(home),))
        for slug, session_id in db.execute("SELECT bot_slug, session_id FROM assignments"):
            (home / "bots" / slug / "scratch" / session_id).mkdir(parents=True)
    with HostThread(home, model.environment | {"PATH": "/usr/bin:/bin"}, clock) as host:
        yield host


def called(request):
    return [each["function"]["name"] for message in request.messages for each in message.get("tool_calls", ())]


def test_a_bot_keeps_its_history_under_the_new_prompt_which_is_made_once(host, model):
    atlas = chats(host)[0]
    model.script = lambda _: text("Pixel.")
    assert atlas.ask("And my cat?") == ["Pixel."]
    host.restart()
    atlas.ask("Again?")
    first, second = model.requests
    assert ("Put flour on the list" in first.text, "todo_write" in called(first)) == (True, True)
    assert ("add_to_memory" in first.tools, "tool_call" in first.tools) == (True, False)
    assert "tool_call" not in first.messages[0]["content"]
    assert second.messages[: len(first.messages)] == first.messages


def test_an_approval_that_waited_runs_the_call_that_it_stood_for(host, model):
    birch = chats(host)[1]
    model.play(text("It is baked."))
    decide(birch, "allowed-once")
    birch.wait_for_reply("It is baked.")
    assert (host.home / "bots" / birch.slug / "memory/proof").read_text() == "baked\n"


def test_a_parked_assignment_finishes_its_step_and_goes_on_under_the_new_prompt(host, model):
    cedar = chats(host)[2]
    play(model, bot=[text("Here is the recipe.")], worker=[call("glob"), text("Found it.")])
    decide(cedar, "allowed-once")
    cedar.wait_for_reply("Here is the recipe.")
    wait_for(lambda: listed(cedar)[0]["activity"] == "idle")
    resumed = of_worker(model)[0]
    assert ("recipe-found" in resumed.results[0], "error" in resumed.results[1]) == (True, False)
    assert (called(resumed), "tool_call" in resumed.tools) == (["bash", "todo_write"], False)
