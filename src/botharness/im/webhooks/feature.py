from botharness.core.feature import Feature
from botharness.im.webhooks import schema
from botharness.im.webhooks.endpoints import WebhookEndpoints

FEATURE = Feature(title="Webhooks", migrations=schema.MIGRATIONS, services=[WebhookEndpoints])
