"""The settings that a Bot may propose. Each checks a value, and says what would change and by which command."""

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

import msgspec
from msgspec.structs import replace

from botharness.agent.schedules.zone_methods import time_zone_set
from botharness.agent.usage import caps
from botharness.app.setup.proposals import Change
from botharness.bots.identity import store as bots
from botharness.bots.identity.methods import Description, DisplayName
from botharness.bots.identity.store import Slug
from botharness.core import time_zone
from botharness.core.errors import InvalidInput, NotFound
from botharness.core.sentences import Sentence
from botharness.core.text import label, require_name, shorten
from botharness.core.transaction import Reader, Transaction
from botharness.tools.gui import store as gui
from botharness.tools.gui.device import DeviceName
from botharness.tools.gui.methods import hand_access_set
from botharness.tools.mcp import store as mcp
from botharness.tools.web import store as web_store

_NONE = ("", "none", "off")
_SWITCH = dict.fromkeys(("on", "true", "yes", "enable", "enabled"), True) | dict.fromkeys(
    ("off", "false", "no", "disable", "disabled"), False
)


class Proposable(NamedTuple):
    #: What its value is, for the model.
    takes: str
    change: Callable[[Reader, Slug, str], Change]


def _time_zone(db: Reader, slug: Slug, value: str) -> Change:
    old, new = time_zone.of_human(db).key, time_zone.named(value).key
    apply = partial(time_zone_set.function, time_zone=new)
    return Change(
        Sentence("change your time zone"),
        Sentence("Time zone"),
        old,
        new,
        apply,
        always=Sentence("changes to your time zone"),
    )


def _name(db: Reader, slug: Slug, value: str) -> Change:
    old, name = bots.get(db, slug).identity, require_name(_checked(value, DisplayName), Sentence("Bot"))
    apply = partial(bots.set_identity, slug=slug, identity=replace(old, display_name=name))
    return Change(
        Sentence("change my name"),
        Sentence("Name"),
        f"“{old.display_name}”",
        f"“{name}”",
        apply,
        always=Sentence("changes to my name"),
    )


def _description(db: Reader, slug: Slug, value: str) -> Change:
    old, text = bots.get(db, slug).identity, label(_checked(value, Description))
    apply = partial(bots.set_identity, slug=slug, identity=replace(old, description=text))
    before, after = f"“{old.description}”", f"“{text}”"
    return Change(
        Sentence("change my description"),
        Sentence("Description"),
        before,
        after,
        apply,
        always=Sentence("changes to my description"),
    )


def _access(device: DeviceName, name: str, db: Reader, slug: Slug, value: str) -> Change:
    on = _is_on(value)
    apply = partial(hand_access_set.function, slug=slug, hand=device, access=on)
    return _switch(Sentence("my {name}", name=name), name, gui.has_access(db, slug, device), on, apply)


def _free_fetching(db: Reader, slug: Slug, value: str) -> Change:
    on = _is_on(value)
    apply = partial(web_store.set_free, slug=slug, free=on)
    what = Sentence("fetching from any site without asking")
    return _switch(what, Sentence("Fetch without asking"), web_store.is_free(db, slug), on, apply)


def _mcp_server(on: bool, db: Reader, slug: Slug, value: str) -> Change:
    saved = {server.name: server for server in mcp.every(db)}
    if not (server := saved.get(value)):
        advice = "Only the Human can add one, in Settings > MCP servers."
        raise NotFound(f"There is no MCP server {shorten(value, 60)!r}. Saved: {', '.join(saved) or 'none'}. {advice}")
    apply = partial(mcp.set_enabled, slug=slug, name=server.name, enabled=on)
    was_on = server.name in mcp.enabled_for(db, slug)
    return _switch(
        Sentence("my MCP server {name}", name=server.name), f"{server.name} ({server.summary})", was_on, on, apply
    )


def _daily_cap(db: Reader, slug: Slug, value: str) -> Change:
    cap = caps.get(db, slug)
    dollars = None if value.lower() in _NONE else round(_checked(value.removeprefix("$"), caps.Dollars), 2)
    before, after = (f"${each:,.2f}" if each else Sentence("none") for each in (cap and cap.dollars, dollars))
    apply = partial(caps.put, slug=slug, dollars=dollars)
    return Change(Sentence("change my daily spending cap"), Sentence("Daily cap"), before, after, apply)


#: Nothing that takes a key, and nothing that opens the Host's files or lifts the sandbox.
SETTINGS = {
    "time_zone": Proposable("the Human's, such as Europe/Berlin", _time_zone),
    "name": Proposable("your new name", _name),
    "description": Proposable("your new description", _description),
    "browser": Proposable("on or off", partial(_access, "browser", Sentence("Browser Access"))),
    "computer": Proposable("on or off", partial(_access, "computer", Sentence("Computer Access"))),
    "web_fetch_without_asking": Proposable("on or off", _free_fetching),
    "enable_mcp_server": Proposable("a saved server's name", partial(_mcp_server, True)),
    "disable_mcp_server": Proposable("a saved server's name", partial(_mcp_server, False)),
    "daily_cap": Proposable("US dollars, or none", _daily_cap),
}
CHOICES = "; ".join(f"{name}: {each.takes}" for name, each in SETTINGS.items())


def change_of(db: Reader, slug: Slug, setting: str, value: str) -> Change:
    if not (proposable := SETTINGS.get(setting)):
        advice = "The Human changes anything else in the web app, and the manual tool says where."
        raise InvalidInput(f"{shorten(setting, 60)!r} cannot be proposed. These can: {CHOICES}. {advice}")
    try:
        return proposable.change(db, slug, value.strip())
    except msgspec.ValidationError as error:
        raise InvalidInput(f"{error}. {setting} takes: {proposable.takes}.") from error


def _checked(value: str, kind: Any) -> Any:
    return msgspec.convert(value, kind, strict=False)


def _is_on(value: str) -> bool:
    if value.lower() not in _SWITCH:
        raise InvalidInput("The value must be on or off.")
    return _SWITCH[value.lower()]


def _switch(what: str, name: str, was_on: bool, on: bool, apply: Callable[[Transaction], object]) -> Change:
    before, after = (Sentence("on") if each else Sentence("off") for each in (was_on, on))
    return Change(
        Sentence("turn on {what}", what=what) if on else Sentence("turn off {what}", what=what),
        name,
        before,
        after,
        apply,
    )
