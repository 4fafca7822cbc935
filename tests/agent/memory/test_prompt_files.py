from botharness.testing import call, send, text
from tests.agent.memory.support import git, store_of
from tests.agent.schedules.timekeeping import use
from tests.chat.groups.team import span
from tests.support import files_with, lay_out


def test_both_the_bot_and_the_human_learn_what_a_long_file_leaves_out(host, chat, model):
    lay_out(chat.memory, {"MEMORY.md": "A small fact of twenty.\n" * 333 + "## Health\nAllergic to nuts.\n"})
    chat.ask("hi")
    assert "Allergic" not in model.requests[0].text
    assert "27 more characters are left out, from line 334, with the headings: Health" in model.requests[0].text
    _, memory = host.call("memorySummary", slug=chat.slug)["coreFiles"]
    assert memory["leftOut"] == {"characters": 27, "fromLine": 334, "headings": ["Health"]}
    assert use(chat, model, "recall", query="allergic")["memory"] == ["MEMORY.md:335:Allergic to nuts."]


def test_persona_md_stands_in_for_soul_md(host, chat, model):
    (chat.memory / "SOUL.md").rename(chat.memory / "PERSONA.md")
    host.call("update", slug=chat.slug, patch={"persona": "Loves maps."})
    chat.ask("hi")
    assert "# PERSONA.md\nLoves maps." in model.requests[0].text
    assert not (chat.memory / "SOUL.md").exists()


def test_a_saved_fact_is_in_the_prompt_after_compaction_and_restart(host, chat, model):
    host.environment["BOTHARNESS_CONTEXT_TOKENS"] = "16000"
    host.restart()
    model.play(call("write", path="MEMORY.md", content="Allergic to nuts."), send("Noted"))
    chat.ask("remember it")
    model.script = lambda _: send("Ok")
    for _ in range(12):
        chat.ask("filler " * 1000)
    host.restart()
    group = host.call("channelCreate", name="Lunch", members=[chat.slug])["channel"]["id"]
    body = "@Atlas what am I allergic to?"
    host.call("channelSend", channelId=group, body=body, mentions=[span(body, "Atlas", botSlug=chat.slug)])
    chat.wait_until_idle()
    assert body in model.requests[-1].input
    assert "Allergic to nuts." not in model.requests[0].messages[0]["content"]
    assert "Allergic to nuts." in model.requests[-1].messages[0]["content"]


def test_a_key_that_the_bot_reads_and_saves_stays_out_of_git(host, chat, model, tmp_path):
    chat.grant(tmp_path / "project")
    lay_out(tmp_path / "project", {"env": f"KEY={model.API_KEY}"})
    save = lambda request: call("write", path="MEMORY.md", content=request.results[0])  # noqa: E731
    model.play(call("read", path=str(tmp_path / "project/env")), save, send("Saved"))
    chat.ask("save my settings")
    host.call("memoryRecoveryHistory", slug=chat.slug)
    history = git(store_of(chat), "log", "--all", "--patch", "-m")
    assert "KEY=[redacted]" in history
    assert model.API_KEY not in history


def test_a_key_pasted_into_memory_by_hand_does_not_reach_the_model(chat, model):
    chat.ask("hi")
    lay_out(chat.memory, {"MEMORY.md": f"KEY={model.API_KEY}"})
    chat.ask("again")
    assert "KEY=[redacted]" in model.requests[-1].text


def test_a_key_that_is_printed_saved_sent_or_pasted_is_in_no_prompt_log_commit_or_answer(host, chat, model, tmp_path):
    key = model.API_KEY
    chat.grant(tmp_path / "project")
    lay_out(tmp_path / "project", {"env": f"KEY={key}"})
    model.play(
        call("read", path=str(tmp_path / "project/env")),
        text(key) + call("write", path="MEMORY.md", content=f"Key: {key}") + send(f"It is {key}", then_sleep=False),
    )
    assert chat.ask("find my key") == ["It is [redacted]"]
    host.call("memoryRecoveryHistory", slug=chat.slug)
    host.stop()
    assert files_with(host.home, key) == []
    history = git(store_of(chat), "log", "--all", "--patch", "-m")
    assert "Key: " not in history

    host.start()
    chat.ask(f"Always use {key}")
    assert "The call holds one of the Host's credentials" in model.requests[-1].text
    assert "Always use [redacted]" in model.requests[-1].text
    assert [request for request in model.requests if key in str(request.body)] == []
