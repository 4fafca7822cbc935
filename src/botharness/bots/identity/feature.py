from botharness.bots.identity import schema
from botharness.bots.identity.closer import Closer
from botharness.bots.identity.directory import Directory
from botharness.bots.identity.hooks import IdentityBriefer, NotActive
from botharness.bots.identity.registry import Registry, choose_another_default
from botharness.core.feature import Feature
from botharness.core.owner import Owner

FEATURE = Feature(
    title="Bots",
    migrations=schema.MIGRATIONS,
    services=[Registry, Directory, Closer, NotActive, IdentityBriefer],
    owner=Owner(delete_bot=lambda tx, _, slug: choose_another_default(tx, slug)),
)
