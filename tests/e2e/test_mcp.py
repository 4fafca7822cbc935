import json

from playwright.sync_api import expect

from tests.tools.mcp.support import KITCHEN, LIBRARY, declared, install, over_http
from tests.tools.web.calling import run


def test_a_server_is_pasted_tested_enabled_and_removed(app, chat, model):
    app.open(chat)
    app.setting("Tools", "MCP servers").get_by_role("button", name="Manage MCP servers").click()
    box = app.dialog.get_by_label("Server JSON")
    box.fill('{"kitchen": {"args": []}}')
    app.button("Add and test").click()
    expect(app.dialog.get_by_role("alert")).to_contain_text("either `command` or `url`")
    expect(box).to_have_value('{"kitchen": {"args": []}}')

    servers = {"kitchen": KITCHEN | {"env": {"TOKEN": "pasted-value-0123456"}}, "typo": {"command": "no-such-program"}}
    box.fill(json.dumps({"mcpServers": servers}))
    app.button("Add and test").click()
    expect(app.dialog.get_by_role("listitem", name="kitchen")).to_contain_text("It works. 8 tools")
    expect(app.dialog.get_by_role("listitem", name="typo")).to_contain_text("Cannot run 'no-such-program'")
    expect(box).to_have_value("")
    assert "pasted-value" not in app.page.content()

    app.button("Remove typo").click()
    app.button("Remove").click()
    expect(app.dialog.get_by_role("listitem")).to_have_count(1)
    app.page.keyboard.press("Escape")

    switch = app.setting("Tools", "MCP servers").get_by_role("switch", name="kitchen")
    switch.press("Space")
    expect(switch).to_be_checked()
    run(chat, model, "tool_help", query="mcp__kitchen__add")
    assert declared(model, "mcp__kitchen__add")["description"] == "Add two whole numbers."


def test_the_human_signs_in_to_a_server_and_trusts_its_read_only_tools(app, chat, model):
    with over_http(LIBRARY) as origin:
        install(chat, library={"url": f"{origin}/mcp"})
        app.open(chat)
        app.setting("Tools", "MCP servers").get_by_role("button", name="Manage MCP servers").click()
        row = app.dialog.get_by_role("listitem", name="library")
        row.get_by_role("button", name="Test").click()
        row.get_by_role("button", name="Sign in").click(timeout=60_000)
        switch = row.get_by_role("switch", name="Run read-only tools without asking")
        switch.click()
        expect(switch).to_be_checked()
        assert "Found 1 loan." in run(chat, model, "mcp__library__loans")
        row.get_by_role("button", name="Sign out").click()
        expect(row).to_contain_text("HTTP status 401")
