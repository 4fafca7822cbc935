"""Running a Bot from a terminal."""

from click.testing import CliRunner
from prompt_toolkit.application import create_app_session
from prompt_toolkit.input import create_pipe_input
from prompt_toolkit.output import DummyOutput

from botharness.cli import main
from botharness.cli.conversation import Conversation
from botharness.cli.terminal import Terminal
from botharness.client import Client
from botharness.testing import call, sleep, wait_for
from tests.im.fake import ADA
from tests.im.telegram.fake import FakeTelegram


def run(home, *words, typed=None):
    done = CliRunner().invoke(main, ["--home", str(home), *words], typed, catch_exceptions=False)
    assert done.exit_code == 0, done.output
    return done.stdout


def test_a_command_is_answered_without_the_model(chat, home, model):
    assert "is idle" in run(home, "chat", chat.slug, typed="/status\n")
    assert model.requests == []


def test_a_question_is_answered_with_the_code_that_it_shows(chat, home, host, model):
    model.play(
        call("ask_user_question", questions=[{"question": "Which drink?", "options": ["Tea", "Coffee"]}]), sleep()
    )
    shown = run(home, "chat", chat.slug, typed="Get me a drink\n")
    [card] = host.call("decisionsPending", slug=chat.slug)["decisions"]
    reply = f"answer {card['messageId'][:4]}"
    assert all(words in shown for words in ("2. Coffee", reply))
    assert "Answered." in run(home, "chat", chat.slug, typed=f"{reply} 2\n")
    assert host.call("decisionStatus", channelId=card["channelId"], messageId=card["messageId"])["answers"] == [
        "Coffee"
    ]


def test_a_chat_app_is_connected_paired_and_authorised(chat, home):
    with FakeTelegram() as telegram:
        token, where = telegram.credentials["bot_token"], (chat.slug, "telegram")
        printed = run(home, "chat-app", "connect", *where, "--set", f"base_url={telegram.url}", typed=f"{token}\n")
        telegram.say(printed.split()[-1], chat=telegram.direct(ADA))
        said = telegram.say("Hello?")
        wait_for(lambda: said.acked)
        assert "not-authorised" in run(home, "chat-app", "list", chat.slug)
        run(home, "chat-app", "authorise", *where, telegram.group)
        states = [line.split()[2] for line in run(home, "chat-app", "list", chat.slug).splitlines()[2:]]
        assert states == ["owner", "guests"]
        run(home, "chat-app", "disconnect", *where)


def test_at_a_prompt_a_waiting_card_is_shown_and_answered(chat, home, host, model, capsys):
    model.play(call("bash", command="true", network=True), sleep())
    chat.ask("Run it")
    [card] = host.call("decisionsPending", slug=chat.slug)["decisions"]
    with create_pipe_input() as keys, create_app_session(keys, DummyOutput()):
        keys.send_text(f"reject {card['messageId'][:4]}\r\x04")
        Terminal(Conversation(Client.connect(home), chat.slug))._converse()
    assert f'"always {card["messageId"][:4]}"' in capsys.readouterr().out
    assert host.call("decisionsPending", slug=chat.slug)["decisions"] == []
