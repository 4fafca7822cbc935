"""`add_to_memory` keeps a fact in MEMORY.md."""

from botharness.testing import call, text


def remember(chat, model, *facts):
    model.play(*(call("add_to_memory", fact=fact) for fact in facts), text("Noted."))
    assert chat.ask("Remember this") == ["Noted."]
    return (chat.memory / "MEMORY.md").read_bytes().decode()


def test_a_fact_is_added_once_on_a_line_of_its_own(chat, model):
    (chat.memory / "MEMORY.md").write_text("# Notes\nNo line break")
    assert remember(chat, model, "猫叫\nPixel", "猫叫 Pixel", " ") == "# Notes\nNo line break\n- 猫叫 Pixel\n"


def test_the_file_keeps_its_line_endings_and_is_made_if_it_is_gone(chat, model):
    (chat.memory / "MEMORY.md").write_bytes(b"- One\r\n")
    assert remember(chat, model, "Two") == "- One\r\n- Two\r\n"
    (chat.memory / "MEMORY.md").unlink()
    assert remember(chat, model, "Three") == "- Three\n"


def test_a_key_is_not_remembered(chat, model):
    assert model.API_KEY not in remember(chat, model, f"The key is {model.API_KEY}")


def test_recall_finds_a_fact_and_an_answer_but_not_the_question_in_hand(chat, model):
    remember(chat, model, "The gate sticks")
    model.play(text("Oil the gate."), call("recall", query="gate"), text("Done."))
    chat.ask("What now?")
    chat.ask("What about the gate?")
    (found,) = model.requests[-1].results
    assert ("gate sticks" in found, found.count("Oil the gate"), "What about" in found) == (True, 1, False)
