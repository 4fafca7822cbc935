from playwright.sync_api import expect

from botharness.testing import Chat, call, send, sleep


def test_a_secret_is_given_on_a_card_and_a_server_opens_from_its_link(app, chat, model, page):
    serve = call("job_start", command="python3 -m http.server -b 127.0.0.1 8123", port=8123)
    asks = call("secret_request", name="GH_TOKEN", sites=["github.com"], reason="To push the fix.")
    model.play(serve, asks, sleep(), call("bash", command="until curl -s localhost:8123; do :; done"), send("Thanks"))
    app.open(chat)
    chat.say("Push it")
    card = page.get_by_role("group", name="Secret request")
    card.get_by_label("GH_TOKEN").fill("made-up-4f81c07d2be9")
    card.get_by_role("button", name="Save secret").click()
    expect(card).to_contain_text("Granted")
    chat.wait_for_reply("Thanks")
    page.goto(page.get_by_role("link", name="http.server").get_attribute("href"))
    expect(page.get_by_role("heading")).to_contain_text("Directory listing")


def test_a_secret_is_saved_in_settings_for_the_chosen_bot(app, chat, host):
    other = Chat(host, "Other")
    app.open(chat)
    app.button("Settings").click()
    app.dialog.get_by_text("Secrets", exact=True).first.click()
    app.dialog.get_by_label("Secrets of").select_option(other.slug)
    for label, text in {"Variable": "GH_TOKEN", "Value": "made-up-4f81c07d2be9", "Sites that": "github.com"}.items():
        app.dialog.get_by_label(label).fill(text)
    app.button("Save secret").click()
    expect(app.button("Delete GH_TOKEN")).to_be_visible()
    assert [len(host.call("secrets", slug=each.slug)["secrets"]) for each in (chat, other)] == [0, 1]
