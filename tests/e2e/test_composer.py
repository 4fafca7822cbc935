import re

from playwright.sync_api import expect

from botharness.testing import Chat, send

SEND = "**/api/botharness/channelSend"


def said(chat):
    return [message["body"] for message in chat.messages("human")]


def test_the_enter_that_confirms_an_ime_candidate_does_not_send(app, chat):
    app.open(chat)
    app.composer.fill("你好")
    app.composer.dispatch_event("keydown", {"key": "Enter", "isComposing": True})
    # Safari ends the composition first.
    app.composer.dispatch_event("compositionend")
    app.composer.dispatch_event("keydown", {"key": "Enter", "keyCode": 229})
    expect(app.composer).to_have_value("你好")

    app.composer.press("Shift+Enter")
    app.composer.press_sequentially("  *as typed*")
    app.composer.press("Enter")
    app.wait_until(lambda: said(chat))
    assert said(chat) == ["你好\n  *as typed*"]
    assert app.bodies.first.inner_text() == "你好\n  *as typed*"


def fail_first(app, held):
    """Returns the arguments of the send that it cuts off."""
    app.wait_until(lambda: held)
    args = held[0].request.post_data_json["args"]
    held[0].abort()
    expect(app.page.get_by_role("alert")).to_contain_text("Not sent.")
    app.page.unroute(SEND)
    return args


def test_failed_sends_outlast_a_reload_and_are_retried_in_order_with_the_same_ids(app, chat):
    app.open(chat)
    held = app.hold("channelSend")
    app.say("one")
    expect(app.message("one")).to_have_attribute("data-status", "sending")
    app.say("two")
    app.composer.fill("three")
    first = fail_first(app, held)
    expect(app.message("two")).to_have_attribute("data-status", "failed")
    assert len(held) == 1

    app.page.reload()
    app.button("Try again").click()
    expect(app.message("two")).to_have_attribute("data-status", "committed")
    expect(app.composer).to_have_value("three")
    assert said(chat) == ["one", "two"]
    assert chat.messages("human")[0]["id"] == first["messageId"]


def test_a_send_whose_answer_was_lost_is_not_offered_again(app, chat):
    app.open(chat)
    held = app.hold("channelSend")
    app.say("Only once")
    app.composer.fill("thanks")
    chat.host.call("channelSend", **fail_first(app, held))
    expect(app.message("Only once")).to_have_attribute("data-status", "committed")
    expect(app.composer).to_have_value("thanks")
    expect(app.button("Try again")).to_be_hidden()


def test_trying_again_stores_once_even_if_the_page_never_heard_of_the_first_try(app, chat):
    app.own_the_stream()
    app.page.route("**/api/botharness/stream*", lambda route: None)
    app.sign_in(chat.host)
    held = app.hold("channelSend")
    app.say("Pay the invoice")
    app.composer.fill("thanks")
    chat.host.call("channelSend", **fail_first(app, held))
    with app.page.expect_response(SEND):
        app.button("Try again").click()
    assert said(chat) == ["Pay the invoice"]
    expect(app.composer).to_have_value("thanks")


def test_a_failed_send_can_be_taken_back_to_edit(app, chat):
    app.open(chat)
    held = app.hold("channelSend")
    app.say("one")
    app.composer.fill("two")
    fail_first(app, held)
    app.message("one").get_by_role("button", name="Edit").click()
    expect(app.composer).to_have_value("one\ntwo")
    expect(app.bodies).to_have_count(0)


def test_reply_mode(app, chat, model):
    model.play(send("Tea or coffee?"))
    chat.ask("Hello")
    app.open(chat)
    question = app.message("Tea or coffee?")
    question.hover()
    question.get_by_role("button", name="Reply").click()
    expect(app.page.get_by_text("Replying to Atlas")).to_be_visible()
    app.page.keyboard.press("Escape")
    expect(app.page.get_by_text("Replying to Atlas")).to_be_hidden()
    app.page.mouse.move(0, 0)
    app.log.focus()
    for key in ("ArrowUp", "ArrowUp", "ArrowDown", "Tab", "Enter"):
        app.page.keyboard.press(key)
    expect(app.composer).to_be_focused()
    app.say("Tea")
    expect(app.message("Tea")).to_have_attribute("data-status", "committed")
    expect(app.message("Tea").get_by_role("button", name="Atlas Tea or coffee?")).to_be_visible()
    assert chat.messages("human")[-1]["replyTo"] == chat.messages("bot")[0]["id"]


def test_unsent_text_stays_with_its_channel(app, chat):
    Chat(chat.host, "Borealis")
    app.open(chat)
    app.composer.fill("half a thought")
    app.roster.get_by_role("link", name=re.compile("^Borealis")).click()
    expect(app.page.get_by_label("Message Borealis")).to_have_value("")
    app.page.go_back()
    expect(app.page.get_by_label("Message Atlas")).to_have_value("half a thought")


def test_a_body_over_the_limit_in_bytes_is_refused_and_kept(app, chat):
    body = ("字" * 999 + "\n") * 350
    app.open(chat)
    app.composer.evaluate(
        """(field, body) => {
            Object.getOwnPropertyDescriptor(HTMLTextAreaElement.prototype, "value").set.call(field, body);
            field.dispatchEvent(new Event("input", { bubbles: true }));
        }""",
        body,
    )
    app.composer.press("Enter")
    expect(app.page.get_by_role("alert")).to_contain_text("1 MiB")
    assert app.composer.input_value() == body
    assert said(chat) == []


def test_a_slash_command_is_completed_and_answered_and_a_path_is_sent(app, chat):
    app.open(chat)
    app.composer.fill("/st")
    expect(app.page.get_by_role("option")).to_have_count(2)
    app.page.get_by_role("option", name="status").click()
    app.composer.press("Enter")
    expect(app.page.get_by_text("is idle.")).to_be_visible()
    expect(app.composer).to_have_value("")
    app.composer.fill("/tmp is full")
    app.composer.press("Enter")
    app.wait_until(lambda: said(chat))
    assert said(chat) == ["/tmp is full"]


def test_text_with_a_slash_is_sent_though_the_page_is_left_at_once(app, chat):
    app.open(chat)
    held = app.hold("commandRun")
    app.say("/tmp is full")
    app.wait_until(lambda: held)
    app.page.get_by_role("link", name="Overview").click()
    expect(app.composer).to_have_count(0)
    held[0].continue_()
    app.wait_until(lambda: said(chat))
    assert said(chat) == ["/tmp is full"]
