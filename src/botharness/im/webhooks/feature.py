from botharness.core.feature import Feature
from botharness.im.webhooks import schema
from botharness.im.webhooks.endpoints import WebhookEndpoints
from botharness.im.webhooks.owner import OWNER

FEATURE = Feature(title="Webhooks", migrations=schema.MIGRATIONS, services=[WebhookEndpoints], owner=OWNER)
