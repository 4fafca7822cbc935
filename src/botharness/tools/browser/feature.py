from botharness.core.feature import Feature
from botharness.engine.sessions.role_names import EVERY_ROLE
from botharness.tools.browser import store, tools
from botharness.tools.browser.daily import DailyBrowser
from botharness.tools.browser.downloads import Downloads
from botharness.tools.browser.managed import ManagedBrowsers
from botharness.tools.browser.rules import Rules
from botharness.tools.browser.service import Browser

FEATURE = Feature(
    title="The Browser",
    migrations=store.MIGRATIONS,
    services=[Rules, Downloads, ManagedBrowsers, DailyBrowser, Browser],
    tools={tools: EVERY_ROLE},
)
