from botharness.core.feature import Feature
from botharness.tools.gui import schema
from botharness.tools.gui.guard import DeviceGuard
from botharness.tools.gui.offers import Offers
from botharness.tools.gui.owner import OWNER
from botharness.tools.gui.viewer import Viewer

FEATURE = Feature(
    title="Browser and Computer Access",
    migrations=schema.MIGRATIONS,
    services=[DeviceGuard, Offers, Viewer],
    owner=OWNER,
)
