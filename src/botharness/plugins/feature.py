from botharness.core.feature import Feature
from botharness.core.owner import Owner
from botharness.plugins import store
from botharness.plugins.service import PluginEvents

FEATURE = Feature(
    title="Plugins",
    migrations=store.MIGRATIONS,
    services=[PluginEvents],
    owner=Owner(restore=lambda tx, _: store.ALLOWED.set(tx, [])),
)
