from botharness.core.feature import Feature
from botharness.core.owner import Owner
from botharness.engine.sessions.role_names import EVERY_ROLE
from botharness.tools.browser import store, tools
from botharness.tools.browser.daily import DailyBrowser
from botharness.tools.browser.downloads import Downloads
from botharness.tools.browser.managed import ManagedBrowsers
from botharness.tools.browser.rendering import SignedOutRenderer
from botharness.tools.browser.rules import Rules
from botharness.tools.browser.service import Browser, orphan_profile

FEATURE = Feature(
    title="The Browser",
    migrations=store.MIGRATIONS,
    services=[Rules, Downloads, ManagedBrowsers, DailyBrowser, Browser, SignedOutRenderer],
    tools={tools: EVERY_ROLE},
    owner=Owner(
        restore=lambda tx, _: store.set_pairing(tx, None), delete_bot=lambda tx, _, slug: orphan_profile(tx, slug)
    ),
)
