from botharness.chat.attachments import schema
from botharness.chat.attachments.desktop import Desktop
from botharness.chat.attachments.intake import Intake
from botharness.core.feature import Feature

FEATURE = Feature(title="Attachments", migrations=schema.MIGRATIONS, services=[Intake, Desktop])
