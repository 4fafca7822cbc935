from botharness.chat.causes import schema, store
from botharness.core.feature import Feature
from botharness.core.owner import Owner

FEATURE = Feature(title="Causes", migrations=schema.MIGRATIONS, owner=Owner(delete_bot=store.untie_sessions))
