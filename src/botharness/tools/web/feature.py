from botharness.core.feature import Feature
from botharness.engine.sessions.role_names import EVERY_ROLE
from botharness.tools.web import store, tools
from botharness.tools.web.fetching import Fetcher
from botharness.tools.web.owner import OWNER
from botharness.tools.web.search import Searcher
from botharness.tools.web.sites import GivenUrls

FEATURE = Feature(
    title="The web",
    migrations=store.MIGRATIONS,
    services=[Fetcher, GivenUrls, Searcher],
    tools={tools: EVERY_ROLE},
    owner=OWNER,
)
