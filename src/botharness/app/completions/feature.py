from botharness.app.completions import store
from botharness.app.completions.endpoints import CompletionsEndpoints
from botharness.core.feature import Feature

FEATURE = Feature(title="OpenAI-compatible endpoint", migrations=store.MIGRATIONS, services=[CompletionsEndpoints])
