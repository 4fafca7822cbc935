"""`@tool`: a feature's function, offered to a model."""

import inspect
from collections.abc import Callable, Collection
from functools import cached_property
from typing import Any

import msgspec
from msgspec import Meta

from botharness.core.arguments import fixed, renamed
from botharness.core.errors import InvalidInput
from botharness.core.guest_use import GuestUse
from botharness.core.operation import Operation

ForGuests = Callable[..., GuestUse | None]


class Tool(Operation):
    def __init__(
        self,
        function: Callable[..., Any],
        family: str | None,
        effects: bool,
        listed: bool,
        rare: Collection[str],
        guests: ForGuests | None,
    ) -> None:
        super().__init__(function)
        self.family = family
        self.effects = effects
        self.listed = listed
        self.rare = rare
        self._guests = guests
        self._guests_need = inspect.signature(guests).parameters.keys() if guests else set[str]()
        if guests and (unknown := self._guests_need - inspect.signature(function).parameters.keys()):
            raise TypeError(f"`guests` names {', '.join(sorted(unknown))}, which {self.name} does not take.")

    def guest_use(self, arguments: msgspec.Struct) -> GuestUse | None:
        """None if a guest may not make this call without the owner."""
        return self._guests(**{name: getattr(arguments, name) for name in self._guests_need}) if self._guests else None

    @cached_property
    def parameters(self) -> dict[str, Any]:
        """The JSON Schema of the arguments, without references and as small as it can be: it is in every request."""
        (schema,), definitions = msgspec.json.schema_components([self.arguments], ref_template="{name}")
        return _compact(schema, definitions)

    def parse(self, arguments: dict[str, Any]) -> msgspec.Struct:
        names, required = self.parameters["properties"], self.parameters.get("required", ())
        given = fixed(arguments, self.parameters)
        # Models fill in an argument that they mean to leave out, with something empty.
        given = {name: value for name, value in given.items() if name in required or value not in (None, "")}
        given = fixed(renamed(given, self.parameters), self.parameters)
        try:
            return msgspec.convert(given, self.arguments, strict=False)
        except msgspec.ValidationError as error:
            optional = [name for name in names if name not in required and (name in given or name not in self.rare)]
            takes = f"{self.name} needs {', '.join(required) or 'no arguments'}"
            raise InvalidInput(f"{error}. {takes}{'; optional: ' * bool(optional)}{', '.join(optional)}.") from error


def tool(
    *,
    family: str | None = None,
    effects: bool = False,
    listed: bool = True,
    rare: Collection[str] = (),
    guests: ForGuests | None = None,
) -> Callable[[Callable[..., Any]], Tool]:
    """Declares a model tool.

    A plain function runs inside the transaction that records its result, so it happens exactly once.
    A coroutine runs outside; with `effects`, its start is recorded first and a crash never repeats it.
    A tool with no `family` is declared in every request, with the first paragraph of its docstring and without its
    `rare` arguments, which small models fill with guesses. The rest is found through `tool_help`.
    One that is not `listed` is told of only by a `ToolSource`, to the Sessions that may use it.
    `guests` takes some of the tool's arguments, by name, and says what that call reaches. Without it, every call for a
    guest needs the owner's approval.
    """
    return lambda function: Tool(function, family, effects, listed, rare, guests)


def described(text: str) -> Meta:
    """For `Annotated`: what a model is told of one argument."""
    return Meta(description=text)


def _compact(schema: dict[str, Any], definitions: dict[str, Any]) -> dict[str, Any]:
    schema = dict(schema)
    if "$ref" in schema:
        schema |= definitions[schema.pop("$ref")]
    if len(options := [option for option in schema.get("anyOf", ()) if option != {"type": "null"}]) == 1:
        del schema["anyOf"]
        schema |= _compact(options[0], definitions)
    if "enum" in schema:
        schema["type"] = "string"
    if "items" in schema:
        schema["items"] = _compact(schema["items"], definitions)
    if "properties" in schema:
        schema["properties"] = {name: _compact(part, definitions) for name, part in schema["properties"].items()}
    for noise in ("title", "additionalProperties", "minLength"):
        schema.pop(noise, None)
    for optional in ("default", "required"):
        if not schema.get(optional):
            schema.pop(optional, None)
    return schema
