from playwright.sync_api import expect

from tests.agent.assignments.scripts import delegate, listed, play, report


def act(app, action, **typed):
    app.page.get_by_role("main").get_by_role("button", name=action, exact=True).click()
    for text in typed.values():
        app.dialog.get_by_role("textbox").fill(text)
    app.dialog.get_by_role("button", name=action, exact=True).click()
    expect(app.dialog).to_be_hidden()


def test_a_session_is_renamed_archived_restored_forked_and_deleted_from_its_page(app, host, chat, model):
    play(model, bot=[delegate()], worker=[report(), report()])
    chat.ask("do it")
    target = {"slug": chat.slug, "sessionId": listed(chat)[0]["sessionId"]}
    app.open(chat)
    app.page.goto(f"{host.url}/#/dm/{chat.slug}?session={target['sessionId']}")
    act(app, "Rename", title="Blog fix")
    act(app, "Archive")
    session = host.call("sessionDetail", sessionId=target["sessionId"])["session"]
    assert (session["title"], session["archived"]) == ("Blog fix", True)
    act(app, "Restore")
    act(app, "Fork", brief="Try again")
    chat.wait_until_idle()
    assert [each["purpose"] for each in listed(chat)] == ["Try again", "Do the job"]
    act(app, "Delete")
    expect(app.composer).to_be_visible()
    assert [each["purpose"] for each in listed(chat)] == ["Do the job"]


def test_a_tools_policy_is_set_in_settings(app, host, chat):
    app.open(chat)
    app.button("Settings").click()
    app.dialog.get_by_role("button", name="Sessions", exact=True).click()
    ask = app.dialog.get_by_role("radiogroup", name="Fork").get_by_role("radio", name="Ask me")
    ask.click()
    expect(ask).to_be_checked()
    assert {"tool": "session_fork", "policy": "required"} in host.call("sessionToolPolicies")["policies"]
