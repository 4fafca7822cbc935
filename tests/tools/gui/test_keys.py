import pytest

from botharness.core.errors import Refusal
from botharness.tools.gui.keys import Chord


def test_keys_are_read_as_people_write_them_and_audited_without_their_text():
    written = ("ctrl+A", "shift+tab", "Control++", " ", "ArrowDown", "Page_Up", "+", "é", "Shift+a", "Option+e")
    summaries = ["ctrl+a", "shift+tab", "ctrl++", "space", "down", "pageup", *["a character"] * 4]
    assert [Chord.parse(each).summary for each in written] == summaries
    for wrong in ("", "Hyper+a", "hello"):
        with pytest.raises(Refusal, match="one character"):
            Chord.parse(wrong)
