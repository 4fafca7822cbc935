from playwright.sync_api import expect

from botharness.testing import Gate, sleep


def test_the_inbox_follows_a_message_from_pending_to_a_reasoned_silence(app, chat, model):
    gate = Gate()
    model.play(gate + sleep(not_notified=[{"source_event_id": "thanks", "reason": "It needs no answer."}]))
    chat.host.call("pause", slug=chat.slug)
    app.open(chat)
    inbox = app.section("Bot Inbox")
    expect(inbox).to_contain_text("that reach Atlas show here")

    chat.say("Thanks", messageId="thanks")
    item = inbox.get_by_role("listitem")
    expect(item).to_contain_text("Pending")
    chat.host.call("resume", slug=chat.slug)
    expect(item).to_contain_text("Observed")
    gate.open()
    expect(item).to_contain_text("Handled")

    chat.wait_until_idle()
    chat.host.call("pause", slug=chat.slug)
    for number in range(12):
        chat.say(f"Later {number}")
    app.page.reload()
    expect(item).to_have_count(10)
    inbox.get_by_role("button", name="Show more").click()
    expect(item).to_have_count(13)
    inbox.get_by_role("combobox").select_option(label="Left unanswered, with a reason")
    expect(item).to_have_count(1)
    expect(item).to_contain_text("It needs no answer.")

    group = chat.host.call("channelCreate", name="Launch", members=[chat.slug])["channel"]["id"]
    chat.host.call("resume", slug=chat.slug)
    chat.host.call("channelSend", channelId=group, body="For later")
    inbox.get_by_role("combobox").select_option(label="Held for later")
    expect(item).to_contain_text(["For laterHeld for later · Group talk · You · Launch"])
