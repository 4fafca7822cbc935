from botharness.core.feature import Feature
from botharness.core.owner import Owner
from botharness.tools.workers import store
from botharness.tools.workers.browsing import WorkerFolders
from botharness.tools.workers.dispatcher import TemporalDispatcher
from botharness.tools.workers.fleet import Fleet

FEATURE = Feature(
    title="Workers",
    migrations=store.MIGRATIONS,
    services=[Fleet, TemporalDispatcher, WorkerFolders],
    # The Host that made the backup may still be running, and its commands are not this one's to cancel.
    owner=Owner(restore=lambda tx, _: store.set_server(tx, None)),
)
