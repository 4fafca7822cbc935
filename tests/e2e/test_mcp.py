import json

from playwright.sync_api import expect

from tests.tools.mcp.support import KITCHEN, declared
from tests.tools.web.calling import run


def test_a_server_is_pasted_tested_enabled_and_removed(app, chat, model):
    app.open(chat)
    app.section("MCP servers").get_by_role("button", name="Manage MCP servers").click()
    box = app.dialog.get_by_label("Server JSON")
    box.fill('{"kitchen": {"args": []}}')
    app.button("Add and test").click()
    expect(app.dialog.get_by_role("alert")).to_contain_text("either `command` or `url`")
    expect(box).to_have_value('{"kitchen": {"args": []}}')

    servers = {"kitchen": KITCHEN | {"env": {"TOKEN": "pasted-value-0123456"}}, "typo": {"command": "no-such-program"}}
    box.fill(json.dumps({"mcpServers": servers}))
    app.button("Add and test").click()
    expect(app.dialog.get_by_role("listitem", name="kitchen")).to_contain_text("It works. 7 tools")
    expect(app.dialog.get_by_role("listitem", name="typo")).to_contain_text("Cannot run 'no-such-program'")
    expect(box).to_have_value("")
    assert "pasted-value" not in app.page.content()

    app.button("Remove typo").click()
    app.button("Remove").click()
    expect(app.dialog.get_by_role("listitem")).to_have_count(1)
    app.page.keyboard.press("Escape")

    switch = app.section("MCP servers").get_by_role("switch", name="kitchen")
    switch.press("Space")
    expect(switch).to_be_checked()
    run(chat, model, "tool_help", query="mcp__kitchen__add")
    assert declared(model, "mcp__kitchen__add")["description"] == "Add two whole numbers."
