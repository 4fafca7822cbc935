"""The owner runs a Bot from a chat app."""

import pytest

from botharness.chat.commands import PUBLIC_MENU
from botharness.testing import call, sleep, text
from tests.im.fake import ADA, BOB
from tests.im.lark.fake import FakeLark
from tests.im.office import Office
from tests.im.telegram.fake import FakeTelegram


def answer_to(office, words, **how):
    direct = office.fake.direct(ADA)
    before = len(office.said_in(direct))
    office.hear(words, **{"chat": direct} | how)
    answer = office.wait(lambda: office.said_in(direct)[before:])[0]
    office.settle()
    return answer


def test_new_takes_effect_between_the_messages_around_it(office, slack, model):
    model.script = lambda _: text("NONE")
    answer_to(office, "Let us talk about zeppelins.")
    assert "new conversation" in answer_to(office, "/new").text
    answer_to(office, "What is for dinner?")
    assert not any(word in str(model.requests[-1].messages) for word in ("zeppelins", "/new"))


def test_in_a_group_only_the_owners_count_and_are_answered_in_private(office, slack, model):
    assert "is idle" in answer_to(office, "/status", chat=slack.group).text
    assert (office.said_in(slack.group), model.requests) == ([], [])
    model.play(text("Only Ada can."))
    assert [sent.text for sent in office.ask("/usage", sender=BOB)] == ["Only Ada can."]


def test_new_in_a_chat_with_guests_restarts_their_history(office, slack, model):
    model.script = lambda _: text("Noted.")
    office.ask("I like zeppelins.", sender=BOB)
    answer_to(office, "/new", chat=slack.group)
    assert [sent.text for sent in office.ask("What is for dinner?", sender=BOB)] == ["Noted."]
    assert "zeppelins" not in str(model.requests[-1].messages)


def test_slacks_own_menu_works_for_the_owner_alone(office, slack):
    slack.command("/usage", slack.group, BOB)
    slack.command("/botstatus", slack.other_group, ADA)
    [answer] = office.wait(lambda: slack.sent)
    assert (answer.chat, "is idle" in answer.text) == (slack.direct(ADA), True)


@pytest.fixture
def _skill(chat):
    (folder := chat.memory / "skills/weekly-report").mkdir(parents=True)
    (folder / "SKILL.md").write_text("---\nname: weekly-report\ndescription: Writes the report.\n---\nBe brief.")


@pytest.mark.usefixtures("_skill")
def test_slacks_menu_runs_a_skill(chat, host, slack, model):
    office = Office(host, slack, chat=chat, authorise=False)
    model.play(text("Done."))
    slack.command("/skill", slack.direct(ADA), ADA, "weekly-report for May")
    assert [sent.text for sent in office.wait(lambda: slack.sent)] == ["Done."]
    assert model.requests[0].said == ['Read the skill "weekly-report" and follow it.\n\nfor May']


def test_larks_menu_gains_the_commands_that_it_lacks(host):
    with FakeLark() as lark:
        lark.menu = {"stop": "Halt", "lunch": "Order lunch"}
        office = Office(host, lark, authorise=False)
        office.wait(lambda: lark.menu.keys() == {"lunch", *(each.name for each in PUBLIC_MENU)})
        assert lark.menu["stop"] == "Halt"


@pytest.mark.usefixtures("_skill")
def test_telegrams_menu_offers_skills_to_the_owner_alone(chat, host, model):
    with FakeTelegram() as telegram:
        office = Office(host, telegram, chat=chat, authorise=False)
        own = office.wait(lambda: telegram.menus.get(telegram.direct(ADA)))
        assert [*own[:-1], "skill"] == telegram.menus[None]
        assert own[-1] == "weekly_report"
        model.play(text("Done."))
        answer_to(office, "/weekly_report for May")
        assert "and follow it" in model.requests[0].input


def card_for(office, model, asking):
    model.play(asking, sleep())
    office.ask("Go on", chat=office.fake.direct(ADA))
    return office.fake.sent[-1]


def test_a_folder_is_granted_with_a_button(office, slack, model, host, tmp_path_factory):
    folder = tmp_path_factory.mktemp("docs")
    card = card_for(office, model, call("request_workspace_grant", reason="To read.", path=str(folder)))
    assert card.buttons == ["Allow changes", "Read only", "Reject"]
    slack.press(card, "Read only")
    office.wait(lambda: card.text.endswith(f"Granted: {folder}"))
    [grant] = host.call("grants", slug=office.slug)["grants"]
    assert (grant["path"], grant["orchestratorWrite"]) == (str(folder), False)


def test_a_folder_is_named_by_typing_and_a_wrong_one_leaves_the_card_open(office, model, tmp_path_factory):
    folder = tmp_path_factory.mktemp("docs")
    card_for(office, model, call("request_workspace_grant", reason="To read."))
    code = office.sends[-1]["id"][:4]
    assert "There is no folder" in answer_to(office, f"allow {code} {folder}/typo").text
    assert answer_to(office, f"Allow {code} {folder}").text == f"Granted: {folder}"


def test_always_saves_a_rule_for_a_command_that_was_shown_with_nothing_hidden(office, slack, model, host):
    card = card_for(office, model, call("bash", command="echo a\u202eb", network=True))
    assert "echo a\\u202eb" in card.text
    slack.press(card, "Always allow this")
    [rule] = office.wait(lambda: host.call("toolApprovalRules", slug=office.slug)["rules"])
    assert rule["exact"]["detail"] == "echo a\u202eb"


def test_status_brings_a_card_from_the_web_app(office, slack, model):
    model.play(call("bash", command="true", network=True), sleep())
    office.chat.ask("Run it")
    answer_to(office, "/status")
    slack.press(card := slack.sent[-1], "Reject")
    office.wait(lambda: card.text.endswith("Rejected."))


def test_a_guests_command_takes_one_card_which_names_the_guest(office, slack, model, host):
    model.play(call("bash", command="echo ran > ran.txt", network=True), sleep())
    office.ask("Run it", sender=BOB)
    [card] = office.said_in(slack.direct(ADA))
    assert all(words in card.text for words in ("Bob", '"network": true'))
    slack.press(card, "Allow once")
    office.wait((office.chat.memory / "ran.txt").exists)
