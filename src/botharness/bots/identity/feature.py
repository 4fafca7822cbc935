from botharness.bots.identity import schema
from botharness.bots.identity.closer import Closer
from botharness.bots.identity.directory import Directory
from botharness.bots.identity.hooks import IdentityBriefer, NotActive
from botharness.bots.identity.registry import Registry
from botharness.core.feature import Feature

FEATURE = Feature(
    title="Bots",
    migrations=schema.MIGRATIONS,
    services=[Registry, Directory, Closer, NotActive, IdentityBriefer],
)
