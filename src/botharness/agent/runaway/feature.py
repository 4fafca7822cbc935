from botharness.agent.runaway.gate import WorkLimit
from botharness.core.feature import Feature

FEATURE = Feature(title="Runaway work", services=[WorkLimit])
