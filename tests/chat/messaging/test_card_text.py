"""What is typed in reply to a card arrives as it was typed."""

import pytest

from botharness.chat.messaging import card_text


@pytest.mark.parametrize(
    ("typed", "reply"),
    [
        ("Allow abcd.", "allow"),
        ("answer abcd: yes", "answer yes"),
        ("answer abcd .5", "answer .5"),
        ("answer abcd .env", "answer .env"),
        ("allow abcd ./home", "allow ./home"),
    ],
)
def test_only_punctuation_after_the_code_is_dropped(typed, reply):
    assert card_text.parse(typed) == ("abcd", reply)
