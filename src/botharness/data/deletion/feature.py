from botharness.core.feature import Feature
from botharness.core.owner import Owner
from botharness.data.deletion import schema
from botharness.data.deletion.eraser import Eraser, forget_paths
from botharness.data.deletion.purger import Purger
from botharness.data.deletion.unsent import UnsentFiles

FEATURE = Feature(
    title="Deleting and purging",
    migrations=schema.MIGRATIONS,
    services=[Eraser, Purger, UnsentFiles],
    owner=Owner(restore=forget_paths),
)
