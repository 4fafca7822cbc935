from botharness.core.feature import Feature
from botharness.data.marketplace.market import Marketplace

FEATURE = Feature(title="Marketplace", services=[Marketplace])
