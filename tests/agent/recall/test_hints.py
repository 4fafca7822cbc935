"""What comes, unasked, with a message."""

import re

import pytest

from botharness.agent.recall import hints, keywords
from botharness.testing import Chat, running_host, text

NOTE = "The boiler engineer is from Hearthside Heating, on 555-0142.\n"


@pytest.fixture(autouse=True)
def patience(monkeypatch):
    monkeypatch.setattr(hints, "_SECONDS", 60)


def sent_with(chat, model, message):
    model.play(text(f"End {len(model.requests)}"))
    chat.ask(message)
    return model.requests[-1].text


@pytest.mark.parametrize(
    ("note", "message", "comes"),
    [
        (NOTE, "What was the number of the boiler engineer?", True),
        (NOTE, "Brr. It has been cold here all through this long week. Who's our boiler engineer?", True),
        ("锅炉工程师的电话是 555-0142。", "锅炉工程师电话多少？", True),
        (NOTE, "Should I become an engineer?", False),
        (NOTE, "Write a poem about a boiler, an engineer, a cat and two long winters", False),
        ("A good morning is 555-0142.", "Good morning!", False),
    ],
)
def test_a_note_comes_only_when_it_clearly_bears_on_the_message(chat, model, note, message, comes):
    (chat.memory / "home.md").write_text(note)
    assert ("555-0142" in sent_with(chat, model, message)) == comes


def test_it_is_appended_once_and_never_repeats_the_prompt(chat, model):
    (chat.memory / "home.md").write_text(NOTE)
    (chat.memory / "MEMORY.md").write_text('The boiler engineer says "bleed  the radiators" each autumn.\n')
    before = sent_with(chat, model, "Hello")
    after = sent_with(chat, model, "Who is the boiler engineer?")
    assert after.startswith(before)
    assert after.index("555-0142") < after.index("Who is the boiler")
    again = sent_with(chat, model, "Who is the boiler engineer again?")
    assert (again.count("555-0142"), again.count("radiators")) == (1, 1)


def test_notes_that_are_added_changed_moved_or_deleted_between_messages_come_as_they_now_are(chat, model):
    (old := chat.memory / "house/old").mkdir(parents=True)
    for name in ("roof", "fence", "drain"):
        (old / f"{name}.md").write_text(f"The {name} repair was quoted at 100.")
    sent_with(chat, model, "What is the weather like in spring?")

    (old / "roof.md").write_text("The roof repair was quoted at 200.")
    (old / "fence.md").unlink()
    (chat.memory / "gate.md").write_text("The gate repair was quoted at 300.")
    sent_with(chat, model, "What is the weather like in summer?")
    old.rename(chat.memory / "house/new")

    asked = [sent_with(chat, model, f"The {name} repair quote?") for name in ("roof", "fence", "gate", "drain")]
    assert set(re.findall(r"^(\S+\.md): The .* at (\d+)", asked[-1], re.MULTILINE)) == {
        ("house/new/roof.md", "200"),
        ("house/new/drain.md", "100"),
        ("gate.md", "300"),
    }


def test_a_message_that_has_left_the_prompt_comes_back(tmp_path, model):
    with running_host(tmp_path, model.environment | {"BOTHARNESS_CONTEXT_TOKENS": "16000"}) as host:
        chat = Chat(host)
        model.script = lambda request: text(f"Fine {len(model.requests)}.")
        chat.ask("The cellar door code is 4711")
        while "4711" in model.requests[-1].text:
            chat.ask("lorem ipsum " * 500)
        assert "Human: The cellar door code is 4711" in sent_with(chat, model, "What's the cellar code?")


@pytest.mark.parametrize(
    ("query", "wanted"),
    [
        ("What didn't Anna's src/main.py do?", ["anna", "src/main.py"]),
        ("will it, as Will from IT said", ["will", "it", "said"]),
        ("我的护照什么时候过期", ["护照", "过期"]),
        ("what is the", []),
    ],
)
def test_keywords(query, wanted):
    assert keywords.of(query) == wanted
