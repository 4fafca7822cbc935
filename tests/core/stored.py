"""What stored data depends on and does not hold: each migration, and each default that stored JSON leaves out.

    python -m tests.core.stored

adds what is new to `stored.txt`, and drops what is gone. It never changes a line.
"""

import ast
import hashlib
from pathlib import Path

import msgspec
from msgspec import inspect

from botharness.app.host import MIGRATIONS
from botharness.core.records import to_json
from tests.source import modules, value_of

FILE = Path(__file__).with_suffix(".txt")


def recorded():
    return dict(line.split(" = ", 1) for line in FILE.read_text("utf-8").splitlines())


def current():
    return generations() | defaults(decoded_types())


def generations():
    """A step that is a function counts by its name, so that its code can follow the modules that it imports."""
    steps = {}
    for generation, change in MIGRATIONS:
        text = " ".join(change.split()) if isinstance(change, str) else change.__name__
        steps.setdefault(f"generation {generation}", []).append(text)
    return {name: hashlib.sha256(to_json(sorted(own)).encode()).hexdigest()[:16] for name, own in steps.items()}


def decoded_types():
    """Every type that is read from JSON: by `decode(..., type=T)`, `Decoder(T)` or `Setting(name, T, ...)`."""
    for module, tree in modules().items():
        for call in (node for node in ast.walk(tree) if isinstance(node, ast.Call)):
            called = call.func.value if isinstance(call.func, ast.Subscript) else call.func
            match getattr(called, "attr", None) or getattr(called, "id", None):
                case "decode":
                    kinds = [each.value for each in call.keywords if each.arg == "type"]
                case "Decoder":
                    kinds = call.args[:1]
                case "Setting":
                    kinds = call.args[1:2]
                case _:
                    kinds = []
            yield from filter(None, (value_of(module, kind) for kind in kinds))


def defaults(kinds):
    found, seen, waiting = {}, set(), list(inspect.multi_type_info(list(kinds)))
    while waiting:
        info = waiting.pop()
        if isinstance(info, tuple):
            waiting += info
        elif isinstance(info, inspect.Type | inspect.Field) and id(info) not in seen:
            seen.add(id(info))
            waiting += msgspec.structs.astuple(info)
            if isinstance(info, inspect.StructType) and info.cls.__struct_config__.omit_defaults:
                module = info.cls.__module__.removeprefix("botharness.")
                for field in info.fields:
                    default = field.default_factory() if callable(field.default_factory) else field.default
                    if default is not msgspec.NODEFAULT:
                        found[f"{module}.{info.cls.__name__}.{field.encode_name}"] = to_json(default)
    return found


if __name__ == "__main__":
    before = recorded()
    FILE.write_text("".join(f"{key} = {before.get(key, now)}\n" for key, now in sorted(current().items())), "utf-8")
