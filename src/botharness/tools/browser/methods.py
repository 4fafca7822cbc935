import asyncio
from typing import Literal

from botharness.bots.identity import store as bots
from botharness.bots.identity.store import Slug
from botharness.core.clock import Timestamp
from botharness.core.database import Database
from botharness.core.errors import InvalidInput, Refusal
from botharness.core.method import method
from botharness.core.records import Record
from botharness.core.services import Environment
from botharness.core.text import shorten
from botharness.core.transaction import Reader, Transaction
from botharness.tools.browser import store
from botharness.tools.browser.daily import DailyBrowser
from botharness.tools.browser.link import Level
from botharness.tools.browser.managed import ManagedBrowsers
from botharness.tools.browser.places import find_program
from botharness.tools.browser.rules import Rules, parse_address
from botharness.tools.browser.service import Browser
from botharness.tools.browser.store import BrowserChoice, Launch, ProfileName, TargetKind
from botharness.tools.gui import store as gui


class BrowserTab(Record, frozen=True):
    #: The viewer's `view`.
    id: str
    title: str
    url: str
    current: bool
    #: What a dialog says, while it waits for `browserTab` to accept or dismiss it.
    dialog: str | None = None
    #: Set if the dialog asks for text: the answer that it suggests.
    suggested_text: str | None = None


class SharedPage(Record, frozen=True):
    level: Level
    title: str
    url: str


class BrowserStatus(Record, frozen=True):
    choice: BrowserChoice
    #: In the managed browser.
    tabs: list[BrowserTab]
    #: In the Daily Browser, while it is connected.
    shared: SharedPage | None = None


class BrowserProfile(Record, frozen=True):
    name: str
    running: bool


class BrowserSettings(Record, frozen=True):
    launch: Launch
    places: list[str]
    profiles: list[BrowserProfile]
    connected: bool
    paired_at: Timestamp | None = None
    program: str | None = None
    #: Why no browser can be started on the Host.
    problem: str | None = None


class ExtensionCode(Record, frozen=True):
    #: The extension takes the Host's address, then `#`, then this.
    code: str


@method
def browser_status(db: Reader, managed: ManagedBrowsers, daily: DailyBrowser, /, slug: Slug) -> BrowserStatus:
    """Which browser a Bot uses, and its tabs there."""
    choice, tabs = store.choice_of(db, bots.get(db, slug).slug), managed.known_tabs(slug)
    if choice.target != "managed":
        link = daily.links.get(slug if choice.target == "tab" else None)
        return BrowserStatus(choice, [], SharedPage(link.level, link.title, link.url) if link else None)
    listed = [
        BrowserTab(
            tab.id,
            shorten(tab.title, 200),
            shorten(tab.url, 2000),
            bool(tabs and tab.id == tabs.current_id),
            shorten(tab.dialog.message, 1000) if tab.dialog else None,
            tab.dialog.default_value[:10_000] if tab.dialog and tab.dialog.type == "prompt" else None,
        )
        for tab in (tabs.open if tabs else ())
    ]
    return BrowserStatus(choice, listed)


@method
async def browser_choose(
    db: Database, browser: Browser, /, slug: Slug, target: TargetKind, profile: ProfileName = store.SHARED_PROFILE
) -> None:
    """Sets a Bot's browser: the `managed` one with a profile, or a `tab` or the whole `profile` of the Daily Browser.

    A change closes the Bot's tabs and ends its approvals.
    """
    if await db.write(store.choose, slug, BrowserChoice(target, profile)):
        await browser.close_tabs(slug)


@method
async def browser_go(
    db: Database, managed: ManagedBrowsers, rules: Rules, /, slug: Slug, url: str, tab_id: str | None = None
) -> None:
    """While a Bot is paused, opens a page in one of its managed tabs, or in a new one. The Bot's address rules hold."""
    db.read(_require_taken_over, slug)
    await rules.addresses_of(address := parse_address(url))
    with managed.in_use(slug):
        tabs = await managed.tabs_of(slug)
        tab = await tabs.find(tab_id) or await tabs.create()
        try:
            async with asyncio.timeout(30):
                await tab.send("Page.navigate", url=str(address))
        except TimeoutError as error:
            raise Refusal("timeout", "{host} did not answer in 30 seconds.", host=address.host) from error


@method
async def browser_tab(
    db: Database,
    managed: ManagedBrowsers,
    /,
    slug: Slug,
    tab_id: str,
    action: Literal["back", "close", "accept", "dismiss"],
    text: str | None = None,
) -> None:
    """While a Bot is paused, goes back in one of its managed tabs, closes it, or answers its dialog.

    `text` is the answer to a dialog that asks for one.
    """
    db.read(_require_taken_over, slug)
    tab = managed.open_tab(slug, tab_id)
    if action == "close":
        await tab.close()
    elif action == "back":
        await tab.send("Runtime.evaluate", expression="history.back()")
    else:
        await tab.answer_dialog(accept=action == "accept", text=text)
    await db.write(lambda tx: tx.emit(gui.HandChanged("browser")))


@method
def browser_settings(
    db: Reader, managed: ManagedBrowsers, daily: DailyBrowser, environment: Environment, /
) -> BrowserSettings:
    """How the managed browser starts, its profiles, and the paired Daily Browser."""
    program = problem = None
    try:
        program = find_program(environment)
    except Refusal as refusal:
        problem = refusal.sentence
    pairing = store.PAIRING.get(db)
    return BrowserSettings(
        launch=store.LAUNCH.get(db),
        places=[store.LOCAL, *managed.places],
        profiles=[BrowserProfile(*each) for each in managed.profiles().items()],
        connected=None in daily.links,
        paired_at=pairing.at if pairing else None,
        program=program,
        problem=problem,
    )


@method
async def browser_launch_set(db: Database, managed: ManagedBrowsers, /, place: str, window: bool) -> None:
    """Sets where the managed browser runs, and whether it has a window. A change stops it, and ends its approvals."""
    if place not in (places := [store.LOCAL, *managed.places]):
        raise InvalidInput("The place must be one of: {places}.", places=", ".join(places))
    if await db.write(store.set_launch, Launch(place, window)):
        await managed.stop_all("The Human changed how the browser runs, which closed its tabs.")


@method
async def browser_stop(db: Database, managed: ManagedBrowsers, /, profile: ProfileName, erase: bool = False) -> None:
    """Stops a profile's browser, and ends its Bots' approvals. `erase` also deletes its sign-ins and history."""
    await db.write(store.revoke_users, "managed", profile)
    await (managed.erase(profile) if erase else managed.stop(profile, "The Human stopped the browser."))


@method
def browser_lend(db: Reader, daily: DailyBrowser, /, slug: Slug, level: Literal["read", "control"]) -> ExtensionCode:
    """A code with which the extension shares one page with a Bot. It works once, within five minutes."""
    gui.require_access(db, slug, "browser")
    if store.choice_of(db, slug).target != "tab":
        raise InvalidInput("Choose a shared tab as this Bot's browser first.")
    return ExtensionCode(daily.new_code(level, slug))


@method
def browser_return(tx: Transaction, /, slug: Slug) -> None:
    """Takes a shared page back. The tab stays open."""
    gui.revoke(tx, "browser", bots.get(tx, slug).slug)


@method
def browser_pair(daily: DailyBrowser, /) -> ExtensionCode:
    """A code with which the extension pairs its whole browser profile. It works once, within five minutes."""
    return ExtensionCode(daily.new_code("profile", None))


@method
async def browser_unpair(daily: DailyBrowser, /) -> None:
    """Forgets the paired browser profile, and disconnects it."""
    await daily.unpair()


def _require_taken_over(db: Reader, slug: Slug) -> None:
    gui.require_access(db, slug, "browser")
    if store.choice_of(db, slug).target != "managed" or not gui.is_paused_for(db, "browser", slug):
        raise Refusal("not-paused", "Take over the Bot's managed browser first.")
