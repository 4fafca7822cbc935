from botharness.core.feature import Feature
from botharness.data.backup import schema
from botharness.data.backup.jobs import Jobs
from botharness.data.backup.transfers import BackupTransfers

FEATURE = Feature(title="Backup", migrations=schema.MIGRATIONS, services=[Jobs, BackupTransfers])
