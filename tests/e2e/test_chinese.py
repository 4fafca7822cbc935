"""What the Host says reaches a Chinese reader in Chinese."""

import json

import pytest
from playwright.sync_api import expect

from botharness.testing import call, fail, send


@pytest.fixture
def chinese(app, chat):
    app.page.add_init_script("""localStorage.setItem("botharness.language", '"zh-CN"')""")
    app.open(chat)
    return app


def test_approvals_failures_and_refusals(chinese, chat, model, tmp_path):
    app = chinese
    model.play(call("web_fetch", url="http://pages.invalid/") + send("Try again."), fail(401, "Bad key"))
    chat.ask("Read it")
    expect(app.log).to_contain_text("请求批准：获取一个网页")
    expect(app.log).to_contain_text("范围：与 pages.invalid 的连接")
    expect(app.message("Try again.")).to_be_visible()
    chat.say("Again")
    expect(app.log).to_contain_text(
        "服务商拒绝了这个 API 密钥。请检查它是否完整且仍然有效。服务商返回（HTTP 401）：Bad key"
    )

    app.page.reload()
    expect(app.log).to_contain_text("范围：与 pages.invalid 的连接")
    expect(app.log).to_contain_text("服务商返回（HTTP 401）：Bad key")

    app.page.get_by_role("link", name="Bot 设置").click()
    app.main.get_by_role("link", name="权限").click()
    app.button("授权文件夹").click()
    path = app.dialog.get_by_role("textbox")
    expect(path).not_to_have_value("")
    path.fill(f"{tmp_path}/gone")
    path.press("Enter")
    expect(app.dialog.get_by_role("alert")).to_contain_text(f"文件夹 {tmp_path}/gone 不存在。")


def test_a_proposal(chinese, host, chat, model):
    host.call("mcpServersSave", config=json.dumps({"mcpServers": {"time": {"command": "true"}}}))
    model.play(call("propose_setting", setting="enable_mcp_server", value="time") + send("I have asked."))
    chat.ask("Use the time server")
    expect(chinese.log).to_contain_text("请求批准：开启我的 MCP 服务器 time")
    expect(chinese.log).to_contain_text("关闭 → 开启")
    expect(chinese.log.get_by_role("group", name="审批").locator(".decision-actions button")).to_have_text(
        ["允许一次", "拒绝"]
    )
