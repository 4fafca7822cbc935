from botharness.core.feature import Feature
from botharness.data.sharing.arrivals import Arrivals
from botharness.data.sharing.endpoints import SharingEndpoints
from botharness.data.sharing.service import Sharing

FEATURE = Feature(title="Sharing", services=[Arrivals, Sharing, SharingEndpoints])
