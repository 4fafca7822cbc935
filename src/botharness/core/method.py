"""`@method`: a feature's function, offered on the bridge."""

import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from importlib import import_module
from pathlib import Path
from typing import Any

import msgspec

from botharness.core.database import Database
from botharness.core.errors import InvalidInput, Refusal
from botharness.core.limits import past_limit
from botharness.core.operation import Operation
from botharness.core.records import Empty
from botharness.core.services import Services
from botharness.core.transaction import Reader, Transaction


class Method(Operation):
    _rename = "camel"

    def __init__(self, function: Callable[..., Any], name: str | None = None) -> None:
        super().__init__(function)
        first, *rest = function.__name__.split("_")
        self.name = name or first + "".join(word.title() for word in rest)

    @property
    def result(self) -> Any:
        return super().result or Empty

    def parse(self, raw: bytes | msgspec.Raw) -> msgspec.Struct:
        try:
            return msgspec.json.decode(raw, type=self.arguments)
        except (msgspec.DecodeError, UnicodeError) as error:
            if str(error).startswith("Object contains unknown field"):
                raise Refusal("gateway/arguments-invalid", f"{self.name}: {error}.") from error
            raise past_limit(error) or InvalidInput(f"{self.name}: {error}.") from error

    async def call(self, services: Services, arguments: msgspec.Struct) -> Any:
        value = await self._run(services, arguments)
        return Empty() if self.result is Empty else value

    async def _run(self, services: Services, arguments: msgspec.Struct) -> Any:
        db = services[Database]
        if Transaction in self.needs:
            return await db.write(lambda tx: self.invoke(services, {Transaction: tx}, arguments))
        if Reader in self.needs:
            return db.read(lambda reader: self.invoke(services, {Reader: reader}, arguments))
        value = self.invoke(services, {}, arguments)
        return await value if self.is_async else value


class Methods:
    """Those of all features, imported one feature after another, and only as far as the calls so far have needed."""

    def __init__(self, packages: Iterable[str]) -> None:
        self.imported: dict[str, Method] = {}
        self._remaining = deque(packages)
        self._importing = threading.Lock()

    def __iter__(self) -> Iterator[Method]:
        self.look_for(None)
        return iter(self.imported.values())

    def look_for(self, name: str | None) -> Method | None:
        """It may import, so call it on a thread."""
        with self._importing:
            while self._remaining and name not in self.imported:
                self.imported |= {each.name: each for each in declared_by(self._remaining[0])}
                self._remaining.popleft()
        return self.imported.get(name or "")


def declared_by(package: str) -> list[Method]:
    (folder,) = import_module(package).__path__
    files = [*Path(folder).glob("methods.py"), *sorted(Path(folder).glob("*_methods.py"))]
    return Method.declared_in(*(import_module(f"{package}.{file.stem}") for file in files))


def method(function: Callable[..., Any]) -> Method:
    """Publishes a function on the bridge under its name in camelCase.

    One that takes a `Transaction` runs as a command, and one that takes a `Reader` as a query. One that returns None
    answers with an empty object.
    """
    return Method(function)


def method_named(name: str) -> Callable[[Callable[..., Any]], Method]:
    """`method`, for a name that Python has taken."""
    return lambda function: Method(function, name)
