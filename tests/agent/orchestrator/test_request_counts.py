"""What everyday requests cost a model that makes no mistakes, and that can use only what its request declared."""

import pytest

from botharness.testing import call, text
from tests.agent.schedules.timekeeping import listed
from tests.support import approvals, lay_out


@pytest.fixture
def notes(chat, tmp_path):
    chat.grant(lay_out(tmp_path / "notes", {"todo.txt": "Buy flower\n"}))
    return tmp_path / "notes/todo.txt"


def declared(name, /, **arguments):
    def answer(request):
        (schema,) = (
            each["function"]["parameters"] for each in request.body["tools"] if each["function"]["name"] == name
        )
        assert set(schema.get("required", ())) <= arguments.keys() <= schema["properties"].keys()
        return call(name, **arguments)

    return answer


def cost(chat, model, request, *calls):
    model.play(*calls, text("Done."))
    assert (chat.ask(request), approvals(chat)) == (["Done."], [])
    return len(model.requests)


def test_a_question_takes_one_small_request(chat, model, notes):
    assert cost(chat, model, "What is 2 + 2?") == 1
    assert model.requests[0].size < 11_800


def test_a_reminder_takes_two(chat, model):
    assert (
        cost(chat, model, "Remind me in an hour to rest", declared("set_reminder", text="Rest", when="in 1 hour")) == 2
    )
    assert len(listed(chat)) == 1


def test_a_fact_takes_two(chat, model):
    assert cost(chat, model, "Remember that I drink tea", declared("add_to_memory", fact="The Human drinks tea")) == 2
    assert "drinks tea" in (chat.memory / "MEMORY.md").read_text()


def test_a_look_at_a_file_takes_two(chat, model, notes):
    assert cost(chat, model, "What is in todo.txt?", declared("read", path="todo.txt")) == 2
    assert "Buy flower" in model.requests[1].results[0]


def test_a_small_edit_takes_three(chat, model, notes):
    steps = declared("read", path="todo.txt"), declared("edit", path="todo.txt", old="flower", new="flour")
    assert cost(chat, model, "Fix the typo in todo.txt", *steps) == 3
    assert notes.read_text() == "Buy flour\n"
