"""A real model, behind a real Host, answers a Human."""

from botharness.models.interface import UserMessage
from botharness.testing import Chat, wait_for
from tests.hosts import HostProcess
from tests.models.local.support import children, commands_in_group


def test_a_real_model_answers_each_direct_message(home, gguf):
    with HostProcess(home, {"BOTHARNESS_MODEL": f"local:{gguf}"}) as host:
        chat = Chat(host)
        for count, question in enumerate(["Hello! Who are you?", "What is the capital of France?"], start=1):
            chat.say(question)
            wait_for(lambda: chat.state() == "idle", seconds=55)
            assert [message["author"]["kind"] for message in chat.messages()] == ["human", "bot"] * count
        (child,) = children(host.process.pid)
    wait_for(lambda: not commands_in_group(child))


def test_the_prompt_is_read_before_the_first_message_and_kept_until_its_bot_is_deleted(home, gguf):
    def kept():
        return {file: file.stat().st_mtime_ns for file in home.glob("prompt-cache/*")}

    with HostProcess(home, {"BOTHARNESS_MODEL": f"local:{gguf}"}) as host:
        assert children(host.process.pid) == []
        chat = Chat(host)
        wait_for(kept, seconds=55)
        assert len(chat.ask("Hello")) == 1
        saved = kept()
    with HostProcess(home, {"BOTHARNESS_MODEL": f"local:{gguf}"}) as chat.host:
        wait_for(lambda: chat.host.call("modelSettings")["local"]["phase"] == "ready", seconds=55)
        assert len(chat.ask("Hello again")) == 1
        assert kept() == saved
        token = chat.host.call("deletionPreview", slug=chat.slug)["token"]
        chat.host.call("deletionConfirm", slug=chat.slug, token=token)
        wait_for(lambda: not kept())


def test_a_model_that_cannot_start_leaves_a_row_that_says_why(home, tmp_path):
    with HostProcess(home, {"BOTHARNESS_MODEL": f"local:{tmp_path}/absent.gguf"}) as host:
        chat = Chat(host)
        assert chat.ask("Hello") == []
        (row,) = chat.messages("system")
        assert f"There is no file at {tmp_path}/absent.gguf" in row["body"]


def test_the_window_is_what_the_model_was_loaded_with(gguf, asker):
    ask = asker(BOTHARNESS_MODEL=f"local:{gguf}")
    ask(UserMessage("What is the capital of France?"), tools=())
    loaded_with = ask.run(ask.models.local.endpoint(str(gguf))).result().context_tokens
    assert ask.window() == loaded_with
