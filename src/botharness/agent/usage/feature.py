from botharness.agent.usage import schema
from botharness.agent.usage.caps import Capped, Midnight
from botharness.agent.usage.gate import CapGate
from botharness.agent.usage.meter import Meter
from botharness.agent.usage.pricer import Pricer
from botharness.core.feature import Feature
from botharness.core.owner import BY_SLUG, Owner

FEATURE = Feature(
    title="Usage",
    migrations=schema.MIGRATIONS,
    services=[Pricer, Meter, Capped, CapGate, Midnight],
    owner=Owner(large_tables={"usage_days": BY_SLUG}),
)
