import shutil

import pytest

from botharness.agent.skills import front_matter, index
from botharness.core.errors import Refusal
from botharness.testing import call, send, sleep, wait_for
from tests.support import lay_out

CLEAN = "---\nname: brew\ndescription: Use when: making 茶, step #1\n---\nWarm the pot first.\n"


def skill(name, description="Does a thing."):
    return f"---\nname: {name}\ndescription: {description}\n---\nBODY of {name}\n"


@pytest.mark.parametrize(
    ("path", "content"),
    [
        ("skills/brew/SKILL.md", CLEAN),
        ("skills/brew/SKILL.md", CLEAN.replace(" ", "\xa0")),
        ("skills/brew/SKILL.MD", CLEAN.replace("\n", "\r\n").encode("utf-8-sig")),
        ("skills/drinks/My Brew/skill.md.txt", "\n" + CLEAN.replace("---\n", "--- \n")),
        (".agents/skills/brew/SKILL.md", "---\nDescription: >-\n  Use when: making 茶,\n  step #1\n---"),
        (
            "skills/x/SKILL.md",
            '---\nname: brew # a note\ndescription: "Use when: making 茶, step #1"\nmetadata: {"a": [1]}\n---',
        ),
        ("skills/brew/SKILL.md", "---\ndescription: Use when: making 茶,\n  step #1\n---\n"),
    ],
)
def test_a_skill_loads_as_people_save_it(host, chat, path, content):
    lay_out(chat.memory, {path: content})
    assert host.call("skills", slug=chat.slug)["skills"] == [
        {"name": "brew", "description": "Use when: making 茶, step #1", "source": "memory", "path": path}
    ]


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("# Just a title", "front matter"),
        ("---\n---\n", "needs a description"),
        ("---\n- a\n---\n", "needs a description"),
        ('---\nname: x\ndescription: "y\n---\n', "not valid YAML"),
        ("---\nx:\n" + "- " * 1500 + "\n---\n", "nested too deeply"),
    ],
    ids=["none", "empty", "list", "yaml", "nested"],
)
def test_a_broken_head_gives_its_reason(text, reason):
    with pytest.raises(Refusal, match=reason):
        front_matter.parse(text, "x")


def test_the_index_is_in_the_prompt_and_the_body_loads_on_use(host, home, chat, model, tmp_path):
    lay_out(home, {"skills/brew/SKILL.md": skill("brew", "Shared."), "skills/pack/SKILL.md": skill("pack")})
    lay_out(chat.memory, {"skills/brew/SKILL.md": CLEAN, "skills/bad/SKILL.md": b"\x89PNG\r\n\x1a\n\0"})
    lay_out(tmp_path, {"outside/SKILL.md": skill("OUTSIDE")})
    (chat.memory / "skills/link").symlink_to(tmp_path / "outside")
    shared = str(home / "skills/pack/SKILL.md")
    model.play(call("read", path=shared) + call("write", path=shared, content=""), send("Ok"))
    chat.ask("hi")

    prompt = model.requests[0].text
    assert "- brew (skills/brew/SKILL.md): Use when" in prompt
    assert f"- pack ({shared})" in prompt
    assert "Skipped skills/bad/SKILL.md: SKILL.md is not a text file" in prompt
    assert not any(hidden in prompt for hidden in ("BODY", "Warm the pot", "Shared.", "OUTSIDE"))
    assert "BODY of pack" in model.requests[1].results[0]
    assert "read-only" in model.requests[1].results[1]
    assert len(host.call("skills", slug=chat.slug)["skipped"]) == 3


def test_skills_that_come_and_go_are_told_once_and_the_prompt_stays(host, home, chat, model):
    def told():
        model.play(send("Ok"))
        chat.ask("next")
        return model.requests[-1].input

    model.play(call("write", path="skills/own/SKILL.md", content=skill("own")), send("Saved"))
    chat.ask("learn this")
    lay_out(home, {"skills/pack/SKILL.md": skill("pack")})
    news = told()
    assert "- own (" in news
    assert "- pack (" in news
    assert "Correct a skill that fails you." in news
    host.restart()
    assert "skills" not in told()
    shutil.rmtree(home / "skills")
    assert "Removed" in told()
    assert model.requests[-1].messages[0] == model.requests[0].messages[0]


def test_hard_work_is_asked_once_to_leave_a_skill(chat, model):
    model.play(*(call("write", path=f"notes/{number}.md", content="A step") for number in range(14)), send("Done"))
    assert chat.ask("go") == ["Done"]
    assert [step for step, each in enumerate(model.requests) if "save the method" in each.input] == [12]


def test_an_assignment_reads_the_bots_skills_and_no_more_of_its_memory(chat, model):
    lay_out(chat.memory, {"skills/brew/SKILL.md": CLEAN, "skills/brew/references/times.md": "3 minutes"})
    reads = [call("skill_read", name="brew", file=file) for file in ("", "references/times.md", "../../MEMORY.md")]
    work = iter([reads[0] + reads[1] + reads[2], call("report_to_orchestrator", state="completed", summary="Done")])
    talk = iter([call("create_assignment", purpose="Make tea"), send("On it")])
    model.script = lambda request: next(work if request.is_assignment else talk, sleep())
    chat.say("tea")
    first, second = wait_for(lambda: (seen := [r for r in model.requests if r.is_assignment])[1:] and seen[:2])
    assert "- brew: Use when" in first.text
    assert second.results[:2] == [CLEAN, "3 minutes"]
    assert "outside-roots" in second.results[2]


def test_a_great_many_skills_stay_within_the_budget_and_can_be_found(chat, model):
    lay_out(chat.memory, {f"skills/s{n:03}/SKILL.md": skill(f"s{n:03}", "word " * 100) for n in range(200)})
    model.play(call("skill_search", query="s199"), send("Ok"))
    chat.ask("hi")
    listed = [line for line in model.requests[0].text.splitlines() if "/SKILL.md)" in line]
    assert sum(map(len, listed)) <= index.BUDGET
    assert f"{200 - len(listed)} more are left out" in model.requests[0].text
    assert "skills/s199/SKILL.md" in model.requests[1].results[0]


def test_the_profiles_folder_may_be_a_link_and_its_scripts_run_in_the_sandbox(home, chat, model, tmp_path):
    lay_out(tmp_path, {"dotfiles/pack/SKILL.md": skill("pack"), "dotfiles/pack/run.sh": "echo $((6 * 7))"})
    (home / "skills").symlink_to(tmp_path / "dotfiles")
    model.play(call("bash", command=f"sh {tmp_path}/dotfiles/pack/run.sh"), send("Ok"))
    chat.ask("hi")
    assert f"- pack ({tmp_path}/dotfiles/pack/SKILL.md)" in model.requests[0].text
    assert model.requests[1].results[0].startswith("42")
