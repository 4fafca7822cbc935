import pytest

from botharness.app.host import TOOLBOXES
from botharness.core.guest_use import ReadsFile
from botharness.core.tool import tool
from botharness.engine.sessions.role_names import ORCHESTRATOR


def test_a_renamed_argument_fails_the_declaration_instead_of_dropping_its_check():
    def read(file_path: str) -> str: ...

    with pytest.raises(TypeError, match="names path, which read does not take"):
        tool(guests=ReadsFile)(read)


@pytest.mark.parametrize(
    ("name", "arguments", "needs_owner"),
    [
        ("channel_send", {"body": "Hello"}, False),
        ("channel_send", {"body": "Hello", "mention_bot_ids": ["atlas"]}, True),
        ("channel_attachment_open", {"file_id": "f"}, False),
        ("channel_attachment_open", {"file_id": "f", "access": "edit-original"}, True),
        ("bash", {"command": "ls"}, True),
    ],
)
def test_a_call_that_is_not_declared_for_guests_needs_the_owner(name, arguments, needs_owner):
    declared = TOOLBOXES[ORCHESTRATOR].tools[name]
    assert (declared.guest_use(declared.parse(arguments)) is None) == needs_owner
