"""A slip in a call's arguments is fixed where it has one meaning, and refused where it has not."""

import json
import random

import msgspec
import pytest

from botharness.core.arguments import as_object, fixed
from botharness.core.errors import InvalidInput
from botharness.core.tool import tool
from botharness.engine.files.tools import edit, read, write
from botharness.models.interface import Call


class Item(msgspec.Struct):
    text: str
    count: int = 1


@tool()
def pack(label: str, items: list[Item], tags: list[str] | None = None, size: int = 3, urgent: bool = False) -> str:
    """Pack a box."""
    return label


def parsed(which, **arguments):
    given = msgspec.to_builtins(which.parse(arguments))
    return {name: value for name, value in given.items() if value is not None}


@pytest.mark.parametrize("seed", range(40))
def test_however_the_arguments_are_quoted_or_wrapped_they_mean_the_same(seed):
    rng = random.Random(seed)
    label = rng.choice(["12", "null", "", "[1]", '{"a": 1}', "true", "好"])
    meant = {"label": label, "items": [{"text": label, "count": 2}], "tags": ["a"], "size": 7, "urgent": True}
    slips = {
        "items": [json.dumps(meant["items"]), meant["items"][0], [json.dumps(meant["items"][0])]],
        "tags": ['["a"]', "a"],
        "size": ["7"],
        "urgent": ["true", "True"],
    }
    written = {name: rng.choice([value, *slips.get(name, ())]) for name, value in meant.items()}
    written = rng.choice([written, {"arguments": written}, {"parameters": json.dumps(written)}])
    encoded = rng.choice([json.dumps(written), json.dumps(json.dumps(written))])
    assert parsed(pack, **json.loads(Call.checked("1", "pack", encoded, cut_off=False).arguments)) == meant


@pytest.mark.parametrize("empty", [None, "", "null", "None", 0, [], {}])
def test_an_empty_value_for_an_optional_argument_leaves_it_out(empty):
    assert parsed(read, path="a", offset=empty, limit=empty) == {"path": "a", "offset": 1}


def test_an_empty_value_for_a_required_argument_is_kept():
    assert parsed(write, path="a", content="") == {"path": "a", "content": "", "append": False}


def test_arguments_by_a_like_name_are_taken():
    assert parsed(read, filename="a")["path"] == "a"
    assert parsed(write, filePath="a", text="b") == {"path": "a", "content": "b", "append": False}
    assert parsed(edit, file_path="a", new_string="c", old_string="b") == parsed(edit, path="a", old="b", new="c")


@pytest.mark.parametrize(
    ("which", "arguments"),
    [
        (write, {"path": "a", "encoding": "utf-8"}),
        (write, {"path": "a", "content": "b", "mode": "append"}),
        (edit, {"path": "a", "old": "b", "reason": "A typo"}),
        (pack, {"label": "a", "items": "[{"}),
    ],
)
def test_what_could_mean_something_else_is_refused_with_what_the_tool_needs(which, arguments):
    with pytest.raises(InvalidInput, match=which.parameters["required"][0]):
        which.parse(arguments)


@pytest.mark.parametrize(
    ("schema", "value"),
    [
        ({"type": "integer", "minimum": 0, "exclusiveMinimum": False}, 0),
        ({"type": "string", "enum": ["none", "all"]}, "none"),
        ({"type": ["string", "null"]}, None),
        ({"anyOf": [{"type": "string"}, {"type": "array"}]}, "[1]"),
        ({"type": "array"}, []),
        ({"type": "number"}, 3),
        ({}, "null"),
        (True, ""),
    ],
)
def test_a_value_that_the_schema_takes_is_never_changed(schema, value):
    assert fixed({"a": value}, {"properties": {"a": schema}}) == {"a": value}


@pytest.mark.parametrize("seed", range(10))
def test_no_schema_however_odd_breaks_the_fixing(seed):
    rng = random.Random(seed)
    keys = ["type", "properties", "items", "required", "anyOf", "oneOf", "allOf", "enum", "minimum", "a"]

    def anything(depth):
        if not depth or rng.random() < 0.3:
            return rng.choice([None, True, 0, 1.5, "", "a", "[0]", "object", "array", "string", "integer"])
        return rng.choice([[anything(depth - 1)], {key: anything(depth - 1) for key in rng.sample(keys, 4)}])

    for _ in range(100):
        schema = as_object({key: anything(4) for key in rng.sample(keys, 4)})
        given = {key: anything(2) for key in keys}
        assert fixed(given, schema).keys() <= given.keys()
