"""How a model comes to be shown tools beyond the everyday ones.

Servers drop calls to names that a request did not declare. So a family is declared from the moment that the model
looks it up, calls one of its tools, or is told by a refusal to use one.
"""

import re
from collections.abc import Collection, Sequence
from itertools import chain

from botharness.core.database import Database
from botharness.core.errors import Refusal
from botharness.core.guest_use import Harmless
from botharness.core.records import to_json
from botharness.core.regex import lazy_regex
from botharness.core.services import Services
from botharness.core.tool import tool
from botharness.core.transaction import Reader
from botharness.engine.sessions.hooks import Briefer, Family, FamilyFilter, ToolSource
from botharness.engine.sessions.log import Result
from botharness.engine.sessions.store import Session
from botharness.engine.sessions.toolbox import UNKNOWN_TOOL, Toolboxes, ToolCall, spec_of
from botharness.models.interface import Call, ToolSpec

#: Of a larger family, such as a big MCP server, only the tools that are asked for are declared.
_LARGEST_WHOLE, _LONGEST_WHOLE = 20, 30_000
_MOST_MATCHES, _MOST_FAMILIES = 8, 2
_TOOL_NAME = lazy_regex(r"\b[a-z]+(?:_[a-z]+)+\b")


class ToolIndex(Briefer):
    """Names the tools that are not declared, or their family if it is large, but only where they are of use."""

    is_public = True

    def __init__(self, toolboxes: Toolboxes, filters: list[FamilyFilter]) -> None:
        self._toolboxes = toolboxes
        self._filters = filters

    def briefing(self, db: Reader, session: Session) -> str | None:
        useless = {family for each in self._filters for family in each.useless(db, session)}
        names = self._toolboxes[session.role].names_by_family
        usable = ([family] if len(tools) > 2 else tools for family, tools in names.items() if family not in useless)
        return f"Rarely needed, and loaded by tool_help: {', '.join(chain(*usable))}"


def implied_by(db: Reader, services: Services, session: Session, call: Call, result: Result) -> list[ToolSpec]:
    told = _TOOL_NAME.findall(result.content) if result.error not in (None, UNKNOWN_TOOL) else ()
    specs = _with_families({call.name, *told}, _families(db, services, session))
    called = services[Toolboxes][session.role].tools.get(call.name)
    needs_rare = called and result.error != "invalid-input" and any(name in called.rare for name in told)
    return [*specs, spec_of(called)] if called and needs_rare else specs


@tool(guests=Harmless)
async def tool_help(call: ToolCall, db: Database, services: Services, /, query: str) -> str:
    """Load another tool by its name."""
    words, toolbox, notes = re.findall(r"[\w-]+", query.lower()), call.toolbox, []
    if not {*toolbox.tools, *toolbox.names_by_family}.issuperset(words):
        for source in services[list[ToolSource]]:
            notes += await source.discover(call.session)
    families = db.read(_families, services, call.session)
    # Naming an everyday tool shows its rarer arguments.
    everyday = [spec_of(each) for each in toolbox.everyday if each.name in words]
    is_all_names = {name.lower() for each in families for name in each.names} >= set(words) - toolbox.tools.keys()
    found = _named(words, families) if is_all_names else _closest(words, families)
    if not (specs := everyday + _with_families(found, families)):
        topics = ", ".join(each.name for each in families)
        raise Refusal(
            UNKNOWN_TOOL, " ".join([f"No tool matches. Go on without one, or try a topic: {topics}.", *notes])
        )
    call.declare(*specs)
    others = [
        spec.name for each in families if found.intersection(each.names) for spec in each.specs if spec not in specs
    ]
    notes += [f"Ask by name for any of these: {', '.join(others)}"] * bool(others)
    return "\n".join([f"You can now call: {', '.join(spec.name for spec in specs)}", *notes])


def _families(db: Reader, services: Services, session: Session) -> list[Family]:
    offered = (family for source in services[list[ToolSource]] for family in source.offered(db, session))
    return [*services[Toolboxes][session.role].families, *offered]


def _with_families(names: Collection[str], families: Sequence[Family]) -> list[ToolSpec]:
    specs: list[ToolSpec] = []
    for family in families:
        if named := [spec for spec in family.specs if spec.name in names]:
            is_small = len(family.specs) <= _LARGEST_WHOLE and len(to_json(family.specs)) <= _LONGEST_WHOLE
            specs += family.specs if is_small else named
    return specs


def _named(words: Sequence[str], families: Sequence[Family]) -> set[str]:
    return {
        spec.name
        for family in families
        for place, spec in enumerate(family.specs)
        if spec.name.lower() in words or (family.name.lower() in words and place < _MOST_MATCHES)
    }


def _closest(words: Sequence[str], families: Sequence[Family]) -> set[str]:
    """The tools that have the most of the words, from the few families that come first by that measure."""
    stems = [word.removesuffix("s") for word in words if len(word) > 2]

    def score(family: Family, spec: ToolSpec) -> int:
        name, description = f"{family.name} {spec.name}".lower(), spec.description.lower()
        return 9 * (spec.name.lower() in words) + sum(3 * (stem in name) + (stem in description) for stem in stems)

    scored = ((score(family, spec), family.name, spec.name) for family in families for spec in family.specs)
    best = sorted((each for each in scored if each[0]), key=lambda each: -each[0])[:_MOST_MATCHES]
    first = list(dict.fromkeys(family for points, family, _ in best if 2 * points > best[0][0]))[:_MOST_FAMILIES]
    return {name for _, family, name in best if family in first}
