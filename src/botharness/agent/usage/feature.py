from botharness.agent.usage import schema
from botharness.agent.usage.caps import Capped, Midnight
from botharness.agent.usage.gate import CapGate
from botharness.agent.usage.meter import Meter
from botharness.agent.usage.pricer import Pricer
from botharness.core.feature import Feature

FEATURE = Feature(title="Usage", migrations=schema.MIGRATIONS, services=[Pricer, Meter, Capped, CapGate, Midnight])
