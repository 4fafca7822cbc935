"""Installed packages that extend the Host, found through the entry-point group `botharness`."""

import logging
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cache
from importlib import import_module
from importlib.metadata import EntryPoint, entry_points
from typing import Any, TypeVar

import pluggy

logger = logging.getLogger(__name__)

T = TypeVar("T")

GROUP = "botharness"
_hookspec = pluggy.HookspecMarker(GROUP)
hookimpl = pluggy.HookimplMarker(GROUP)


class Hooks:
    @_hookspec
    def tools(self) -> Sequence[object] | None:
        """The `@tool`s that the plugin gives to every Session. Each needs a `family`."""

    @_hookspec
    def model_providers(self) -> Sequence[object] | None:
        """The `botharness.models.providers.Provider`s that the plugin adds."""

    @_hookspec
    def im_platforms(self) -> Sequence[object] | None:
        """The `botharness.im.platform.Platform`s that the plugin adds. It must not import their SDKs."""

    @_hookspec
    def output_committed(self, output: object) -> None:
        """A Bot's message is on disk. `output` is a `botharness.plugins.events.Output`."""

    @_hookspec
    def activity(self, activity: object, details: object) -> None:
        """What the Bots do has changed. These are an `Activity` and a `Details` of `botharness.plugins.events`."""


@dataclass
class Plugin:
    """Its hooks are called one plugin at a time, so that a failure has a name and stops no other."""

    name: str
    version: str = ""
    #: Empty if it could not be loaded.
    hooks: dict[str, pluggy.HookCaller] = field(default_factory=dict)
    #: The names of what was accepted from it, by hook.
    adds: dict[str, list[str]] = field(default_factory=dict)
    problems: list[str] = field(default_factory=list)

    def offer(self, hook: str, kind: type[T], accept: Callable[[T], str]) -> None:
        if hook not in self.hooks:
            return
        self.adds[hook] = []
        with self.excused(f"Its hook {hook} was skipped"):
            for each in _answers(self.hooks[hook]):
                with self.excused(f"One of its {hook} was skipped"):
                    if not isinstance(each, kind):
                        raise TypeError(f"it is a {type(each).__name__}, not a {kind.__name__}")
                    self.adds[hook].append(accept(each))

    @contextmanager
    def excused(self, consequence: str) -> Iterator[None]:
        try:
            yield
        except (Exception, SystemExit) as error:
            if (problem := f"{consequence}: {type(error).__name__}: {error}") not in self.problems:
                self.problems.append(problem)
                logger.warning("Plugin %s: %s", self.name, problem, exc_info=error)


def installed() -> list[Plugin]:
    """Each is loaded once in a process."""
    return _load(tuple(sys.path))


def offer(hook: str, kind: type[T], accept: Callable[[T], str]) -> None:
    """Gives `accept` each thing that a plugin returns from `hook`. It returns the thing's name, or raises."""
    for plugin in installed():
        plugin.offer(hook, kind, accept)


@cache
def _load(_search_path: tuple[str, ...]) -> list[Plugin]:
    plugins: list[Plugin] = []
    for entry in sorted(entry_points(group=GROUP), key=lambda entry: entry.name):
        plugins.append(plugin := Plugin(entry.name, entry.dist.version if entry.dist else ""))
        with plugin.excused("It was skipped"):
            plugin.hooks = _hooks_of(_only(entry).load())
    return plugins


def collect(hook: str, built_in: Iterable[str]) -> list[Any]:
    """What the `built_in` modules return from one hook, then what plugins add of the same class under other ids."""
    found = {each.id: each for module in built_in for each in _answers(_hooks_of(import_module(module))[hook])}

    def accept(each: Any) -> str:
        if found.setdefault(each.id, each) is not each:
            raise ValueError(f"the id {each.id!r} is taken")
        return str(each.id)

    offer(hook, type(next(iter(found.values()))), accept)
    return list(found.values())


def _only(entry: EntryPoint) -> EntryPoint:
    """The allowlist goes by name, so neither of two packages may have one that both claim."""
    if len(entry_points(group=GROUP, name=entry.name)) > 1:
        raise ValueError("several packages have a plugin of this name")
    return entry


def _hooks_of(module: object) -> dict[str, pluggy.HookCaller]:
    manager = pluggy.PluginManager(GROUP)
    manager.add_hookspecs(Hooks)
    manager.register(module)
    manager.check_pending()
    return {hook.name: hook for hook in manager.get_hookcallers(module) or ()}


def _answers(hook: pluggy.HookCaller) -> list[Any]:
    return [each for answer in hook() for each in answer]
