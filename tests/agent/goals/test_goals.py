"""A goal is followed up until it is done, paused or cancelled."""

import pytest

from botharness.core.errors import Refusal
from botharness.testing import Chat, Gate, call, send, text, wait_for
from tests.agent.assignments import scripts
from tests.agent.assignments.scripts import of_worker, play, report
from tests.agent.schedules.timekeeping import DAY, pending, use
from tests.hosts import HostThread

STEPS = [{"text": "Book the flight", "state": "done"}, {"text": "FIND-A-HOTEL", "state": "doing"}]


def board(chat):
    return chat.host.call("goals", slug=chat.slug)


def on(chat, method, goal_id):
    return chat.host.call(method, slug=chat.slug, goalId=goal_id)["goal"]


def goal_with_a_worker(chat, model, *worker):
    """Returns once the worker's first request is out."""

    def adopt(_):
        owned = [each["sessionId"] for each in scripts.listed(chat)]
        return call("goal_create", title="Ship", objective="It is out", check_in_minutes=60, assignments=owned)

    play(model, bot=[call("create_assignment", purpose="Build it"), adopt, send("On it")], worker=worker)
    chat.say("Ship it")
    chat.wait_for_reply("On it")
    wait_for(lambda: of_worker(model))
    return board(chat)["goals"][0]["id"]


def test_a_check_wakes_the_bot_once_with_where_the_goal_stands(host, chat, model, clock):
    goal_id = use(chat, model, "goal_create", title="Visa", objective="VISA-IN-HAND", check_in_minutes=60)["goalId"]
    use(chat, model, "goal_update", goal_id=goal_id, progress="FORM-SENT")
    host.restart()
    model.requests.clear()
    model.play(call("goal_update", goal_id=goal_id, state="done") + send("It came"))
    wait_for(lambda: clock.sleeps)
    clock.advance(3600)
    chat.wait_for_reply("It came")
    clock.advance(7 * DAY)
    chat.wait_until_idle()
    (request,) = model.requests
    assert all(part in request.input for part in ('kind="goal"', "VISA-IN-HAND", "FORM-SENT"))
    assert (board(chat)["goals"][0]["state"], clock.sleeps) == ("done", [])
    assert use(chat, model, "goal_update", goal_id=goal_id, state="active")["error"] == "goal-closed"


def test_a_pause_holds_the_check_and_the_assignments_until_resumed(host, chat, model, clock):
    gate = Gate()
    goal_id = goal_with_a_worker(chat, model, gate + call("todo_write", items=STEPS), report())
    on(chat, "goalPause", goal_id)
    gate.open()
    wait_for(lambda: board(chat)["checklists"])
    wait_for(lambda: not clock.sleeps)
    clock.advance(DAY)
    requests = len(model.requests)
    assert (len(of_worker(model)), pending(host), board(chat)["checklists"][0]["purpose"]) == (1, [], "Build it")

    on(chat, "goalResume", goal_id)
    wait_for(lambda: board(chat)["assignments"][0]["activity"] == "idle")
    chat.wait_until_idle()
    told = scripts.of_bot(model)[-1].text
    assert len(model.requests) > requests
    assert (told.count("The Human paused"), told.count("The Human resumed"), told.count("is due")) == (1, 1, 0)
    assert board(chat)["checklists"] == []


@pytest.mark.parametrize("paused_first", [False, True])
def test_cancelling_stops_the_assignments_and_drops_the_check(chat, model, clock, paused_first):
    gate = Gate()
    goal_id = goal_with_a_worker(chat, model, gate + call("todo_write", items=STEPS), report())
    if paused_first:
        on(chat, "goalPause", goal_id)
        gate.open()
        wait_for(lambda: board(chat)["checklists"])
    assert "checkAt" not in on(chat, "goalCancel", goal_id)
    wait_for(lambda: board(chat)["assignments"][0]["activity"] == "stopped")
    chat.wait_until_idle()
    assert (len(of_worker(model)), clock.sleeps) == (1, [])
    with pytest.raises(Refusal, match="cancelled"):
        on(chat, "goalResume", goal_id)


def test_a_deleted_assignment_leaves_its_goal_and_takes_its_checklist(host, chat, model):
    goal_with_a_worker(chat, model, call("todo_write", items=STEPS), report())
    wait_for(lambda: board(chat)["assignments"][0]["activity"] == "idle")
    host.call("sessionDelete", slug=chat.slug, sessionId=board(chat)["assignments"][0]["sessionId"])
    assert (len(board(chat)["goals"]), board(chat)["assignments"]) == (1, [])
    assert host.query("SELECT * FROM checklists") == []


def test_the_human_gives_a_goal_and_unseen_wakes_for_it_merge(host, chat, model):
    host.call("pause", slug=chat.slug)
    goal = host.call("goalCreate", slug=chat.slug, title="FIND-A-FLAT")["goal"]
    for _ in range(3):
        on(chat, "goalCheckNow", goal["id"])
    assert pending(host) == ["goal"]
    host.call("resume", slug=chat.slug)
    chat.wait_until_idle()
    assert "FIND-A-FLAT" in model.requests[0].input


def test_a_bad_call_changes_nothing_and_another_bots_goal_is_unknown(host, chat, model):
    foreign = host.call("goalCreate", slug=(other := Chat(host, "Other")).slug, title="Theirs")["goal"]
    other.wait_until_idle()
    assert use(chat, model, "goal_update", goal_id=foreign["id"], state="cancelled")["error"] == "not-found"
    assert use(chat, model, "goal_create", title="T", objective="O", assignments=["nope"])["error"] == "not-found"
    assert "past" in use(chat, model, "goal_create", title="T", objective="O", check_at="2001-01-01")["message"]
    assert use(chat, model, "todo_write", items=[{"text": " "}])["error"] == "invalid-input"
    assert use(chat, model, "goal_list") == "You have no goals."


def test_goals_and_checklists_outlive_a_restart_and_useless_summaries(home, model, clock):
    with HostThread(home, model.environment | {"BOTHARNESS_CONTEXT_TOKENS": "16000"}, clock) as host:
        chat = Chat(host)
        use(chat, model, "goal_create", title="Trip", objective="BE-IN-LISBON")
        assert use(chat, model, "todo_write", items=STEPS) == "1 of 2 done."
        host.restart()
        model.script = lambda request: send("Ok") if request.tools else text("Nothing much.")
        while sum(not request.tools for request in model.requests) < 2:
            chat.ask("lorem ipsum " * 400)
        latest = model.requests[-1].text
        assert "Objective: BE-IN-LISBON" in latest
        assert "[x] Book the flight\n[~] FIND-A-HOTEL" in latest
        assert board(chat)["checklists"][0]["items"] == STEPS
