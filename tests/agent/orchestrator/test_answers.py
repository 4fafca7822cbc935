"""The text that ends a Turn reaches those who asked, once, and nobody else."""

import random

import pytest

from botharness.testing import Chat, Gate, call, fail, raw, send, sleep, text, wait_for
from tests.agent.schedules.timekeeping import create, pass_time
from tests.chat.groups.team import Team

LOOK = call("read", path="MEMORY.md")


@pytest.fixture
def team(host, model):
    return Team(host, model)


def said_in(team):
    return [message["body"] for message in team.messages("bot")]


def failures(chat):
    return [message["card"]["code"] for message in chat.messages("system") if "card" in message]


def together(team, bot, *sayings):
    """Has one Turn find all of these waiting."""
    team.host.call("pause", slug=bot.slug)
    for say in sayings:
        say()
    team.host.call("resume", slug=bot.slug)
    team.settle()


def test_final_text_answers_a_dm_and_text_beside_a_call_stays_private(chat, model):
    model.play(text("Let me look.") + LOOK, text("Nothing yet."))
    assert chat.ask("What do you know?") == ["Nothing yet."]
    assert len(model.requests) == 2


def test_the_same_answer_to_a_second_question_is_sent_again(chat, model):
    model.script = lambda _: text("Yes.")
    assert (chat.ask("One?"), chat.ask("Two?")) == (["Yes."], ["Yes."])


def test_a_mention_is_answered_in_its_group(team):
    team.ada.play(text("Here."))
    team.mention(team.ada)
    team.settle()
    assert (said_in(team), team.ada.replies(), len(team.ada.requests)) == (["Here."], [], 1)


def test_overheard_talk_gets_no_answer_from_final_text(team):
    team.wake(team.ada, "all")
    team.ada.play(text("Not for me."))
    team.say("Lunch, anyone?")
    team.settle()
    assert (said_in(team), team.ada.replies(), len(team.ada.requests)) == ([], [], 1)


def test_another_bot_gets_no_answer_from_final_text(team):
    team.ada.play(call("bot_dm_send", bot_id=team.bob.slug, body="Ping"), text("I asked Bob."))
    team.bob.play(text("Pong"))
    team.ada.say("Ask Bob")
    team.settle()
    assert (team.ada.replies(), team.bob.replies(), len(team.bob.requests)) == (["I asked Bob."], [], 1)
    assert team.host.query("SELECT 1 FROM source_events WHERE body = 'Pong'") == []


@pytest.mark.parametrize(("written", "sent"), [("Stretch!", ["Stretch!"]), ("NO_REPLY", [])])
def test_a_schedule_is_answered_in_one_request_or_in_silence(chat, model, written, sent):
    model.play(text(written))
    create(chat, {"everyMinutes": 60})
    pass_time(chat, 3600)
    assert (chat.replies(), failures(chat), len(model.requests)) == (sent, [], 1)


def test_a_webhook_is_answered_to_the_human(host, chat, model):
    model.play(text("The build broke."))
    host.http("POST", host.call("webhookCreate", slug=chat.slug)["path"], b"failed")
    chat.wait_for_reply("The build broke.")
    chat.wait_until_idle()
    assert len(model.requests) == 1


def test_a_remark_after_its_own_send_is_dropped_but_an_answer_after_more_work_is_not(chat, model):
    model.play(send("It is 4.", then_sleep=False), text("Sent."))
    assert chat.ask("2 + 2?") == ["It is 4."]
    model.play(send("Looking.", then_sleep=False), LOOK, text("It is 6."))
    assert chat.ask("3 + 3?") == ["Looking.", "It is 6."]


def test_a_reminder_is_not_lost_to_one_empty_reply(chat, model):
    model.play(text(""), text("Stretch!"))
    create(chat, {"everyMinutes": 60})
    pass_time(chat, 3600)
    assert chat.replies() == ["Stretch!"]


def test_a_send_to_another_channel_does_not_cost_the_human_their_answer(team):
    post = send("7 rows.", channel_id=team.id, then_sleep=False)
    team.ada.play(send("On it.", then_sleep=False), LOOK, post, text("I told the team."))
    team.ada.say("Count, and tell the team")
    team.settle()
    assert (team.ada.replies(), said_in(team)) == (["On it.", "I told the team."], ["7 rows."])


def test_with_a_dm_and_a_group_open_a_repeated_private_answer_stays_private(team):
    team.ada.play(text("Private."), text("Private."))
    together(team, team.ada, lambda: team.ada.say("A secret"), lambda: team.mention(team.ada))
    assert (team.ada.replies(), said_in(team)) == (["Private."], [])


def test_with_a_dm_and_a_group_open_the_human_is_answered_first_and_then_the_group(team):
    team.ada.play(text("Private."), send("Public.", channel_id=team.id, then_sleep=False), text("Done."))
    together(team, team.ada, lambda: team.ada.say("A secret"), lambda: team.mention(team.ada))
    assert (team.ada.replies(), said_in(team)) == (["Private."], ["Public."])
    assert team.id in team.ada.requests[1].input


def test_text_for_one_of_two_groups_is_never_sent_on_a_guess(team):
    other = team.host.call("channelCreate", name="Other", members=[team.ada.slug])["channel"]["id"]
    team.ada.play(text("For one of them."), text("For one of them."))
    together(team, team.ada, lambda: team.mention(team.ada), lambda: team.mention(team.ada, channelId=other))
    assert (said_in(team), team.messages("bot", channelId=other)) == ([], [])
    assert team.ada.replies() == ["For one of them."]


@pytest.mark.parametrize("seed", range(6))
def test_every_conversation_of_a_turn_is_answered_once_in_its_own_place(team, seed):
    rng, ada = random.Random(seed), team.ada
    other = team.host.call("channelCreate", name="Other", members=[ada.slug])["channel"]["id"]
    places = rng.sample([ada.channel_id, team.id, other], rng.randint(1, 3))
    by_send = rng.sample(places, len(places) - 1)
    (by_text,) = set(places) - set(by_send)
    steps = [send(f"For {place}", channel_id=place, then_sleep=False) for place in by_send]
    ada.play(*steps, lambda _: text(f"For {by_text}"), lambda _: send(f"For {by_text}", channel_id=by_text))

    def ask(place):
        return lambda: ada.say("Hello") if place == ada.channel_id else team.mention(ada, channelId=place)

    together(team, ada, *map(ask, places))
    for place in {team.id, other} & set(places):
        assert [each["body"] for each in team.messages("bot", channelId=place)] == [f"For {place}"]
    assert ada.replies().count(f"For {ada.channel_id}") == (ada.channel_id in places)


def test_a_message_that_races_with_the_answer_gets_an_answer_of_its_own(team):
    gate = Gate()
    team.ada.play(text("Public.") + gate, text("Private."))
    team.mention(team.ada)
    wait_for(lambda: team.ada.requests)
    team.ada.say("Between us")
    gate.open()
    team.settle()
    assert (said_in(team), team.ada.replies()) == (["Public."], ["Private."])


def test_an_answer_for_a_group_that_the_bot_was_removed_from_is_not_sent(team):
    gate = Gate()
    team.ada.play(gate + text("Too late."))
    team.mention(team.ada)
    wait_for(lambda: team.ada.requests)
    team.call("channelGroupMemberRemove", slug=team.ada.slug)
    gate.open()
    team.settle()
    assert (said_in(team), team.ada.replies()) == ([], [])


def test_a_pause_neither_loses_nor_doubles_the_answer(host, chat, model):
    gate = Gate()
    model.script = lambda _: gate + text("Here.")
    chat.say("Hello")
    wait_for(lambda: model.requests)
    host.call("pause", slug=chat.slug)
    gate.open()
    host.call("resume", slug=chat.slug)
    chat.wait_until_idle()
    assert chat.replies() == ["Here."]


def test_a_stopped_turn_sends_nothing(host, chat, model):
    model.play(text("An early try.") + sleep(), text("Half an") + Gate())
    chat.say("Hello")
    wait_for(lambda: len(model.requests) == 2)
    host.call("turnStop", slug=chat.slug)
    chat.wait_until_idle()
    assert chat.replies() == []


def test_through_kill_9_the_answer_comes_whole_and_once(host_process, model):
    chat = Chat(host_process)
    model.play(text("Half an") + Gate(), text("A whole answer."), text("A second one."))
    chat.say("Hello")
    wait_for(lambda: model.requests)
    for _ in range(2):
        host_process.kill()
        host_process.start()
        chat.wait_for_reply("A whole answer.")
    chat.wait_until_idle()
    assert (chat.replies(), len(model.requests)) == (["A whole answer."], 2)


@pytest.mark.parametrize("nothing", ["", " \n", "<think>Hm.</think>", "<host-note>\nIt is noon.\n</host-note>"])
def test_a_reply_with_nothing_to_send_is_asked_for_once_more(chat, model, nothing):
    model.play(text(nothing), text("Here."))
    assert chat.ask("Hello") == ["Here."]
    model.play(text(nothing), text(nothing))
    assert (chat.ask("Again"), failures(chat), len(model.requests)) == ([], ["no-answer"], 4)


def test_a_stuck_model_is_made_to_answer_without_tools(chat, model):
    model.script = lambda request: call("read", path="gone.txt") if request.tools else text("It is not there.")
    assert chat.ask("Read gone.txt") == ["It is not there."]
    assert failures(chat) == ["repeated-call"]
    model.play(LOOK, text("Fine."))
    assert chat.ask("Never mind") == ["Fine."]


def test_a_stuck_model_that_still_only_calls_ends_its_turn(chat, model):
    model.script = lambda _: call("read", path="gone.txt")
    assert (chat.ask("Read gone.txt"), failures(chat), len(model.requests)) == ([], ["repeated-call"], 4)


@pytest.mark.parametrize("ending", [fail(400), sleep()], ids=["fails", "sleeps"])
@pytest.mark.parametrize("attempt", [send("It is 4.", reply_to="guessed"), text("It is 4.") + sleep()])
def test_an_answer_that_was_written_in_the_wrong_place_is_still_delivered(chat, model, attempt, ending):
    model.play(attempt, ending)
    assert chat.ask("2 + 2?") == ["It is 4."]


def test_text_beside_sleep_is_not_sent_on_top_of_the_answer_or_against_a_reasoned_silence(chat, model):
    model.play(text("Four.") + sleep(), text("It is 4."))
    assert chat.ask("2 + 2?") == ["It is 4."]
    model.play(text("Nothing to add.") + sleep(not_notified=[{"source_event_id": "m1", "reason": "Only thanks"}]))
    assert chat.ask("Thanks", messageId="m1") == []


@pytest.mark.parametrize("argument", ["channel_id", "channelId", "to"])
def test_a_refused_send_for_another_channel_is_not_delivered_to_the_group(team, argument):
    team.ada.play(call("channel_send", body="For the Human alone.", **{argument: "dm-wrong"}))
    team.mention(team.ada)
    team.settle()
    assert said_in(team) == []


def test_an_answer_over_the_limit_is_refused_to_the_model_which_can_shorten_it(chat, model):
    model.play(sum([text("word " * 20_000)] * 11, text("")), text("In short: yes."))
    model.script = lambda request, play=model.script: play(request) if request.tools else text("Notes")
    assert chat.ask("Tell me all") == ["In short: yes."]


def test_a_key_in_an_answer_is_redacted(chat, model):
    model.play(text(f"It is {model.API_KEY}."))
    (answer,) = chat.ask("What is the key?")
    assert model.API_KEY not in answer


def test_reasoning_in_its_own_field_stays_private(chat, model):
    deltas = [{"reasoning_content": "Private."}, {"content": "Public."}]
    ending = {"choices": [{"delta": {}, "finish_reason": "stop"}]}
    model.play(raw(*({"choices": [{"delta": each}]} for each in deltas), ending))
    assert chat.ask("Hello") == ["Public."]


def test_a_call_written_as_text_is_run_and_never_shown(chat, model):
    written = '<tool_call>\n{"name": "write", "arguments": {"path": "gate.md", "content": "It sticks."}}\n</tool_call>'
    model.play(text(written[:-20]), text(f"I will note it.\n{written}"), text("Noted."))
    assert chat.ask("Note that the gate sticks") == ["Noted."]
    assert (chat.memory / "gate.md").read_text() == "It sticks."


def test_a_send_that_was_never_run_is_left_for_the_retry(host_process, model):
    if host_process.call("sandboxStatus")["name"] == "none":
        pytest.skip("no sandbox works here")
    chat, runs = Chat(host_process), range(1, 4)
    commands = [call("bash", command=f"touch {number}; sleep 600") for number in runs]
    model.play(sum([*commands, call("channel_send", body="All done.")], text("")))
    chat.say("go")
    for number in runs:
        wait_for((chat.memory / str(number)).exists)
        host_process.kill()
        host_process.start()
    chat.wait_until_idle()
    assert [row["card"]["code"] for row in chat.messages("system")] == ["needs-repair"]
    assert chat.replies() == []
