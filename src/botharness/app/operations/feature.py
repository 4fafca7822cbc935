from botharness.app.operations import schema
from botharness.app.operations.endpoints import DiagnosticsEndpoints
from botharness.app.operations.report import Reporter
from botharness.app.operations.shutdown import Shutdown
from botharness.app.operations.tracing import Tracing
from botharness.app.operations.upgrade_notices import UpgradeNotices
from botharness.core.feature import Feature

FEATURE = Feature(
    title="Operations",
    migrations=schema.MIGRATIONS,
    services=[Reporter, Shutdown, Tracing, DiagnosticsEndpoints, UpgradeNotices],
)
