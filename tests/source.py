"""The product's modules, for tests that hold the source to a rule."""

import ast
from functools import cache
from importlib import import_module
from pathlib import Path

import botharness

ROOT = Path(botharness.__file__).parent


@cache
def modules():
    """The syntax tree of each, by a name such as `chat.messaging.inbox`."""
    files = sorted(ROOT.rglob("*.py"))
    return {".".join(file.relative_to(ROOT).with_suffix("").parts): ast.parse(file.read_bytes()) for file in files}


def value_of(module, node):
    """What an expression means at the top of its module, or None if it needs a local variable."""
    try:
        return eval(ast.unparse(node), vars(import_module(f"botharness.{module}")))
    except NameError:
        return None
