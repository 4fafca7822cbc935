import re

from playwright.sync_api import expect

from botharness.testing import Gate, fail, raw, send


def fill_history(chat, count):
    """Messages of uneven height, which the Bot is kept from answering."""
    chat.host.call("pause", slug=chat.slug)
    return [chat.say(f"note {number}" + "\nmore" * (number % 4)) for number in range(count)]


def test_the_reader_keeps_their_place_as_older_pages_load_and_new_messages_come(app, chat):
    fill_history(chat, 130)
    app.open(chat)
    expect(app.bodies.last).to_be_in_viewport()
    assert app.bodies.count() < 40

    held = app.hold("channelTimeline", '"older"')  # The page also reads its messages again once it is live.
    app.log.evaluate("log => log.scrollTo(0, 100)")
    app.wait_until(lambda: held)
    app.settle()
    reading = app.message("note 84")
    expect(reading).to_be_in_viewport()
    place, height = reading.bounding_box()["y"], app.log.evaluate("log => log.scrollHeight")

    held[0].continue_()
    app.wait_until(lambda: app.log.evaluate("log => log.scrollHeight") > height + 2000)
    app.settle()
    assert abs(reading.bounding_box()["y"] - place) <= 1

    expect(app.button("Jump to latest")).to_be_visible()
    chat.say("fresh")
    expect(app.roster).to_contain_text("fresh")
    app.settle()
    assert abs(reading.bounding_box()["y"] - place) <= 1
    app.button("1 new message").click()
    expect(app.message("fresh")).to_be_in_viewport()


def test_a_render_in_the_same_frame_does_not_undo_a_scroll_up(app, chat):
    fill_history(chat, 41)
    app.open(chat)
    expect(app.message("note 40")).to_be_in_viewport()
    app.settle()
    app.log.evaluate("""log => {
        log.scrollTo(0, 0);
        Object.defineProperties(document, { hidden: { value: true }, visibilityState: { value: "hidden" } });
        document.dispatchEvent(new Event("visibilitychange"));
    }""")
    expect(app.message("note 0")).to_be_in_viewport()


def test_a_quote_jumps_to_its_source_and_live_messages_are_not_spliced_over_the_gap(app, chat):
    history = fill_history(chat, 200)
    chat.say("about that", replyTo=history[40]["id"])
    app.open(chat)
    app.button("You note 40").click()
    expect(app.message("note 40")).to_be_in_viewport()
    expect(app.message("note 40")).to_have_attribute("aria-current", "true")

    chat.say("fresh")
    expect(app.roster).to_contain_text("fresh")
    seen = {}
    while "fresh" not in seen:
        seen |= dict.fromkeys(body.split("\n")[0] for body in app.bodies.all_inner_texts())
        app.log.evaluate("log => log.scrollBy(0, log.clientHeight)")
        app.settle()
    order = list(seen)
    assert order[order.index("note 40") :] == [*(f"note {n}" for n in range(40, 200)), "about that", "fresh"]


def test_a_jump_to_a_message_near_the_end_goes_on_following(app, chat):
    history = fill_history(chat, 30)
    chat.say("about that", replyTo=history[28]["id"])
    app.open(chat)
    app.button("You note 28").click()
    expect(app.message("note 28")).to_have_attribute("aria-current", "true")
    expect(app.button("Jump to latest")).to_be_hidden()
    chat.say("tall" + "\nmore" * 20)
    chat.say("fresh")
    expect(app.message("fresh")).to_be_in_viewport()


def test_a_draft_grows_and_then_becomes_one_message(app, chat, model):
    def arguments(text, **call):
        function = {"arguments": text, **({"name": "channel_send"} if call else {})}
        return {"choices": [{"index": 0, "delta": {"tool_calls": [{"index": 0, "function": function, **call}]}}]}

    more, finish = Gate(), Gate()
    ending = {"choices": [{"index": 0, "delta": {}, "finish_reason": "tool_calls"}]}
    model.play(
        raw(arguments('{"body": "Once upon', id="call_1"))
        + more
        + raw(arguments(" a time" + r"\n\nand then" * 40))
        + finish
        + raw(arguments('\\n\\nThe end", "then_sleep": true}'), ending, b"data: [DONE]\n\n")
    )
    app.open(chat)
    app.say("A story, please")
    story = app.log.get_by_role("article", name="Atlas")
    expect(story).to_contain_text("Once upon")
    expect(story).to_have_attribute("data-status", "draft")
    more.open()
    expect(story.get_by_text("and then").nth(39)).to_be_in_viewport()
    finish.open()
    expect(story).to_have_attribute("data-status", "committed")
    expect(story.get_by_text("The end")).to_be_in_viewport()


def test_a_failed_turn_can_be_retried_and_a_slow_one_stopped(app, chat, model):
    model.play(fail(401, "Key expired"), send("Back again."), Gate())
    app.open(chat)
    app.say("Hello")
    expect(app.log).to_contain_text("Key expired")
    app.button("Retry").click()
    expect(app.message("Back again.")).to_be_visible()
    expect(app.button("Retry")).to_be_hidden()

    app.say("Think hard")
    app.wait_until(lambda: len(model.requests) == 3)
    expect(app.log).to_contain_text("Atlas is thinking")
    app.button("Stop").click()
    expect(app.log).not_to_contain_text("Atlas is thinking")
    assert chat.state() == "idle"


def test_a_retried_provider_fault_shows_in_the_working_row(app, chat, model, clock):
    model.play(fail(503, "Overloaded"), send("Got there."))
    app.open(chat)
    app.say("Hello")
    expect(app.log).to_contain_text(re.compile("trying its model again.*Overloaded"))
    clock.advance(60)
    expect(app.message("Got there.")).to_be_visible()


def test_markdown_is_rendered_and_hostile_markdown_stays_text(app, chat, model):
    elsewhere = model.base_url
    hostile = [
        "<script>document.title = 'taken'</script>",
        "<img src=x onerror=\"document.title = 'taken'\">",
        f"![chart]({elsewhere}/leak.png)",
        "[script](javascript:alert(1)) [relative](/login?code=x) [schemeless](//127.0.0.1/x) [data](data:text/html,x)",
        "**bold**\n\n| a |\n|---|\n| b |",
        "```python\nreturn '<b>'\n```",
    ]
    model.play(send("\n\n".join(hostile)))
    requested = []
    app.page.on("request", lambda request: requested.append(request.url))
    app.open(chat)
    app.say("<b>mine</b> **too**")

    reply = app.log.get_by_role("article", name="Atlas").locator(".message-body")
    expect(reply.locator(".hljs-keyword")).to_have_text("return")
    expect(reply.locator("strong")).to_have_text("bold")
    expect(reply.get_by_role("cell")).to_have_text("b")
    expect(reply).to_contain_text(hostile[0])
    expect(reply).to_contain_text(hostile[1])
    expect(app.bodies.first).to_have_text("<b>mine</b> **too**")
    expect(app.log.locator("script, img, b")).to_have_count(0)
    assert reply.locator("a").evaluate_all("links => links.map(link => link.href)") == [f"{elsewhere}/leak.png"]
    assert all(url.startswith(chat.host.url) for url in requested)

    app.page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    app.button("Copy code").click()
    expect(app.button("Copied")).to_be_visible()
    assert app.page.evaluate("navigator.clipboard.readText()") == "return '<b>'"


def test_a_bots_words_are_not_changed_and_unformatted_text_says_why(app, chat, model):
    model.play(send("3~5 days, or 10~20. **注意：**见https://example.com/a，再说"), send("**long** " * 6000))
    chat.ask("Short")
    app.open(chat)
    expect(app.log.locator(".markdown")).to_have_text("3~5 days, or 10~20. 注意：见https://example.com/a，再说")
    expect(app.log.locator(".markdown a")).to_have_attribute("href", "https://example.com/a")
    app.say("Long")
    expect(app.log).to_contain_text("shown as written")
