from botharness.core.feature import Feature
from botharness.tools.workers import store
from botharness.tools.workers.browsing import WorkerFolders
from botharness.tools.workers.dispatcher import TemporalDispatcher
from botharness.tools.workers.fleet import Fleet

FEATURE = Feature(title="Workers", migrations=store.MIGRATIONS, services=[Fleet, TemporalDispatcher, WorkerFolders])
