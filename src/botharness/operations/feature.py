from botharness.core.feature import Feature
from botharness.operations import schema
from botharness.operations.door import DiagnosticsDoor
from botharness.operations.report import Reporter
from botharness.operations.shutdown import Shutdown
from botharness.operations.tracing import Tracing
from botharness.operations.upgrade_notices import UpgradeNotices

FEATURE = Feature(
    title="Operations",
    migrations=schema.MIGRATIONS,
    services=[Reporter, Shutdown, Tracing, DiagnosticsDoor, UpgradeNotices],
)
