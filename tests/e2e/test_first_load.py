"""All that the browser fetches to show a conversation stays within its budget."""

from playwright.sync_api import expect

from botharness.testing import send

SIZES = """() => performance.getEntries().filter(({ name }) => !name.includes("/api/"))
    .flatMap(({ name, encodedBodySize }) => encodedBodySize ? [[name.split("/").pop(), encodedBodySize]] : [])"""


def test_a_dm_with_markdown_and_its_details_loads_under_250_kb(app, chat, model):
    model.play(send("**Hello**"))
    chat.ask("Hi")
    app.open(chat)
    expect(app.log.locator(".markdown strong")).to_have_text("Hello")
    expect(app.section("Sessions")).to_contain_text("Orchestrator")
    sizes = dict(app.page.evaluate(SIZES))
    assert any(name.startswith("Markdown") for name in sizes)
    assert sum(sizes.values()) < 250_000, sizes
