"""The official `openai` package, talking to a Bot."""

import base64
import json
import random
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from http.client import HTTPConnection

import openai
import pytest

from botharness.app.completions import routes
from botharness.testing import Chat, Gate, call, fail, send, sleep, text, wait_for
from tests.manual import examples, run_example


def user(content):
    return {"role": "user", "content": content}


def assistant(content):
    return {"role": "assistant", "content": content}


def connect(host):
    return openai.OpenAI(base_url=f"{host.url}/v1", api_key=host.token, timeout=30)


@pytest.fixture
def client(host, chat):
    with connect(host) as client:
        yield client


@pytest.fixture
def ask(client):
    def ask(*messages, **options):
        return client.chat.completions.create(model="Atlas", messages=messages, **options).choices[0].message.content

    return ask


def pieces(client, *messages):
    with client.chat.completions.create(model="Atlas", messages=messages, stream=True) as stream:
        yield from filter(None, (chunk.choices[0].delta.content for chunk in stream))


def heard(chat):
    return [message["body"] for message in chat.messages("human")]


@contextmanager
def hanging_up(host, *messages):
    with closing(HTTPConnection("127.0.0.1", host.port)) as connection:
        body = json.dumps({"model": "Atlas", "messages": messages})
        connection.request("POST", "/v1/chat/completions", body, {"Authorization": f"Bearer {host.token}"})
        yield


def test_the_manual(chat, host, model, tmp_path):
    model.play(send("Hello there."))
    environment = {"OPENAI_BASE_URL": f"{host.url}/v1", "OPENAI_API_KEY": host.token}
    example = examples("extending.md#the-openai-compatible-endpoint", "python")
    assert run_example(example, "python", tmp_path, **environment) == "Hello there."


def test_a_streamed_conversation_has_only_what_the_bot_sends(client, chat, model):
    gate = Gate()
    model.play(text("PRIVATE") + send("One", then_sleep=False), gate + send("二"), send("Three"), send("Four"))
    history = [{"role": "system", "content": 'Be "brief"'}, user("first")]
    stream = pieces(client, *history)
    assert next(stream) == "One"
    gate.open()
    assert list(stream) == ["\n\n二"]

    history += [assistant("One\n\n二"), user([{"type": "text", "text": "second"}])]
    with client.chat.completions.stream(model=chat.slug, messages=history) as again:
        (choice,) = again.get_final_completion().choices
    assert (choice.message.role, choice.message.content, choice.finish_reason) == ("assistant", "Three", "stop")
    assert heard(chat) == ["first", "second"]
    assert model.requests[-1].text.count("Be &quot;brief&quot;") == 1

    history[0] = {"role": "developer", "content": "Be long"}
    assert list(pieces(client, *history, assistant("Three"), user("third"))) == ["Four"]
    assert "Be long" in model.requests[-1].input


def test_models_are_the_open_bots(client, chat, host):
    host.api.archive(slug=Chat(host, "Old").slug)
    assert [(each.id, each.name) for each in client.models.list()] == [(chat.slug, "Atlas")]
    assert client.models.retrieve("atlas").id == chat.slug
    with pytest.raises(openai.ConflictError, match="archived"):
        client.chat.completions.create(model="Old", messages=[user("hi")])


def test_images_become_attachments_once_and_no_address_is_fetched(ask, chat, model, host):
    model.script = lambda _: send("Seen")
    data = base64.b64encode(b"bytes").decode()
    first = user(
        [
            {"type": "image_url", "image_url": {"url": f"data:image/png;base64,{data}"}},
            {"type": "file", "file": {"filename": "a.pdf", "file_data": f"data:application/pdf;base64,{data}"}},
            {"type": "image_url", "image_url": {"url": f"{host.url}/cat.png"}},
        ]
    )
    assert [ask(first), ask(first, assistant("Seen"), user("And?"))] == ["Seen", "Seen"]
    assert heard(chat) == [f"Image: {host.url}/cat.png", "And?"]
    assert host.query("SELECT name, size FROM attachments ORDER BY rowid") == [("attachment.png", 5), ("a.pdf", 5)]


def test_a_long_file_in_wrapped_lines_arrives_whole(ask, model, home):
    model.script = lambda _: send("Seen")
    content = random.Random(1).randbytes(700_001)
    ask(user([{"type": "file", "file": {"filename": "a.bin", "file_data": base64.encodebytes(content).decode()}}]))
    assert [path.read_bytes() == content for path in home.glob("attachments/*/a.bin")] == [True]


def test_bad_requests_and_chores_wake_nobody(ask, client, chat, host, model):
    with pytest.raises(openai.AuthenticationError) as wrong_key:
        client.with_options(api_key="wrong").models.list()
    with pytest.raises(openai.NotFoundError) as wrong_model:
        client.chat.completions.create(model="gpt", messages=[user("hi")], stream=True)
    assert (wrong_key.value.code, wrong_model.value.code) == ("invalid_api_key", "model_not_found")
    with pytest.raises(openai.NotFoundError, match="chat/completions"):
        client.responses.create(model="Atlas", input="hi")
    picture = {"type": "image_url", "image_url": {"url": "data:image/png;base64,AAAA"}}
    for message, options, cause in [
        (assistant("hi"), {}, "must end with"),
        (user(" "), {}, "empty"),
        (user(7), {}, "not a chat request"),
        (user([picture, {"type": "text", "text": "x" * (2**20 + 1)}]), {}, "1 MiB"),
        (user([picture] * 11), {}, "limit of 10"),
        (user([{"type": "image_url", "image_url": "data:image/png;base64,?"}]), {}, "base64"),
        (user([{"type": "input_audio"}]), {}, "A part must be"),
        (user("hi"), {"n": 2}, "one answer"),
        (user("hi"), {"tool_choice": "required"}, "own tools"),
        (user("hi"), {"response_format": {"type": "json_object"}}, "in text"),
        (user("### Task:\nName this.\n<chat_history>\nUSER: hi\n</chat_history>"), {}, "own task"),
        (user("Provide a concise, 5-word-or-less title for the conversation: hi"), {}, "own task"),
    ]:
        with pytest.raises(openai.BadRequestError, match=cause):
            ask(message, **options)
    headers = {"Authorization": f"Bearer {host.token}", "Content-Length": str(routes.MAX_BYTES + 1)}
    assert host.http("POST", "/v1/chat/completions", **headers).status == 413
    assert (chat.messages(), model.requests, host.query("SELECT * FROM attachments")) == ([], [], [])


def test_the_same_words_are_a_new_message_unless_they_are_a_retry(ask, chat, model):
    model.play(send("1"), send("2"), send("3"))
    key = {"Idempotency-Key": "k"}
    headers = [{}, {}, {"X-Stainless-Retry-Count": "1"}, key, key]
    assert [ask(user("count"), extra_headers=each) for each in headers] == ["1", "2", "2", "3", "3"]
    assert len(heard(chat)) == 3


def test_a_retry_after_a_hang_up_and_a_restart_gets_the_one_answer(ask, chat, host, model):
    gate = Gate()
    model.script = lambda _: gate + send("Answer")
    with hanging_up(host, user("slow")):
        wait_for(lambda: model.requests)
    host.restart()
    gate.open()
    chat.wait_for_reply("Answer")
    model.play(send("For the web app"))
    chat.ask("meanwhile")
    assert ask(user("slow")) == "Answer"
    assert heard(chat) == ["slow", "meanwhile"]


def test_an_answer_to_an_abandoned_request_does_not_go_to_another_chat(ask, chat, host, model):
    gate = Gate()
    model.play(gate + send("For A"), send("For B"))
    with hanging_up(host, user("A")):
        wait_for(lambda: model.requests)
    with ThreadPoolExecutor() as pool:
        answer = pool.submit(ask, user("B"))
        wait_for(lambda: "B" in heard(chat))
        gate.open()
        assert answer.result() == "For B"


def test_overlapping_requests_each_get_their_own_answer(ask, chat, model):
    words = [f"word-{number}-" for number in range(8)]
    model.script = lambda request: send(" ".join(word for word in words if word in request.input))
    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(lambda word: ask(user(word)), words)) == words


def test_a_failure_keeps_the_message_and_never_doubles_it(ask, client, chat, model):
    model.play(fail(401), fail(401), send("Fixed"), send("Begun", then_sleep=False), fail(401), send("Both"))
    for _ in range(2):
        with pytest.raises(openai.InternalServerError, match=r"API key.*is kept"):
            ask(user("A"))
    assert ask(user("A")) == "Fixed"
    with pytest.raises(openai.APIError, match="API key"):
        list(pieces(client, user("B")))
    assert ask(user("B"), user("C")) == "Begun\n\nBoth"
    assert heard(chat) == ["A", "B", "C"]


def test_silence_and_pauses(ask, chat, host, model):
    model.play(sleep(), sleep())
    assert ask(user("No need to answer")) == ""
    model.play((gate := Gate()) + call("glob", pattern="*"))
    with ThreadPoolExecutor() as pool:
        answer = pool.submit(ask, user("midway"))
        wait_for(lambda: len(model.requests) == 3)
        host.api.pause(slug=chat.slug)
        with pytest.raises(openai.ConflictError, match="is kept"):
            answer.result()
    gate.open()
    with pytest.raises(openai.ConflictError, match="Nothing was sent"):
        ask(user("later"))
    assert heard(chat) == ["No need to answer", "midway"]


def test_no_model(host_without_model):
    Chat(host_without_model)
    with connect(host_without_model) as client, pytest.raises(openai.InternalServerError, match="Choose a model"):
        list(pieces(client, user("hi")))


def test_the_answer_waits_for_its_own_delegated_work_only(client, chat, model):
    gate = Gate()

    def script(request):
        if request.is_assignment:
            report = call("report_to_orchestrator", state="completed", summary="RESULT")
            return (Gate() if "Endless" in request.text else gate) + report
        purpose = "Endless" if "older" in request.said else "Quick"
        return send("Done") if "RESULT" in request.input else call("create_assignment", purpose=purpose) + send(purpose)

    model.script = script
    chat.say("older")
    chat.wait_for_reply("Endless")
    stream = pieces(client, user("go"))
    assert next(stream) == "Quick"
    gate.open()
    assert list(stream) == ["\n\nDone"]


def test_an_approval_ends_the_answer_and_its_outcome_opens_the_next(ask, chat, host, model):
    def script(request):
        if request.is_assignment:
            report = call("report_to_orchestrator", state="completed", summary="RESULT")
            return report if request.results else call("bash", command="echo hi", network=True)
        if "begin" in request.input:
            return call("create_assignment", purpose="Job") + send("On it")
        return send("Done" if "RESULT" in request.input else "As I said")

    model.script = script
    first = ask(user("begin"))
    (card,) = host.api.approvals()["approvals"]
    assert f"botharness approval allow {card['messageId']}" in first
    host.api.toolApprovalDecide(channelId=card["channelId"], messageId=card["messageId"], outcome="rejected")
    chat.wait_for_reply("Done")
    assert ask(user("begin"), assistant(first), user("And?")) == "Done\n\nAs I said"


def test_a_quiet_stream_is_kept_alive(chat, host, model, monkeypatch):
    monkeypatch.setattr(routes, "_LOOKS_PER_KEEP_ALIVE", 1)
    model.play((gate := Gate()) + send("Late"))
    with connect(host) as client:
        create = client.chat.completions.with_streaming_response.create
        with create(model="Atlas", messages=[user("hi")], stream=True) as response:
            lines = filter(None, response.iter_lines())
            assert ": waiting" in lines
            gate.open()
            assert list(lines)[-1] == "data: [DONE]"


def test_the_row_of_a_folder_change_is_no_part_of_an_answer(ask, chat, model, tmp_path):
    chat.grant(tmp_path / "work")
    model.play(call("write", path=str(tmp_path / "work/notes"), content="x"), send("Written"), send("Welcome"))
    assert ask(user("Write")) == "Written"
    wait_for(lambda: chat.messages("system"))
    assert ask(user("Write"), assistant("Written"), user("Thanks")) == "Welcome"
