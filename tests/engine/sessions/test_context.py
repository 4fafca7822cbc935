"""A conversation never outgrows its model."""

import json
import random
import re
from pathlib import Path

import pytest

from botharness.testing import Gate, call, fail, send, sleep, text, wait_for
from tests.agent.assignments.scripts import report
from tests.agent.schedules.timekeeping import create
from tests.engine.sessions.windows import FILLER, WINDOW, answering, fill, is_summary, small_host, wait_out_retries


@pytest.fixture
def host(home, model, clock):
    with small_host(home, model, clock) as host:
        yield host


def test_compaction_starts_before_the_window_is_full_and_the_log_keeps_everything(host, chat, model):
    model.script = answering(text("THE-SUMMARY"))
    chat.ask("FIRST " + FILLER)
    (chat.memory / "MEMORY.md").write_text("Likes oolong.")
    fill(chat, model, 1)
    *_, last_full, _, _, fresh = model.requests
    assert WINDOW * 2.4 < last_full.size < WINDOW * 4
    assert fresh.size < last_full.size * 0.6
    assert "THE-SUMMARY" in fresh.text
    assert "Likes oolong." in fresh.messages[0]["content"]
    assert fresh.bot_name == "Atlas"
    assert "FIRST" not in fresh.text
    assert host.query("SELECT count(*) FROM session_events WHERE event LIKE '%FIRST lorem%'") == [(1,)]
    assert chat.messages("system") == []

    host.restart()
    chat.ask("again")
    assert model.requests[-1].messages[: len(fresh.messages)] == fresh.messages


@pytest.mark.parametrize("summary", [text("Nothing much."), fail(400), text("")])
def test_rules_and_open_work_outlive_any_summariser(chat, model, summary):
    rules = ["Never delete files in src, because Kim reviews them.", "以后回复都用中文。"]
    model.script = lambda request: (
        Gate() if request.is_assignment else call("create_assignment", purpose="AUDIT") + send("On it")
    )
    chat.say("audit please")
    wait_for(lambda: len(model.requests) == 2)
    chat.wait_until_idle = lambda: wait_out_retries(chat)
    model.script = answering(summary, review=text("\n".join(f"NOTE: {rule}" for rule in rules)))
    chat.ask(rules[0])
    chat.ask(f"{FILLER}{FILLER}. {rules[1]}")
    fill(chat, model, 2)
    for kept in (*rules, "(working): AUDIT"):
        assert kept in model.requests[-1].text
    assert len(chat.messages("system")) == (0 if summary == text("Nothing much.") else 2)


def test_a_request_outlives_a_compaction_after_it_was_acknowledged(chat, model):
    def work(_):
        if not model.requests:
            return send("On it", then_sleep=False)
        if any(map(is_summary, model.requests)):
            return send("Done")
        return call("write", path=f"{len(model.requests)}.txt", content=FILLER)

    model.script = answering(text("Nothing much."), otherwise=work)
    chat.ask("Write THE-REPORT")
    assert "THE-REPORT" in model.requests[-1].text


def test_a_rule_after_a_long_paste_and_a_loaded_skill_outlive_two_useless_summaries(chat, model):
    skill = chat.memory / "skills/deploy/SKILL.md"
    skill.parent.mkdir(parents=True)
    skill.write_text("---\nname: deploy\ndescription: How to deploy\n---\nTHE-STEPS")
    model.play(call("read", path="skills/deploy/SKILL.md") + call("skill_read", name="other"), send("OK"))
    chat.ask(f"{FILLER * 10}. Never deploy on Fridays.")
    model.script = answering(text("Nothing much."), review=text("NOTE: Never deploy on Fridays."))
    fill(chat, model, 2)
    recap = model.requests[-1].messages[1]["content"]
    assert "THE-STEPS" not in model.requests[-1].text
    assert "Never deploy on Fridays." in model.requests[-1].messages[0]["content"]
    assert "skills/deploy/SKILL.md" in recap
    assert "skill_read" in recap


def test_an_overflow_compacts_even_when_the_window_seemed_larger(host, chat, model):
    model.script = answering(text("Summary"), limit=22_000)
    fill(chat, model, 3)
    assert chat.messages("system") == []


def test_a_prompt_that_can_never_fit_ends_in_one_row(chat, model):
    model.script = answering(text("Summary"), limit=100)
    chat.ask("hi")
    assert [row["card"]["code"] for row in chat.messages("system")] == ["context-overflow"]


@pytest.mark.parametrize("seed", range(3))
def test_any_mix_of_sizes_stays_valid_and_answered(chat, model, seed):
    rng = random.Random(seed)
    (chat.memory / "big.txt").write_text("数据 data\n" * 20_000)

    def work(request):
        if rng.random() < 0.5:
            return send(f"answer {len(model.requests)} " + "x" * rng.choice([0, 9000]))
        steps = text("thinking " * rng.choice([1, 500]))
        for _ in range(rng.randint(1, 6)):
            steps += call("read", path="big.txt", offset=rng.randint(1, 9000))
        return steps

    model.script = answering(rng.choice([text("Summary " * 9000), fail(400)]), otherwise=work)
    for _ in range(15):
        assert chat.ask(rng.choice(["hi", "好" * 30_000, FILLER * 20]))
    assert [row for row in chat.messages("system") if "card" in row] == []


def test_an_assignment_keeps_its_brief(chat, model):
    def script(request):
        if not request.is_assignment:
            return sleep() if len(model.requests) else call("create_assignment", purpose="THE-BRIEF") + send("On it")
        if any(map(is_summary, model.requests)):
            return report()
        return call("write", path=f"{len(model.requests)}.txt", content=FILLER)

    model.script = answering(fail(400), otherwise=script)
    chat.ask("go")
    assert "THE-BRIEF" in [request for request in model.requests if request.is_assignment][-1].text


def test_a_long_result_spills_to_a_file_that_the_bot_can_read_and_a_step_is_capped(chat, model):
    (chat.memory / "list.txt").write_text("".join(f"match {number} {'.' * 60}\n" for number in range(250)))
    search = call("grep", pattern="match")

    def read_spill(request):
        return call("read", path=re.search(r"is in (\S+): read", request.results[0])[1], offset=125, limit=1)

    model.play(search + search + search + search, read_spill, send("End"))
    chat.ask("go")
    results = model.requests[1].results
    assert "match 124 " not in results[0]
    assert len(results[0]) < WINDOW / 4 + 400
    assert sum(map(len, results)) < WINDOW / 2 + 2500
    assert "match 124 " in model.requests[2].results[0]


def test_a_message_that_the_provider_refuses_does_not_wedge_the_bot(chat, model):
    model.script = lambda request: fail(400, "Content Exists Risk") if "FORBIDDEN" in request.text else send("OK")
    chat.ask("earlier context")
    assert chat.ask("FORBIDDEN") == []
    assert chat.ask("hello") == chat.ask("and again") == ["OK"]
    assert "earlier context" in model.requests[-1].text


def test_a_refusal_with_another_cause_costs_no_history(chat, model):
    model.script = lambda _: fail(400, "Unknown parameter")
    for message in ("FIRST", "SECOND"):
        chat.ask(message)
    model.play(send("OK"))
    chat.ask("THIRD")
    assert re.findall("FIRST|SECOND|THIRD", model.requests[-1].text) == ["FIRST", "SECOND", "THIRD"]


def test_a_bad_key_is_not_met_again_on_every_background_wake(chat, model):
    gate = Gate()
    model.script = lambda r: (
        gate + report() if r.is_assignment else call("create_assignment", purpose="Job") + send("On it")
    )
    chat.say("go")
    wait_for(lambda: len(model.requests) == 2)
    model.script = lambda _: fail(401)
    chat.say("how is it going?")
    wait_for(lambda: chat.messages("system"))
    gate.open()
    chat.wait_until_idle()
    assert (len(model.requests), len(chat.messages("system"))) == (3, 1)
    model.play(send("Done"))
    chat.host.call("turnRetry", slug=chat.slug)
    chat.wait_until_idle()
    assert "It is done" in model.requests[3].input


def test_a_long_list_from_the_hosts_own_records_spills_too(chat, model):
    for number in range(30):
        create(chat, {"everyMinutes": 60}, title=f"Job {number} {'.' * 100}")
    model.play(call("bot_schedule_list"), send("End"))
    chat.ask("go")
    (result,) = model.requests[1].results
    assert len(result) < WINDOW / 4 + 400
    assert len(json.loads(Path(re.search(r"is in (\S+): read", result)[1]).read_text())) == 30
