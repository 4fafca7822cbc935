"""What the Human has decided about the Browser."""

from typing import Annotated, Literal

from msgspec import Meta

from botharness.bots.identity import store as bots
from botharness.bots.identity.store import Slug
from botharness.core.clock import Timestamp
from botharness.core.migrations import Migration
from botharness.core.records import Record
from botharness.core.settings import Setting
from botharness.core.transaction import Reader, Transaction
from botharness.tools.gui import store as gui

MIGRATIONS = [
    Migration(
        1,
        """
        -- A Bot with no row uses the managed browser's shared profile.
        CREATE TABLE browser_choices (
            bot_slug TEXT PRIMARY KEY REFERENCES bots,
            target TEXT NOT NULL,
            profile TEXT NOT NULL
        ) STRICT, WITHOUT ROWID;
        """,
    )
]

SHARED_PROFILE = "shared"
LOCAL = "local"

#: `tab` and `profile` are in the Human's Daily Browser.
TargetKind = Literal["managed", "tab", "profile"]
#: It names a folder.
ProfileName = Annotated[str, Meta(pattern=r"^[a-z0-9][a-z0-9-]{0,39}\Z")]


class BrowserChoice(Record, frozen=True):
    target: TargetKind
    profile: str


class Launch(Record, frozen=True):
    #: `local`, or the name of a `Place`.
    place: str
    #: On the Host's own screen.
    window: bool


class Pairing(Record, frozen=True):
    token_hash: str
    origin: str
    at: Timestamp


LAUNCH = Setting[Launch]("browser.launch", Launch, Launch(LOCAL, window=False))
PAIRING = Setting[Pairing | None]("browser.pairing", Pairing | None, None)


def choice_of(db: Reader, slug: Slug) -> BrowserChoice:
    row = db.row("SELECT target, profile FROM browser_choices WHERE bot_slug = ?", (slug,))
    return BrowserChoice(*row or ("managed", SHARED_PROFILE))


def choose(tx: Transaction, slug: Slug, choice: BrowserChoice) -> bool:
    """Returns whether that is a change."""
    if changed := choice != choice_of(tx, bots.get(tx, slug).slug):
        tx.execute("INSERT OR REPLACE INTO browser_choices VALUES (?, ?, ?)", (slug, choice.target, choice.profile))
        gui.revoke(tx, "browser", slug)
    return changed


def users_of(db: Reader, profile: str) -> list[Slug]:
    return [bot.slug for bot in bots.every(db) if choice_of(db, bot.slug).profile == profile]


def is_started_on_host(db: Reader) -> bool:
    """Whether any Bot needs a browser to be installed."""
    targets = {choice_of(db, slug).target for slug in gui.with_access(db, "browser")}
    return "managed" in targets and LAUNCH.get(db).place == LOCAL


def revoke_users(tx: Transaction, target: TargetKind, profile: str | None = None) -> None:
    for slug in gui.with_access(tx, "browser"):
        choice = choice_of(tx, slug)
        if choice.target == target and profile in (None, choice.profile):
            gui.revoke(tx, "browser", slug)
    tx.emit(gui.HandChanged("browser"))


def set_pairing(tx: Transaction, pairing: Pairing | None) -> None:
    PAIRING.set(tx, pairing)
    revoke_users(tx, "profile")


def set_launch(tx: Transaction, launch: Launch) -> bool:
    """Returns whether that is a change."""
    if changed := launch != LAUNCH.get(tx):
        LAUNCH.set(tx, launch)
        revoke_users(tx, "managed")
    return changed
