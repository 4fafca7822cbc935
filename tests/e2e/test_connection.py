from playwright.sync_api import expect

from botharness.testing import Chat, send

STREAM = "**/api/botharness/stream?*"


def test_reconnecting_after_the_host_is_killed_loses_and_repeats_nothing(app, host_process, model):
    model.play(send("first answer"), send("missed answer"), send("last answer"))
    chat = Chat(host_process)
    app.own_the_stream()
    app.open(chat)
    app.say("first")
    expect(app.message("first answer")).to_be_visible()

    app.page.route(STREAM, lambda route: route.abort())
    host_process.kill()
    expect(app.page.get_by_text("Reconnecting…")).to_be_visible()
    host_process.start()
    chat.ask("missed")
    Chat(host_process, "Borealis")
    app.page.unroute(STREAM)

    expect(app.page.get_by_text("Reconnecting…")).to_be_hidden()
    expect(app.roster).to_contain_text("Borealis")
    app.say("last")
    expect(app.bodies).to_have_text(["first", "first answer", "missed", "missed answer", "last", "last answer"])


def test_an_idle_page_asks_for_nothing(app, chat):
    app.page.clock.install()
    app.open(chat)
    chat.say("Hello")
    expect(app.roster).to_contain_text("You: Hello")
    app.wait_until(lambda: "position" in chat.host.call("channelReadPosition", channelId=chat.channel_id))
    for _ in range(5):
        app.settle()
    requested = []
    app.page.on("request", lambda request: requested.append(request.url))
    app.page.clock.fast_forward("02:00:00")
    app.settle()
    assert requested == []


def test_without_a_sign_in_the_page_says_how_to_get_one(app, host):
    app.page.goto(host.url)
    expect(app.page.get_by_role("heading")).to_have_text("You are signed out")
    expect(app.page.get_by_role("code")).to_have_text("botharness")


def test_a_used_login_link_says_why_it_does_not_work(app, host):
    path = host.call("loginLink")["path"]
    host.http("GET", path)
    app.page.goto(host.url + path)
    expect(app.page.get_by_role("status")).to_contain_text("That login link no longer works.")
    expect(app.page).to_have_url(f"{host.url}/")


def test_a_host_that_comes_back_damaged_is_explained(app, chat, home):
    app.open(chat)
    chat.host.stop()
    (home / "botharness.db").write_bytes(b"not a database" * 1000)
    chat.host.start()
    expect(app.page.get_by_role("heading", name="The Host is in recovery mode")).to_be_visible()
    expect(app.page.get_by_text(chat.host.call("hostStatus")["recovery"]["advice"])).to_be_visible()
