from botharness.chat.causes import schema
from botharness.core.feature import Feature

FEATURE = Feature(title="Causes", migrations=schema.MIGRATIONS)
