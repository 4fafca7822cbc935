from playwright.sync_api import expect

from botharness.testing import call, send
from tests.support import lay_out


def test_a_skill_that_the_bot_writes_appears_and_a_broken_one_is_named(app, home, chat, model):
    lay_out(home, {"skills/bad/SKILL.md": "No front matter"})
    app.open(chat)
    skills = app.setting("Tools", "Skills")
    expect(skills).to_contain_text("bad/SKILL.md. It must start with front matter")

    content = "---\nname: brew\ndescription: Making tea.\n---\nWarm the **pot**."
    model.play(call("write", path="skills/brew/SKILL.md", content=content), send("Saved"))
    chat.ask("learn this")
    skills.get_by_role("button", name="brew Making tea.").click()
    expect(app.dialog).to_contain_text("Warm the pot.")
