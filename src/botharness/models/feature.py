from botharness.core.feature import Feature
from botharness.models.service import Models
from botharness.models.sign_in import SignIns

FEATURE = Feature(title="Models", services=[Models, SignIns])
