"""Every bridge method, tool and command, as the product declares them, each as a function that takes one measure."""

from fnmatch import fnmatchcase
from functools import partial
from typing import Literal, get_args, get_origin

import click
import msgspec

from benchmarks.width import cases
from botharness.app.host import METHODS, TOOLBOXES
from botharness.cli import main


def declared():
    """Yields each case's kind, its name, and either a function of the samples or the reason that it is not timed."""
    tools = {name: tool for toolbox in TOOLBOXES.values() for name, tool in toolbox.tools.items()}
    for kind, measure, declarations, table in (
        ("method", _method, {method.name: method for method in METHODS}, cases.METHODS),
        ("tool", _tool, tools, cases.TOOLS),
        ("command", _command, dict(_commands(main)), cases.COMMANDS),
    ):
        assert not (stale := {name.partition(",")[0] for name in table} - set(declarations)), f"Gone: {stale}"
        for name, declaration in declarations.items():
            for case in (name, *(each for each in table if each.startswith(f"{name},"))):
                yield kind, case, _reason(name) or partial(measure, name, declaration, table.get(case, {}))


def _reason(name):
    for patterns, reason in cases.NOT_TIMED.items():
        if any(fnmatchcase(name, pattern) for pattern in patterns.split()):
            return reason
    return None


def _commands(group, words=()):
    for name, command in group.commands.items():
        if isinstance(command, click.Group):
            yield from _commands(command, (*words, name))
        else:
            yield " ".join((*words, name)), command


def _arguments(operation, case, samples):
    given = case(samples) if callable(case) else case
    return {
        field.encode_name: given[field.name] if field.name in given else _sample(samples, field.name, field.type)
        for field in msgspec.structs.fields(operation.arguments)
        if field.required or field.name in given
    }


def _sample(samples, name, kind=None):
    if get_origin(kind) is Literal:
        return get_args(kind)[0]
    return True if kind is bool else getattr(samples, name)


def _method(name, method, case, samples):
    arguments = _arguments(method, case, samples)
    return samples.stage.measure(lambda: samples.call(name, **arguments))


def _tool(name, tool, case, samples):
    return samples.stage.use(name, _arguments(tool, case, samples), in_assignment=name in cases.IN_ASSIGNMENT)[1]


def _command(name, command, case, samples):
    words = case(samples) if callable(case) else case
    if isinstance(given := words, dict):
        needed = [each.name for each in command.params if each.required]
        words = [given[each] if each in given else _sample(samples, each) for each in needed]
    return samples.stage.measure(lambda: samples.command_line(*name.split(), *words))
