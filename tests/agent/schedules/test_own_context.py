"""A recurring schedule does not pay for the conversation, and the conversation hears what it said."""

from botharness.testing import text
from tests.agent.schedules.timekeeping import create, pass_time
from tests.bots.plans.routes import give_plan, route


def test_a_schedule_has_memory_and_not_the_chat_and_is_billed_apart(host, chat, model):
    give_plan(chat, route(model, "large"), recurring=route(model, "small"))
    host.call("aboutHumanSet", text="Lives in Lyon")
    model.script = lambda request: text("Rain today" if "STRETCH" in request.input else "OK")
    chat.ask("THE-CHAT")
    (chat.memory / "MEMORY.md").write_text("Likes oolong.")
    schedule = create(chat, {"everyMinutes": 60})
    pass_time(chat, 3600)
    chat.ask("All day?")

    _, run, after = model.requests
    assert [word in run.text for word in ("THE-CHAT", "oolong", "Lyon")] == [False, True, True]
    assert [word in after.text for word in ("THE-CHAT", "Rain today")] == [True, True]
    assert [request.body["model"] for request in model.requests] == ["large", "small", "large"]
    purposes = host.call("profileUsage", slug=chat.slug, price=False)["usage"]["purposes"]
    assert {each["name"]: each["totals"]["requests"] for each in purposes} == {
        "chat": 2,
        f"schedule:{schedule['id']}": 1,
    }


def test_many_runs_grow_neither_context(chat, model):
    model.script = lambda _: text(f"Report {len(model.requests)}. " + "word " * 400)
    create(chat, {"everyMinutes": 60})
    pass_time(chat, 3600, times=12)
    assert len(model.requests) == 12
    assert max(request.size for request in model.requests) < model.requests[0].size + 13_000
    assert "Report 10." in model.requests[-1].text
    chat.ask("hello")
    assert [f"Report {number}." in model.requests[-1].text for number in (6, 7, 11)] == [False, True, True]


def test_a_schedule_can_run_in_the_conversation(chat, model):
    model.script = lambda _: text("OK")
    chat.ask("THE-CHAT")
    create(chat, {"everyMinutes": 60}, inConversation=True)
    pass_time(chat, 3600)
    assert "STRETCH" in model.requests[-1].input
    assert "THE-CHAT" in model.requests[-1].text
