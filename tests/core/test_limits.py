from typing import Annotated

import pytest
from msgspec import Meta

from botharness.core.errors import InvalidInput
from botharness.core.method import method

Short = Annotated[str, Meta(min_length=1, max_length=3)]


@method
def label(
    display_name: Short = "a",
    roles: Annotated[tuple[Short, ...], Meta(max_length=2)] = (),
    minutes: Annotated[float, Meta(gt=0, le=1500)] = 1,
) -> None:
    """Takes arguments with limits."""


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (b'{"displayName": "long"}', "Display name is too long. The limit is 3 characters."),
        (b'{"displayName": ""}', "Display name cannot be empty."),
        (b'{"roles": ["long"]}', "An entry of roles is too long. The limit is 3 characters."),
        (b'{"roles": ["a", "b", "c"]}', "Roles has too many entries. The limit is 2."),
        (b'{"minutes": 0}', "Minutes must be more than 0."),
        (b'{"minutes": 1501}', "Minutes must be at most 1,500."),
        (b'{"minutes": "1"}', "label: Expected `float`, got `str` - at `$.minutes`."),
    ],
)
def test_a_limit_is_said_in_plain_words(arguments, message):
    with pytest.raises(InvalidInput) as refused:
        label.parse(arguments)
    assert refused.value.message == message
